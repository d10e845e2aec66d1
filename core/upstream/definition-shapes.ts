import { z } from 'zod';
import { problemText, validate } from '../config/validate.js';
import type { JsonObject } from '../json/value.js';
import { toPlain } from '../json/write.js';
import type { Era } from '../protocol/revisions.js';
import type { ListKind } from './lists.js';

// These hold what clients insist on, and no more. They only check: the definition is relayed as it came.

const text = z.string().optional();
const flag = z.boolean().optional();
const anyObject = z.looseObject({});

const described = z.object({
  name: z.string(),
  title: text,
  description: text,
  icons: z
    .array(z.object({ src: z.string(), mimeType: text, sizes: z.array(z.string()).optional() }))
    .optional(),
  _meta: anyObject.optional(),
});

const objectSchema = z.object({
  type: z.literal('object'),
  properties: z.record(z.string(), z.union([anyObject, z.boolean()], 'expected a schema')).optional(),
  required: z.array(z.string()).optional(),
});

const tool = described.extend({
  name: z.string().min(1),
  inputSchema: objectSchema,
  annotations: z
    .object({
      title: text,
      readOnlyHint: flag,
      destructiveHint: flag,
      idempotentHint: flag,
      openWorldHint: flag,
    })
    .optional(),
});

const located = described.extend({ mimeType: text, annotations: anyObject.optional() });

const SHARED_SHAPES = {
  prompts: described.extend({
    name: z.string().min(1),
    arguments: z.array(z.object({ name: z.string(), description: text, required: flag })).optional(),
  }),
  resources: located.extend({ uri: z.string().min(1), size: z.number().optional() }),
  resourceTemplates: located.extend({ uriTemplate: z.string().min(1) }),
};

const SHAPES: Readonly<Record<Era, Record<ListKind, z.ZodType>>> = {
  legacy: { ...SHARED_SHAPES, tools: tool.extend({ outputSchema: objectSchema.optional() }) },
  modern: { ...SHARED_SHAPES, tools: tool.extend({ outputSchema: anyObject.optional() }) },
};

export function flawIn(kind: ListKind, definition: JsonObject, era: Era): string | undefined {
  const checked = validate(SHAPES[era][kind], toPlain(definition));
  return checked.ok ? undefined : checked.problems.slice(0, 1).map(problemText).join().replace(/\.$/, '');
}
