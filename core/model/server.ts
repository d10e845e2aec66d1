import { z } from 'zod';
import { payloadModeSchema } from './audit.js';
import { egressGrantSchema } from './egress.js';
import { oauthConflictOf, oauthSchema } from './oauth-settings.js';
import { RISK_CLASSES } from './policy.js';
import { strayReferencesOf } from './references.js';

export const serverNameSchema = z
  .string()
  .regex(
    /^[a-z][a-z0-9-]{0,23}$/,
    'a server name is 1 to 24 lower-case letters, digits or hyphens, starting with a letter',
  );

/** People write `PORT: 8080` and `DEBUG: true`; a process receives both as text. */
const scalarText = z
  .union([z.string(), z.number(), z.boolean()], 'expected text, a number or true/false')
  .transform(String)
  .refine((text) => !text.includes('\0'), 'must not contain a NUL character');

const mountSchema = z.strictObject({
  from: z.string().min(1),
  to: z.string().regex(/^\/[^\0]+$/, 'expected an absolute path below /, such as /workspace'),
  write: z.boolean().default(false),
});

const limitsSchema = z.strictObject({
  memoryMb: z.int().min(16).default(512),
  cpus: z.number().min(0.01).default(1),
  processes: z.int().min(8).default(256),
  scratchMb: z.int().min(1).default(256),
});

const seconds = z.number().positive().max(86_400);

const timeoutsSchema = z.strictObject({
  /** From launch to the first listing. An install does not count. */
  startSeconds: seconds.default(45),
  /** The longest silence in a call. Progress starts it again. */
  callSeconds: seconds.default(300),
  /** The longest call, progress or not. */
  callCeilingSeconds: seconds.default(3600),
  idleSeconds: seconds.default(600),
  /** How often its definitions are compared with their pins, unprompted. */
  recheckSeconds: seconds.default(900),
});

const SOURCE_KEYS = ['npm', 'pypi', 'image', 'command', 'url'] as const;
export type SourceKind = (typeof SOURCE_KEYS)[number];

const NPM_SPEC = /^(@[a-z0-9~][\w.~-]*\/)?[a-z0-9~][\w.~-]*(@[\w.+^~<>=*| -]+)?$/i;
const PYPI_SPEC = /^[a-z0-9][\w.-]*(\[[\w.,-]+\])?((==|@)[\w.!+-]+)?$/i;

