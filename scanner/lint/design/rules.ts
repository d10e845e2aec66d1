import { contradictoryHints } from './contradictory-hints.js';
import { duplicateDescription } from './duplicate-description.js';
import { duplicateName } from './duplicate-name.js';
import { invalidInputSchema } from './invalid-input-schema.js';
import { invalidName } from './invalid-name.js';
import { largeManifest } from './large-manifest.js';
import { largeTool } from './large-tool.js';
import { missingDescription } from './missing-description.js';
import { missingEnum } from './missing-enum.js';
import { mixedNameStyles } from './mixed-name-styles.js';
import { noAnnotations } from './no-annotations.js';
import { noFailureGuidance } from './no-failure-guidance.js';
import { noRequiredParameters } from './no-required-parameters.js';
import { noReturnDescription } from './no-return-description.js';
import type { DesignRule } from './rule.js';
import { thinDescription } from './thin-description.js';
import { tooManyParameters } from './too-many-parameters.js';
import { tooManyTools } from './too-many-tools.js';
import { unboundedList } from './unbounded-list.js';
import { undescribedParameter } from './undescribed-parameter.js';
import { unmarkedDestructive } from './unmarked-destructive.js';
import { untypedParameter } from './untyped-parameter.js';
import { vagueName } from './vague-name.js';

export const DESIGN_RULES: readonly DesignRule[] = [
  largeManifest,
  largeTool,
  tooManyTools,
  tooManyParameters,
  duplicateDescription,
  unboundedList,
  invalidName,
  duplicateName,
  vagueName,
  mixedNameStyles,
  missingDescription,
  thinDescription,
  noReturnDescription,
  noFailureGuidance,
  invalidInputSchema,
  noRequiredParameters,
  undescribedParameter,
  untypedParameter,
  missingEnum,
  noAnnotations,
  unmarkedDestructive,
  contradictoryHints,
];
