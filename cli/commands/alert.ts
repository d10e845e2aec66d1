import type { Command } from 'commander';
import type { Alert } from '../../core/model/alerts.js';
import { InputError } from '../../core/model/errors.js';
import { printable } from '../../core/text/printable.js';
import { adminCommand, path, withApi } from '../admin-api.js';
import { type Columns, note, print, printJson, printList, shortTime } from '../output.js';

const COLUMNS: Columns<Alert> = {
  ID: ({ id }) => id,
  KIND: ({ kind }) => kind,
  SEVERITY: ({ severity }) => severity,
  SERVER: ({ server }) => server,
  NAME: ({ tool, subject }) => tool ?? subject,
  RAISED: ({ createdAt }) => shortTime(createdAt),
};

export function addAlertCommands(program: Command): void {
  const alert = program.command('alert').description('review changed tools and fallen scores');

  withApi<{ status: string }>(
    adminCommand(alert, 'list', 'list the open alerts').option(
      '--status <status>',
      'open, accepted, dismissed or superseded',
      'open',
    ),
    async (api, _args, { json, status }) =>
      printList(
        await api.get<Alert[]>('/alerts', { status }),
        json,
        COLUMNS,
        `There are no ${status} alerts.`,
      ),
  );

  withApi(
    adminCommand(alert, 'show <id>', 'show what changed, field by field'),
    async (api, [id = ''], { json }) => {
      const found = await api.get<Alert>(path`/alerts/${id}`);
      return json ? printJson(found) : print(describe(found));
    },
  );

  withApi<{ server?: string }>(
    adminCommand(alert, 'accept [id]', 'serve the definition that an alert shows').option(
      '--server <name>',
      "accept all of a server's open alerts",
    ),
    async (api, [id], { json, server }) => {
      if ((id === undefined) === (server === undefined))
        throw new InputError("Give an alert's id, or --server NAME.");
      const ids = id
        ? [id]
        : (await api.get<Alert[]>('/alerts')).filter((open) => open.server === server).map((open) => open.id);
      const accepted: Alert[] = [];
      for (const each of ids) accepted.push(await api.send<Alert>('POST', path`/alerts/${each}/accept`));
      return json
        ? printJson(id ? accepted[0] : accepted)
        : note(`Accepted ${accepted.length} ${accepted.length === 1 ? 'alert' : 'alerts'}.`);
    },
  );

  withApi(
    adminCommand(alert, 'dismiss <id>', 'close an alert, and keep its definition held'),
    async (api, [id = ''], { json }) => {
      const dismissed = await api.send<Alert>('POST', path`/alerts/${id}/dismiss`);
      return json
        ? printJson(dismissed)
        : note(dismissed.subject ? 'Dismissed. The definition stays held.' : 'Dismissed.');
    },
  );
}

function describe({ message, severity, status, findings, changes }: Alert): string {
  const lines = [
    message,
    `Severity: ${severity}. Status: ${status}.`,
    ...findings.map((finding) => `Finding (${finding.severity}, ${finding.rule}): ${finding.message}`),
    ...changes.flatMap(({ path: field, before, after }) => [
      '',
      field,
      ...(before === null ? [] : [`  - ${before}`]),
      ...(after === null ? [] : [`  + ${after}`]),
    ]),
  ];
  return lines.map(printable).join('\n');
}
