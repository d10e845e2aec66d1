import { z } from 'zod';
import type { CallRecord, Effect } from './calls.js';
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

// A pasted no-break space would make a deny rule silently match nothing.
const globs = listOf(
  z
    .string()
    .min(1)
    .refine((glob) => glob === glob.trim(), 'remove the space around this pattern'),
);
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
  qualityBelow: score,
  /** The severities of which the installed version has at least one known vulnerability. */
  vulnerabilities: listOf(z.enum(['low', 'medium', 'high', 'critical', 'unknown'])),
  installScripts: z.boolean().optional(),
  sandboxed: z.boolean().optional(),
  elicitation: listOf(z.enum(['form', 'url'])),
};

export type MatchFields = z.output<z.ZodObject<typeof matchFields>>;

export const exceptionSchema = z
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

/** The keys that only one effect takes. */
const EFFECT_KEYS = {
  approvers: 'approve',
  rememberMinutes: 'confirm',
  calls: 'limit',
  seconds: 'limit',
  per: 'limit',
} as const;

const ruleSchema = z
  .strictObject({
    id: z
      .string()
      .regex(/^\w[\w.:-]{0,79}$/, 'a rule id is up to 80 letters, digits, dots, colons or hyphens'),
    effect: z.enum(['allow', 'confirm', 'approve', 'deny', 'limit']),
    /** Shown with a refusal or a confirmation. */
    reason: z.string().min(1).max(500).optional(),
    /** Records what the rule would have done, and does nothing. */
    monitor: z.boolean().optional(),
    ...matchFields,
    /** A CEL condition, evaluated only where the other fields match. */
    when: z.string().min(1).max(10_000).optional(),
    except: z.array(exceptionSchema).optional(),
    /** The groups from which the second person comes. Unset: anyone with the approver or admin role. */
    approvers: listOf(z.string().min(1)),
    /** How long the person may choose to allow the tool without being asked again. */
    rememberMinutes: z.int().min(1).max(1440).optional(),
    calls: z.int().min(1).max(100_000).optional(),
    seconds: z.number().positive().max(604_800).optional(),
    /** What gets an allowance of its own. Unset: each user. Empty: one allowance for all. */
    per: z.array(z.enum(['user', 'server', 'tool'])).optional(),
  })
  .superRefine((rule, context) => {
    for (const [key, effect] of Object.entries(EFFECT_KEYS)) {
      if (key in rule && rule.effect !== effect) {
        context.addIssue({
          code: 'custom',
          path: [key],
          message: `only a rule with "effect: ${effect}" takes this key`,
        });
      }
    }
    if (rule.effect === 'limit' && (rule.calls === undefined || rule.seconds === undefined)) {
      context.addIssue({ code: 'custom', path: ['effect'], message: 'a limit needs "calls" and "seconds"' });
    }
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

export interface PolicyVersion {
  readonly version: number;
  readonly author: string;
  readonly comment: string | null;
  readonly createdAt: string;
  /** YAML, with its comments. */
  readonly text: string;
  /** Against the version before, as a unified diff. */
  readonly diff: string;
}

export interface RuleExplanation {
  readonly id: string;
  readonly effect: Rule['effect'];
  readonly monitor: boolean;
  readonly applies: boolean;
  /** Why it applies or does not, as a phrase. */
  readonly because: string;
}

export interface Explanation {
  readonly effect: Effect;
  readonly rules: readonly string[];
  readonly summary: string;
  /** What the rules were matched against. */
  readonly facts: Readonly<Record<string, unknown>>;
  readonly steps: readonly RuleExplanation[];
}

export type ReplayedCall = Pick<
  CallRecord,
  'id' | 'time' | 'actor' | 'method' | 'server' | 'tool' | 'target'
>;

export interface Replay {
  readonly replayed: number;
  /** True where older calls were left out. */
  readonly limited: boolean;
  readonly changes: readonly (ReplayedCall & {
    readonly before: Effect;
    readonly after: Effect;
    readonly rules: readonly string[];
  })[];
  readonly unjudged: readonly (ReplayedCall & { readonly reason: string })[];
}
