import type { AuditStatus, Erased, LatestVerification, SinkStatus } from '../../core/model/audit.js';
import { InputError } from '../../core/model/errors.js';
import { counted } from '../../core/text/figures.js';
import { printable, printableLines, quoted } from '../../core/text/printable.js';
import { AdminApi, type AdminOptions } from '../admin-api.js';
import { type Columns, formatTable, print, printJson } from '../output.js';

const SINK_COLUMNS: Columns<SinkStatus> = {
  SINK: ({ name }) => name,
  DELIVERED: ({ delivered }) => delivered,
  BEHIND: ({ behind }) => behind,
  ERROR: ({ error }) => error,
};

function readStatus(api: AdminApi): Promise<AuditStatus> {
  return api.get<AuditStatus>('/audit/status');
}

function describeVerification(latest: LatestVerification | null): string {
  if (!latest) return 'not yet';
  return latest.damage
    ? `${latest.time}, damaged. ${latest.damage.message}`
    : `${latest.time}, ${counted(latest.events, 'event')} intact`;
}

export async function showStatus(options: AdminOptions): Promise<void> {
  const api = await AdminApi.connect(options);
  const status = await readStatus(api);
  const { latest } = await api.get<{ latest: LatestVerification | null }>('/audit/verification');
  const { events, key, problems, sinks } = status;
  if (problems.length > 0 || latest?.ok === false || sinks.some(({ error }) => error !== null)) {
    process.exitCode = 1;
  }
  if (options.json) return printJson({ ...status, verification: latest });
  const lines = [
    `Sealed events: ${events}`,
    `Public key:    ${key}`,
    `Last checked:  ${describeVerification(latest)}`,
    ...problems,
  ];
  await print(lines.map(printable).join('\n'));
  if (sinks.length > 0) await print(`\n${formatTable(SINK_COLUMNS, sinks)}`);
}

export async function show(field: 'key' | 'checkpoint', options: AdminOptions): Promise<void> {
  const api = await AdminApi.connect(options);
  const value = (await readStatus(api))[field];
  await (options.json ? printJson({ [field]: value }) : print(printableLines(value.trimEnd())));
}

export async function prune(options: AdminOptions): Promise<void> {
  const erased = await (await AdminApi.connect(options)).send<Erased>('POST', '/audit/prune');
  await (options.json
    ? printJson(erased)
    : print(`Payloads erased: ${erased.payloads}. Events removed: ${erased.events}.`));
}

export async function erase(user: string, options: AdminOptions & { readonly yes?: boolean }): Promise<void> {
  if (!options.yes) {
    throw new InputError(
      `This erases the arguments and results of every call by ${quoted(user)}, for good. Add --yes to go ahead.`,
    );
  }
  const erased = await (await AdminApi.connect(options)).send<Erased>('POST', '/audit/erase', { user });
  await (options.json ? printJson(erased) : print(`Payloads erased: ${erased.payloads}.`));
}
