import type { RiskClass } from '../../core/model/policy.js';
import type { Status } from '../components/status-chip.js';

export const RISKS: Record<RiskClass, Status> = {
  read: { label: 'Read', tone: 'neutral' },
  write: { label: 'Write', tone: 'info' },
  destructive: { label: 'Destructive', tone: 'error' },
};
