import type { LintDimension } from '../../core/model/lint.js';
import type { FactSourceId, StartOutcome } from '../../core/model/scan.js';
import type { QualitySignal } from '../../core/model/scores.js';
import type { Status } from '../components/status-chip.js';

export const SIGNALS: Record<QualitySignal, string> = {
  popularity: 'Popularity',
  freshness: 'Freshness',
  completeness: 'Completeness',
  compliance: 'Compliance',
  community: 'Community',
};

export const FACT_SOURCES: Record<FactSourceId, string> = {
  npm: 'npm registry',
  npmDownloads: 'npm downloads',
  pypi: 'PyPI',
  pypistats: 'PyPI downloads',
  github: 'GitHub',
  osv: 'OSV advisories',
};

export const START_OUTCOMES: Record<StartOutcome, Status> = {
  verified: { label: 'Verified', tone: 'success' },
  'needs-credentials': { label: 'Needs credentials', tone: 'warning' },
  failed: { label: 'Failed', tone: 'error' },
  unsupported: { label: 'Cannot be tested', tone: 'neutral' },
};

export const DIMENSIONS: Record<LintDimension, string> = {
  contextCost: 'Context cost',
  toolSurface: 'Tool surface',
  naming: 'Naming',
  descriptions: 'Descriptions',
  schemaClarity: 'Schema clarity',
  safetySemantics: 'Safety semantics',
};
