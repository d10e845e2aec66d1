import type { Command } from 'commander';
import type { PolicyVersion } from '../../core/model/policy.js';
import { printableLines } from '../../core/text/printable.js';
import { readTextFile } from '../../core/text/read-text-file.js';
import { type AdminApi, adminCommand, collect, path, withApi } from '../admin-api.js';
import { type Columns, note, print, printJson, printList, shortTime } from '../output.js';
import { warnOfNames } from '../policy-names.js';
import { addPolicyTrials } from './policy-trials.js';

const HISTORY_COLUMNS: Columns<PolicyVersion> = {
  VERSION: ({ version }) => version,
  SAVED: ({ createdAt }) => shortTime(createdAt),
  AUTHOR: ({ author }) => author,
  COMMENT: ({ comment }) => comment,
};

interface ExemptOptions {
  readonly server?: string[];
  readonly tool?: string[];
  readonly user?: string[];
  readonly group?: string[];
  readonly reason: string;
  readonly until?: string;
}

export function addPolicyCommands(program: Command): void {
  const policy = program.command('policy').description('read, change and try out the policy');

  policy
    .command('check <file>')
    .description('check a policy file, or the policy in a config file; needs no gateway')
    .option('--json', 'print one JSON value')
    .action(async (file: string, { json }: { json?: boolean }) => {
      const { readPolicy } = await import('../../gateway/policy/text.js');
      const rules = readPolicy(file, await readTextFile(file)).policy.map(({ rule }) => rule);
      if (!rules.some(({ effect, monitor }) => effect === 'allow' && !monitor))
        note('No rule allows anything, so every call would be denied.');
      return json
        ? printJson({ file, valid: true, rules: rules.length })
        : print(printableLines(`${file}: ${rules.length} rules, no problems.`));
    });

  for (const [verb, field, description] of [
    ['show', 'text', 'print the policy in force, or an earlier version'],
    ['diff', 'diff', 'print what the newest version, or an earlier one, changed'],
  ] as const) {
    withApi(adminCommand(policy, `${verb} [version]`, description), async (api, [version], { json }) => {
      const found = await api.get<PolicyVersion>(
        version === undefined ? '/policy' : path`/policy/versions/${version}`,
      );
      await (json ? printJson(found) : print(printableLines(found[field].trimEnd())));
      if (verb === 'show' && version === undefined) await warnOfNames(api, found.text);
    });
  }

  withApi(adminCommand(policy, 'history', 'list the versions'), async (api, _args, { json }) =>
    printList(
      await api.get<PolicyVersion[]>('/policy/versions'),
      json,
      HISTORY_COLUMNS,
      'There are no versions.',
    ),
  );

  withApi<{ comment?: string; base?: string }>(
    adminCommand(policy, 'set <file>', 'save a file as the new version, which applies at once')
      .option('-m, --comment <text>', 'why')
      .option('--base <version>', 'refuse if the policy is no longer at this version'),
    async (api, [name = ''], { json, comment, base }) => {
      const text = await readTextFile(name);
      await save(api, 'PUT', '/policy', { name, text, comment, baseVersion: base }, json);
    },
  );

  withApi(
    adminCommand(policy, 'rollback <version>', 'save an earlier version as the newest'),
    (api, [version], { json }) => save(api, 'POST', '/policy/rollback', { version }, json),
  );

  withApi<ExemptOptions>(
    adminCommand(policy, 'exempt <rule>', 'exempt a server, tool, user or group from one rule')
      .option('--server <name>', 'for this server (repeatable)', collect)
      .option('--tool <name>', 'for this tool (repeatable)', collect)
      .option('--user <name>', 'for this user (repeatable)', collect)
      .option('--group <name>', 'for this group (repeatable)', collect)
      .requiredOption('--reason <text>', 'why')
      .option('--until <date>', 'the last day, such as 2027-06-30'),
    async (api, [rule = ''], { json, server, tool, user, group, reason, until }) => {
      const exception = { servers: server, tools: tool, users: user, groups: group, reason, until };
      await save(api, 'POST', path`/policy/rules/${rule}/exceptions`, exception, json);
    },
  );

  addPolicyTrials(policy);
}

async function save(
  api: AdminApi,
  method: string,
  route: string,
  body: object,
  json?: boolean,
): Promise<void> {
  const before = await api.get<PolicyVersion>('/policy');
  const saved = await api.send<PolicyVersion>(method, route, body);
  if (json) await printJson(saved);
  else if (saved.version === before.version)
    note(`Nothing changed. Version ${saved.version} stays in force.`);
  else {
    await print(printableLines(saved.diff.trimEnd()));
    note(`Version ${saved.version} is in force.`);
  }
  await warnOfNames(api, saved.text);
}
