import type { ServerStatus } from '../../core/model/api.js';
import { sourceOf } from '../../core/model/server.js';
import { quoted } from '../../core/text/printable.js';
import { faultsOf } from '../../core/upstream/listing.js';
import type { ManagedServer } from './managed-server.js';

export function statusOf(server: ManagedServer): ServerStatus {
  const { id, name, managedBy, provisioner } = server;
  const { state, progress, error, survey, installation, safety, launcher } = provisioner;
  const confinement = launcher?.prepared?.confinement;
  const surveyed = survey?.legacy ?? survey?.modern;
  const live = server.instances.flatMap((instance) => instance.live?.current ?? []);
  const unchecked = [...live, ...(surveyed ? [surveyed] : [])]
    .flatMap((listing) => server.offerOf(listing).tools.all)
    .filter((tool) => tool.uncheckedBecause !== undefined)
    .map(
      (tool) =>
        `Arguments to ${quoted(tool.name)} go unchecked, as its schema is unusable: ${tool.uncheckedBecause}.`,
    );
  const { kind, reference } = sourceOf(server.spec);

  return {
    id,
    name,
    state,
    progress: state === 'ready' ? null : (progress ?? null),
    error: error ?? null,
    // A URL's query is a common place for a key.
    source: { kind, reference: kind === 'url' ? reference.replace(/[?#].*/s, '') : reference },
    version: installation?.version ?? null,
    managedBy,
    sandbox: confinement?.kind ?? null,
    mechanism: confinement?.mechanism ?? null,
    protections: confinement?.protections ?? [],
    warnings: [
      ...new Set([...(confinement?.warnings ?? []), ...(surveyed ? faultsOf(surveyed) : []), ...unchecked]),
    ],
    tools: surveyed?.tools.items.length ?? 0,
    instances: live.length,
    safety: safety ?? null,
  };
}
