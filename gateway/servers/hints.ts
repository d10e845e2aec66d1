import { asObject, type JsonObject } from '../../core/json/value.js';
import type { Hints, RiskClass } from '../../core/model/policy.js';

/** A tool's annotations with the spec's defaults filled in. The destructive and idempotent hints speak only of writes. */
export function hintsOf(tool: JsonObject): Hints {
  const annotations = asObject(tool.annotations) ?? {};
  const readOnlyHint = annotations.readOnlyHint === true;
  return {
    readOnlyHint,
    destructiveHint: !readOnlyHint && annotations.destructiveHint !== false,
    idempotentHint: readOnlyHint || annotations.idempotentHint === true,
    openWorldHint: annotations.openWorldHint !== false,
  };
}

export function riskOf({ readOnlyHint, destructiveHint }: Hints): RiskClass {
  if (destructiveHint) return 'destructive';
  return readOnlyHint ? 'read' : 'write';
}
