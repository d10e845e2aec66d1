import type { Command } from 'commander';
import type { CallRecord } from '../../core/model/calls.js';
import { InputError, OperatorError } from '../../core/model/errors.js';
import type { Explanation, Replay, ReplayedCall, RuleExplanation } from '../../core/model/policy.js';
import { printable } from '../../core/text/printable.js';
import { readTextFile } from '../../core/text/read-text-file.js';
import { adminCommand, collect, path, withApi } from '../admin-api.js';
import { parseCount, parseTime } from '../option-values.js';
import { type Columns, formatTable, note, print, printJson, shortTime } from '../output.js';
import { warnOfNames } from '../policy-names.js';

interface ExplainOptions {
  readonly user?: string;
  readonly group?: string[];
  readonly server?: string;
  readonly tool?: string;
  readonly prompt?: string;
  readonly resource?: string;
  readonly method?: string;
  readonly args?: string;
  readonly policy?: string;
}

const STEP_COLUMNS: Columns<RuleExplanation> = {
  RULE: ({ id }) => id,
  EFFECT: ({ effect, monitor }) => (monitor ? `${effect} (monitor)` : effect),
  APPLIES: ({ applies }) => (applies ? 'yes' : 'no'),
  BECAUSE: ({ because }) => because,
};

const CALL_COLUMNS: Columns<ReplayedCall> = {
  TIME: ({ time }) => shortTime(time),
  USER: ({ actor }) => actor,
  SERVER: ({ server }) => server,
  CALL: ({ tool, method, target }) => tool ?? `${method} ${target ?? ''}`.trim(),
};

export function addPolicyTrials(policy: Command): void {
  withApi<ExplainOptions>(
    adminCommand(
      policy,
      'explain [call-id]',
      'say why a recorded call, or one that you describe, is decided as it is',
    )
      .option('--user <name>', 'the caller')
      .option('--group <name>', "a group to use in place of the caller's own (repeatable)", collect)
      .option('--server <name>', 'the server')
      .option('--tool <name>', "a tool, by the server's own name for it")
      .option('--prompt <name>', 'a prompt')
      .option('--resource <uri>', 'a resource')
      .option('--method <method>', 'another method, such as sampling/createMessage')
      .option('--args <json>', 'the arguments')
      .option('--policy <file>', 'a draft to use in place of the policy in force'),
    async (api, [id], options) => {
      const draft = options.policy === undefined ? undefined : await draftFrom(options.policy);
      const recorded = id === undefined ? undefined : await api.get<CallRecord>(path`/calls/${id}`);
      const subject = recorded ? asRecorded(recorded) : { call: describedCall(options) };
      const explained = await api.send<Explanation>('POST', '/policy/explain', { ...subject, draft });
      return options.json ? printJson(explained) : print(describe(explained, recorded));
    },
  );

  withApi<{ since?: string; until?: string; limit?: number }>(
    adminCommand(policy, 'replay <file>', 'list the recorded calls that a draft would decide differently')
      .option('--since <time>', 'from a time (2026-12-25) or an age (12h, 7d)', parseTime)
      .option('--until <time>', 'before such a time', parseTime)
      .option('--limit <count>', 'at most this many calls, newest first (default: 10000)', parseCount),
    async (api, [file = ''], { json, since, until, limit }) => {
      const draft = await draftFrom(file);
      const result = await api.send<Replay>('POST', '/policy/replay', { draft, since, until, limit });
      await (json ? printJson(result) : printReplay(result));
      await warnOfNames(api, draft.text);
    },
  );
}

async function draftFrom(name: string): Promise<{ name: string; text: string }> {
  return { name, text: await readTextFile(name) };
}

function asRecorded(call: CallRecord): object {
  const { actor, method, server, tool, target, policyVersion, time, argumentsState, argumentsText } = call;
  if (policyVersion === null)
    throw new OperatorError(`That call was turned away before policy saw it: ${call.reason}.`);
  const args = argumentsState === 'whole' ? (argumentsText ?? '{}') : null;
  const described = {
    actor,
    method,
    server,
    tool: tool ?? undefined,
    target: target ?? undefined,
    argumentsText: args,
  };
  return { call: described, version: policyVersion, at: time };
}

function describedCall({
  user,
  group,
  server,
  tool,
  prompt,
  resource,
  method,
  args,
}: ExplainOptions): object {
  if (user === undefined || server === undefined || (tool ?? prompt ?? resource ?? method) === undefined) {
    throw new InputError(
      "Give a recorded call's id, or --user and --server with --tool, --prompt, --resource or --method.",
    );
  }
  const implied = tool ? 'tools/call' : prompt ? 'prompts/get' : 'resources/read';
  return {
    actor: user,
    groups: group,
    server,
    tool,
    target: prompt ?? resource,
    method: method ?? implied,
    argumentsText: args,
  };
}

function describe({ summary, facts, steps }: Explanation, recorded: CallRecord | undefined): string {
  const known = Object.entries(facts).map(([name, value]) => `${name} ${JSON.stringify(value)}`);
  const then = recorded
    ? [
        `At the time, version ${recorded.policyVersion} said ${recorded.effect}, by ${recorded.rules.join(', ') || 'no rule'}. Groups, classes and scores below are today's.`,
      ]
    : [];
  return [
    ...[summary, ...then, '', `Facts: ${known.join(', ')}`, ''].map(printable),
    formatTable(STEP_COLUMNS, steps),
  ].join('\n');
}

async function printReplay({ replayed, limited, changes, unjudged }: Replay): Promise<void> {
  if (changes.length > 0) {
    await print(
      formatTable<Replay['changes'][number]>(
        {
          ...CALL_COLUMNS,
          WAS: ({ before }) => before,
          'WOULD BE': ({ after }) => after,
          RULES: ({ rules }) => rules.join(', '),
        },
        changes,
      ),
    );
  }
  if (unjudged.length > 0) {
    const table = formatTable<Replay['unjudged'][number]>(
      { ...CALL_COLUMNS, 'NOT JUDGED BECAUSE': ({ reason }) => reason },
      unjudged,
    );
    await print(changes.length > 0 ? `\n${table}` : table);
  }
  await print(
    `Of ${replayed} calls, ${changes.length} would be decided differently, and ${unjudged.length} could not be judged.`,
  );
  if (limited) note('Older calls were left out; raise --limit to include them.');
}
