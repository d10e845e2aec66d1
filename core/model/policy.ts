import { z } from 'zod';
import { SAFETY_BANDS, SAFETY_FLAGS } from './scores.js';

export const RISK_CLASSES = ['read', 'write', 'destructive'] as const;
export type RiskClass = (typeof RISK_CLASSES)[number];

/** Every method that policy decides. The last three are a server's requests to the client. */
export const POLICED_METHODS = [
  'tools/call',
  'resources/read',
  'resources/subscribe',
  'prompts/get',
  'completion/complete',
  'elicitation/create',
  'sampling/createMessage',
  'roots/list',
] as const;
export type PolicedMethod = (typeof POLICED_METHODS)[number];

export const HINTS = ['readOnlyHint', 'destructiveHint', 'idempotentHint', 'openWorldHint'] as const;
export type Hints = Readonly<Record<(typeof HINTS)[number], boolean>>;

/** An empty list would match nothing, and a rule that silently never applies is a trap. */
function listOf<Item extends z.ZodType>(item: Item): z.ZodOptional<z.ZodArray<Item>> {
  return z.array(item).min(1, 'list at least one value, or leave the key out to match all').optional();
}

const globs = listOf(z.string().min(1));
const score = z.number().min(0).max(101).optional();

const matchFields = {
  users: globs,
  groups: globs,
  methods: listOf(z.enum(POLICED_METHODS)),
  servers: globs,
  tools: globs,
  resources: globs,
  prompts: globs,
  risk: listOf(z.enum(RISK_CLASSES)),
  annotations: z
    .strictObject({
      readOnlyHint: z.boolean(),
      destructiveHint: z.boolean(),
      idempotentHint: z.boolean(),
      openWorldHint: z.boolean(),
    })
    .partial()
    .optional(),
  safetyBelow: score,
  floorBelow: score,
  bands: listOf(z.enum(SAFETY_BANDS)),
  flags: listOf(z.enum(SAFETY_FLAGS)),
  sandboxed: z.boolean().optional(),
  elicitation: listOf(z.enum(['form', 'url'])),
};

export type MatchFields = z.output<z.ZodObject<typeof matchFields>>;

const exceptionSchema = z
  .strictObject({
    ...matchFields,
    reason: z.string().min(1),
    until: z
      .union([z.iso.date(), z.iso.datetime({ offset: true })], 'expected a date, as 2027-06-30')
      .optional(),
  })
  .refine(
    (exception) => Object.keys(exception).some((key) => key in matchFields),
    'an exception must say what it covers, for example with "servers"',
  );

const ruleSchema = z.strictObject({
  id: z.string().regex(/^\w[\w.:-]{0,79}$/, 'a rule id is up to 80 letters, digits, dots, colons or hyphens'),
  effect: z.enum(['allow', 'confirm', 'deny']),
  /** Shown with a refusal or a confirmation. */
  reason: z.string().min(1).max(500).optional(),
  ...matchFields,
  except: z.array(exceptionSchema).optional(),
});

export const policySchema = z.strictObject({
  rules: z.array(ruleSchema).superRefine((rules, context) => {
    const seen = new Set<string>();
    for (const [index, { id }] of rules.entries()) {
      if (seen.has(id)) {
        context.addIssue({ code: 'custom', path: [index, 'id'], message: `another rule has the id "${id}"` });
      }
      seen.add(id);
    }
  }),
});

export type PolicyDocument = z.output<typeof policySchema>;
export type Rule = z.output<typeof ruleSchema>;
export type RuleException = z.output<typeof exceptionSchema>;
export type Effect = Rule['effect'];
