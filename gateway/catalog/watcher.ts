import type { Severity } from '../../core/model/alerts.js';
import type { CatalogNotice, CatalogWatcher } from '../../core/model/catalog.js';
import { sourceOf } from '../../core/model/server.js';
import type { Alerts } from '../alerts/alerts.js';
import type { ServerRegistry } from '../servers/registry.js';

const SEVERITIES: Readonly<Record<CatalogNotice['kind'], Severity>> = {
  'server-deleted': 'high',
  'server-deprecated': 'medium',
  'server-update': 'low',
};

/** Shows the catalog what is installed, and turns its notices into alerts. A source's word never stops a server. */
export function catalogWatcher(registry: ServerRegistry, alerts: Alerts): CatalogWatcher {
  return {
    installed: () =>
      registry.installed().map(({ id, name, spec, provisioner }) => ({
        id,
        name,
        source: sourceOf(spec),
        version: (spec.npm ?? spec.pypi) === undefined ? undefined : provisioner.installation?.version,
      })),
    notify: ({ server, kind, message }) =>
      alerts.raise({ server, kind, severity: SEVERITIES[kind], message }),
  };
}