const serverFields = z.strictObject({
  npm: z.string().regex(NPM_SPEC, 'expected a package from the registry, as NAME or NAME@VERSION').optional(),
  pypi: z.string().regex(PYPI_SPEC, 'expected a package, as NAME or NAME==VERSION').optional(),
  image: z
    .string()
    .regex(/^[a-z0-9][\w.:/@-]*$/i, 'expected an image reference, such as example.com/name:1.0')
    .optional(),
  command: z.string().min(1).optional(),
  url: z
    .url({ protocol: /^https?$/, error: 'expected an http or https URL', abort: true })
    .refine((url) => !/^[^/]*\/\/[^/?#]*@/.test(url), 'put credentials in "headers", not in the URL')
    .optional(),

  /** Which of a package's programs to run, where it has several. */
  bin: z
    .string()
    .regex(/^\w[\w.-]*$/, 'expected the name of a program, with no path')
    .optional(),
  installScripts: z.boolean().default(false),
  /** Set where an image speaks HTTP inside its container instead of stdio. */
  http: z
    .strictObject({
      port: z.int().min(1).max(65_535),
      path: z.string().startsWith('/').default('/mcp'),
    })
    .optional(),
  args: z.array(scalarText).default([]),
  env: z
    .record(z.string().regex(/^[A-Za-z_]\w*$/, 'not a valid name for an environment variable'), scalarText)
    .default({}),
  headers: z
    .record(
      z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/, 'not a valid header name'),
      scalarText.refine((text) => !/[\r\n]/.test(text), 'must not contain a line break'),
    )
    .default({}),
  /** Unset: per user, if a server that is given no headers turns out to demand it. */
  oauth: oauthSchema.optional(),
  /** Holds a url that a stranger chose to public addresses. */
  reach: z.literal('public').optional(),
  /** Admits references to `args` and `url`, for a server that takes its key nowhere else. */
  inlineSecrets: z.boolean().optional(),
  mounts: z.array(mountSchema).default([]),
  egress: z.array(egressGrantSchema).default([]),
  limits: limitsSchema.prefault({}),
  sandbox: z.literal('none', 'the only value is "none"; the driver is set by sandbox.driver').optional(),
  /** The working folder of an unconfined server. */
  cwd: z.string().min(1).optional(),

  instances: z.enum(['per-user', 'shared', 'per-session']).default('per-user'),
  validate: z.boolean().default(true),
  /** Whether its tools' annotations decide their risk class. Unset: yes, unless its band is caution or risk. */
  trustAnnotations: z.boolean().optional(),
  /** Risk classes by tool, which overrule what the server says. */
  classes: z.record(z.string(), z.enum(RISK_CLASSES)).default({}),
  acceptChanges: z.enum(['never', 'harmless']).default('never'),
  /** How much of its calls' content is recorded. Unset: as `audit.payloads` says. */
  payloads: payloadModeSchema.optional(),
  timeouts: timeoutsSchema.prefault({}),
});

export type ServerSpec = z.output<typeof serverFields>;
export type Mount = z.output<typeof mountSchema>;
export type ResourceLimits = z.output<typeof limitsSchema>;

/** Keys that would be silently useless on this kind of server, each with the reason. */
function misplacedKeys(spec: ServerSpec): [key: keyof ServerSpec, reason: string][] {
  const remote = spec.url !== undefined;
  const confined = !remote && spec.sandbox !== 'none';
  const packaged = spec.npm !== undefined || spec.pypi !== undefined;
  const oauthConflict = oauthConflictOf(spec);
  const checks: [keyof ServerSpec, misplaced: boolean, reason: string][] = [
    ['args', remote && spec.args.length > 0, 'a url server takes no arguments'],
    ['env', remote && Object.keys(spec.env).length > 0, 'a url server has no environment; use "headers"'],
    [
      'headers',
      !remote && !spec.http && Object.keys(spec.headers).length > 0,
      'only a server that speaks HTTP takes headers; use "env"',
    ],
    ['oauth', oauthConflict !== undefined, oauthConflict ?? ''],
    ['reach', !remote && spec.reach !== undefined, 'applies only to url servers'],
    ['mounts', !confined && spec.mounts.length > 0, 'only a sandboxed server has mounts'],
    ['egress', !confined && spec.egress.length > 0, 'only a sandboxed server has an egress list'],
    [
      'sandbox',
      spec.sandbox === 'none' && (remote || spec.image !== undefined),
      'applies only to npm, pypi and command servers',
    ],
    ['cwd', spec.sandbox !== 'none' && spec.cwd !== undefined, 'applies only with "sandbox: none"'],
    ['bin', !packaged && spec.bin !== undefined, 'applies only to npm and pypi servers'],
    ['installScripts', !packaged && spec.installScripts, 'applies only to npm and pypi servers'],
    ['http', spec.image === undefined && spec.http !== undefined, 'applies only to image servers'],
  ];
  return checks.filter(([, misplaced]) => misplaced).map(([key, , reason]) => [key, reason]);
}

export const serverSpecSchema = serverFields.superRefine((spec, context) => {
  const given = SOURCE_KEYS.filter((key) => spec[key] !== undefined);
  if (given.length !== 1) {
    const found = given.length === 0 ? 'none' : given.join(' and ');
    context.addIssue({
      code: 'custom',
      message: `a server needs exactly one of ${SOURCE_KEYS.join(', ')}; this one has ${found}`,
    });
    return;
  }
  for (const [key, message] of misplacedKeys(spec))
    context.addIssue({ code: 'custom', path: [key], message });
  for (const { path } of strayReferencesOf(spec)) {
    const message =
      'references work only in "env" and "headers", where no process list or log shows them; "inlineSecrets: true" admits them to "args" and "url"';
    context.addIssue({ code: 'custom', path: [...path], message });
  }
});

export interface Source {
  readonly kind: SourceKind;
  readonly reference: string;
}

export function sourceOf(spec: ServerSpec): Source {
  for (const kind of SOURCE_KEYS) {
    const reference = spec[kind];
    if (reference !== undefined) return { kind, reference };
  }
  throw new Error('A server has no source');
}

/** A server as an admin declared it. The id never changes, and pins and consents bind to it. */
export interface ServerDefinition {
  readonly id: string;
  readonly name: string;
  readonly spec: ServerSpec;
}
