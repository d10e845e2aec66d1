import type { VulnerabilitySeverity } from '../../core/model/scan.js';
import type { Status } from './status-chip.js';

/** Alerts and findings use the middle three. */
export const SEVERITIES: Record<VulnerabilitySeverity, Status> = {
  unknown: { label: 'Unrated', tone: 'neutral' },
  low: { label: 'Low', tone: 'info' },
  medium: { label: 'Medium', tone: 'warning' },
  high: { label: 'High', tone: 'error' },
  critical: { label: 'Critical', tone: 'error' },
};
