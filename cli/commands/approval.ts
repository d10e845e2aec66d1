import type { Command } from 'commander';
import type { Approval } from '../../core/model/consent.js';
import { printable, shorten } from '../../core/text/printable.js';
import { adminCommand, path, withApi } from '../admin-api.js';
import { type Columns, note, print, printJson, printList, shortTime } from '../output.js';

const COLUMNS: Columns<Approval> = {
  ID: ({ id }) => id,
  USER: ({ actor }) => actor,
  SERVER: ({ server }) => server,
  CALL: callOf,
  NEEDS: needsOf,
  EXPIRES: ({ expiresAt }) => shortTime(expiresAt),
  ARGUMENTS: ({ argumentsText }) => shorten(argumentsText ?? '', 60),
};

export function addApprovalCommands(program: Command): void {
  const approval = program.command('approval').description('grant or refuse calls that wait for a person');

  withApi(adminCommand(approval, 'list', 'list the pending approvals'), async (api, _args, { json }) =>
    printList(await api.get<Approval[]>('/approvals'), json, COLUMNS, 'No call is waiting.'),
  );

  withApi(
    adminCommand(approval, 'show <id>', 'show one, with all of its arguments'),
    async (api, [id = ''], { json }) => {
      const found = await api.get<Approval>(path`/approvals/${id}`);
      return json ? printJson(found) : print(describe(found));
    },
  );

  withApi<{ minutes?: string }>(
    adminCommand(approval, 'grant <id>', 'let the call run once').option(
      '--minutes <count>',
      'also allow its tool for this long, where the rule permits',
    ),
    async (api, [id = ''], { json, minutes }) => {
      const granted = await api.send<Approval>('POST', path`/approvals/${id}/grant`, {
        minutes: minutes && Number(minutes),
      });
      if (json) return printJson(granted);
      return note(
        granted.status === 'pending'
          ? 'Your approval is recorded. Another rule still needs someone else.'
          : `Granted. ${granted.actor} can now make the same call again, once.`,
      );
    },
  );

  withApi(adminCommand(approval, 'refuse <id>', 'refuse the call'), async (api, [id = ''], { json }) => {
    const refused = await api.send<Approval>('POST', path`/approvals/${id}/refuse`);
    return json ? printJson(refused) : note('Refused.');
  });
}

function callOf({ tool, method, target }: Approval): string {
  return tool ?? `${method} ${target ?? ''}`.trim();
}

function needsOf({ effect, rules }: Approval): string {
  return effect === 'confirm'
    ? 'confirmation'
    : rules.map(({ approvers }) => approvers?.join(' or ') ?? 'an approver').join(' and ');
}

function describe(approval: Approval): string {
  const { actor, server, status, rules, argumentsText, argumentsTruncated, expiresAt } = approval;
  const lines = [
    `${actor} asks for ${callOf(approval)} on ${server}. It is ${status}.`,
    `Needs      ${needsOf(approval)}`,
    ...rules.map(({ id, reason }) => `Rule       ${id}${reason ? `: ${reason}` : ''}`),
    `Expires    ${shortTime(expiresAt)}`,
    `Arguments  ${argumentsText ?? 'no longer kept'}${argumentsTruncated ? '… (too long to be shown whole)' : ''}`,
  ];
  return lines.map(printable).join('\n');
}
