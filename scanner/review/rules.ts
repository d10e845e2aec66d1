import type { ReviewSection } from '../../core/model/review.js';
import type { Rule } from './rule.js';
import { sourceAcknowledges } from './rules/ownership.js';
import { PACKAGE_RULES } from './rules/packages.js';
import { PRACTICE_RULES } from './rules/practices.js';
import { PROJECT_RULES } from './rules/project.js';
import { REMOTE_RULES } from './rules/remote.js';
import { SECURITY_RULES } from './rules/security.js';
import { SPEC_RULES } from './rules/spec.js';
import { STANDING_RULES } from './rules/standing.js';
import { TOOLHIVE_RULES } from './rules/toolhive.js';
import { UPDATE_RULES } from './rules/update.js';

/** Every rule, in the order of the report. */
export const RULES: ReadonlyMap<ReviewSection, readonly Rule[]> = new Map([
  ['update', UPDATE_RULES],
  ['spec', SPEC_RULES],
  ['toolhive', TOOLHIVE_RULES],
  ['security', [...SECURITY_RULES, ...PACKAGE_RULES]],
  ['remote', REMOTE_RULES],
  ['repository', [...PROJECT_RULES, sourceAcknowledges, ...PRACTICE_RULES, ...STANDING_RULES]],
]);
