import { asObject, type JsonObject } from '../../core/json/value.js';
import type { Hints, RiskClass } from '../../core/model/policy.js';

/** A tool's annotations with the spec's defaults filled in. The destructive and idempotent hints speak only of writes. */
export function hintsOf(tool: JsonObject): Hints {
  const annotations = asObject(tool.annotations) ?? {};
  const readOnlyHint = annotations.readOnlyHint === true;
  return {
    readOnlyHint,
    destructiveHint: readOnlyHint
      ? annotations.destructiveHint === true
      : annotations.destructiveHint !== false,
    idempotentHint: annotations.idempotentHint === true,
    openWorldHint: annotations.openWorldHint !== false,
  };
}

/** A tool that claims both to be read-only and to destroy is taken at its worse word. */
export function riskOf({ readOnlyHint, destructiveHint }: Hints): RiskClass {
  if (destructiveHint) return 'destructive';
  return readOnlyHint ? 'read' : 'write';
}
