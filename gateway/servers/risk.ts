import type { ToolStatus } from '../../core/model/alerts.js';
import type { Hints, RiskClass } from '../../core/model/policy.js';
import type { SafetyScore } from '../../core/model/scores.js';
import type { ServerSpec } from '../../core/model/server.js';
import type { Tool } from './definition.js';
import { hintsOf, riskOf } from './hints.js';
import { suggestClass } from './suggest-class.js';

const NO_CLAIMS = hintsOf({});

/** A class that an admin gave a tool. It lapses if the tool's own claim changes, since that is a different tool. */
export interface GivenClass {
  readonly risk: RiskClass;
  readonly claimed: RiskClass;
}

/** What decides the classes of one server's tools. */
export interface Standing {
  readonly spec: Pick<ServerSpec, 'classes' | 'trustAnnotations'>;
  readonly classes: ReadonlyMap<string, GivenClass>;
  readonly safety: SafetyScore | undefined;
}

export interface Classification {
  readonly risk: RiskClass;
  readonly basis: ToolStatus['basis'];
  /** What rules on annotations see. They agree with the class, so a claim that is not believed matches nothing. */
  readonly hints: Hints;
}

/** Only an admin can make a tool's class milder than the worst that is known of it. */
export function classify(tool: Tool, { spec, classes, safety }: Standing): Classification {
  const claimed = riskOf(tool.hints);
  const isTrusted = spec.trustAnnotations ?? (safety === undefined || safety.band === 'safe');
  const believed = isTrusted ? tool.hints : NO_CLAIMS;
  const given = classes.get(tool.name);
  const declared = Object.hasOwn(spec.classes, tool.name) ? spec.classes[tool.name] : undefined;
  const byAdmin = declared ?? (given?.claimed === claimed ? given.risk : undefined);

  if (byAdmin) return classified(byAdmin, 'admin', believed);
  if (!tool.isAnnotated) return classified('destructive', 'unannotated', believed);
  if (claimed === 'destructive') return classified(claimed, 'annotations', believed);
  if (tool.soundsDestructive) return classified('destructive', 'name', NO_CLAIMS);
  return isTrusted
    ? classified(claimed, 'annotations', believed)
    : classified('destructive', 'untrusted', believed);
}

function classified(risk: RiskClass, basis: ToolStatus['basis'], hints: Hints): Classification {
  return {
    risk,
    basis,
    hints: { ...hints, readOnlyHint: risk === 'read', destructiveHint: risk === 'destructive' },
  };
}

export function suggestionFor(tool: Tool, { basis }: Classification): RiskClass | undefined {
  if (basis === 'untrusted') return riskOf(tool.hints);
  return basis === 'unannotated' ? suggestClass(tool) : undefined;
}
