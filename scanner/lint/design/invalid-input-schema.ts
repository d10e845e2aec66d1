import { asArray, asString, isObject } from '../../../core/json/value.js';
import { quoted } from '../../../core/text/printable.js';
import { type DesignRule, eachTool } from './rule.js';

export const invalidInputSchema: DesignRule = {
  id: 'invalid-input-schema',
  dimension: 'schemaClarity',
  severity: 'medium',
  points: 100,
  reason: 'Clients refuse a tool, or its whole server, over a schema that is not an object’s.',
  fix: 'Give inputSchema the type "object", and list in "required" only what "properties" declares.',
  check: eachTool(({ definition: { inputSchema }, parameters }) => {
    if (!isObject(inputSchema)) return 'The tool has no inputSchema object.';
    if (inputSchema.type !== 'object') return 'The type of inputSchema is not "object".';
    const declared = new Set(parameters.map(({ name }) => name));
    const stray = asArray(inputSchema.required)
      .map(asString)
      .find((name) => name !== undefined && !declared.has(name));
    return stray === undefined
      ? undefined
      : `The schema requires ${quoted(stray)}, which it does not declare.`;
  }),
};
