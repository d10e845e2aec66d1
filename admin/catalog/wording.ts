import type { CatalogSummary, EntryStatus } from '../../core/model/catalog.js';
import { withQuery } from '../api/request.js';
import { revealHidden } from '../components/hidden-characters.js';
import type { Status } from '../components/status-chip.js';
import { BANDS } from '../servers/wording.js';

export const STATUSES: Record<EntryStatus, Status> = {
  active: { label: 'Active', tone: 'neutral' },
  deprecated: { label: 'Deprecated', tone: 'warning' },
  deleted: { label: 'Deleted', tone: 'error' },
};

/** Unknown facts cost nothing, so a server that was never looked up must not look vouched for. */
export function bandOf({ band, enriched }: CatalogSummary): Status {
  return band === 'safe' && !enriched ? { label: 'Not looked up', tone: 'neutral' } : BANDS[band];
}

export function titleOf({ title, name }: CatalogSummary): string {
  return revealHidden(title || name);
}

export function addPath({ id }: CatalogSummary): string {
  return withQuery('/servers/add', { from: 'catalog', entry: id });
}
