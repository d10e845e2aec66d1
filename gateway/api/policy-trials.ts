import { z } from 'zod';
import { parseJson } from '../../core/json/parse.js';
import type { Json } from '../../core/json/value.js';
import type { CallRecord } from '../../core/model/calls.js';
import { messageOf, NotFoundError } from '../../core/model/errors.js';
import { FieldError } from '../../core/model/field-error.js';
import { POLICED_METHODS } from '../../core/model/policy.js';
import { quoted } from '../../core/text/printable.js';
import { nearest } from '../../core/text/suggest.js';
import type { Audit } from '../audit/audit.js';
import { factsOf } from '../calls/facts.js';
import type { Directory } from '../identity/directory.js';
import { argumentsOf } from '../policy/arguments.js';
import type { Policy } from '../policy/compile.js';
import { explain } from '../policy/explain.js';
import type { Facts } from '../policy/facts.js';
import type { PolicyStore } from '../policy/policy-store.js';
import { replay } from '../policy/replay.js';
import { readPolicy } from '../policy/text.js';
import type { ServerRegistry } from '../servers/registry.js';
import { toolsOf } from '../servers/status.js';
import { policyText } from './policy.js';
import { type ApiRoute, apiRoute, READERS } from './route.js';

const time = z.iso
  .datetime({ offset: true })
  .transform((text) => new Date(text))
  .optional();
const draft = z.strictObject(policyText);

const describedCall = z.strictObject({
  actor: z.string(),
  /** Unset: the groups that the user has. */
  groups: z.array(z.string()).optional(),
  method: z.enum(POLICED_METHODS).default('tools/call'),
  server: z.string(),
  tool: z.string().optional(),
  target: z.string().optional(),
  /** Null where they are not known. */
  argumentsText: z.string().nullable().default('{}'),
});

type Described = Pick<CallRecord, 'actor' | 'method' | 'server'> &
  Partial<Pick<CallRecord, 'tool' | 'target'>> & { groups?: string[] };

export interface TrialOptions {
  readonly policies: PolicyStore;
  readonly registry: ServerRegistry;
  readonly directory: Directory;
  readonly audit: Audit;
}

/** Asks what a policy would decide. Nothing is called and nothing changes. */
export function policyTrialRoutes(options: TrialOptions): ApiRoute[] {
  const { policies, audit } = options;
  const policyOf = (given: z.output<typeof draft> | undefined): Policy =>
    (given ? readPolicy(given.name, given.text) : policies.active).policy;
  return [
    apiRoute({
      method: 'POST',
      path: '/policy/explain',
      summary: 'Say how a call is decided and why: under the policy in force, an earlier version or a draft',
      access: READERS,
      body: z.strictObject({
        call: describedCall,
        draft: draft.optional(),
        version: z.int32().optional(),
        at: time,
      }),
      async handle({ body: { call, draft: given, version, at = new Date() } }) {
        const facts = factsFor(
          call,
          call.argumentsText === null ? undefined : parseArguments(call.argumentsText),
          options,
        );
        if (typeof facts === 'string') throw new NotFoundError(`This call cannot be judged: ${facts}.`);
        const earlier =
          version === undefined ? undefined : { name: 'policy', text: (await policies.find(version)).text };
        return explain(policyOf(given ?? earlier), facts, at.getTime());
      },
    }),
    apiRoute({
      method: 'POST',
      path: '/policy/replay',
      summary: 'List the recorded calls that a draft would decide differently',
      access: READERS,
      body: z.strictObject({
        draft,
        since: time,
        until: time,
        limit: z.int().min(1).max(100_000).default(10_000),
      }),
      handle: ({ body: { draft: given, limit, ...filters }, principal }) =>
        replay(audit.readCalls(filters, principal().user), {
          draft: policyOf(given),
          limit,
          factsOf: (call) => recordedFacts(call, options),
          now: Date.now(),
        }),
    }),
  ];
}

function parseArguments(text: string): Json {
  try {
    return parseJson(text, { refuseDuplicates: true });
  } catch (error) {
    throw new FieldError({
      path: 'call.argumentsText',
      message: `the arguments are not valid JSON: ${messageOf(error)}`,
    });
  }
}

function recordedFacts(call: CallRecord, options: TrialOptions): Facts | string {
  return factsFor(
    call,
    call.argumentsState === 'whole' ? parseJson(call.argumentsText ?? '{}') : undefined,
    options,
  );
}

/** The groups, classes and scores are today's. Returns the reason where there are no facts. */
function factsFor(
  call: Described,
  args: Json | undefined,
  { registry, directory }: TrialOptions,
): Facts | string {
  const method = POLICED_METHODS.find((known) => known === call.method);
  const server = registry.find(call.server ?? undefined);
  if (!method || !server) return `there is no server named ${quoted(call.server ?? '')}`;
  const tool = method === 'tools/call' ? toolsOf(server).find(({ name }) => name === call.tool) : undefined;
  if (method === 'tools/call' && !tool) {
    const meant = nearest(
      call.tool ?? '',
      toolsOf(server).map(({ name }) => name),
    );
    return `"${server.name}" has no tool named ${quoted(call.tool ?? '')}${meant ? `, but has ${quoted(meant)}` : ''}`;
  }

  const target = call.target ?? undefined;
  const isPrompt =
    method === 'prompts/get' ||
    (method === 'completion/complete' && server.fullOffer?.prompts.find(target ?? ''));
  const isElicitation = method === 'elicitation/create';
  const request = {
    server,
    method,
    tool,
    prompt: isPrompt ? { name: target ?? '' } : undefined,
    resource: isPrompt || isElicitation ? undefined : target,
    elicitation: isElicitation ? (target === 'url' ? 'url' : 'form') : undefined,
  } as const;
  const groups = call.groups ?? directory.findUser(call.actor)?.groups ?? [];
  return factsOf({ name: call.actor, groups }, request, args === undefined ? undefined : argumentsOf(args));
}
