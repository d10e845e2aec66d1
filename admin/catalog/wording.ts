import type { CatalogSummary, EntryStatus } from '../../core/model/catalog.js';
import { withQuery } from '../api/request.js';
import { revealHidden } from '../components/hidden-characters.js';
import type { Status } from '../components/status-chip.js';

export const STATUSES: Record<EntryStatus, Status> = {
  active: { label: 'Active', tone: 'neutral' },
  deprecated: { label: 'Deprecated', tone: 'warning' },
  deleted: { label: 'Deleted', tone: 'error' },
};

export function titleOf({ title, name }: CatalogSummary): string {
  return revealHidden(title || name);
}

export function addPath({ id }: CatalogSummary): string {
  return withQuery('/servers/add', { from: 'catalog', entry: id });
}
