import type { AuditStatus, Erased, SinkStatus } from '../../core/model/audit.js';
import { InputError } from '../../core/model/errors.js';
import { printable, printableLines, quoted } from '../../core/text/printable.js';
import { AdminApi, type AdminOptions } from '../admin-api.js';
import { type Columns, formatTable, print, printJson } from '../output.js';

const SINK_COLUMNS: Columns<SinkStatus> = {
  SINK: ({ name }) => name,
  DELIVERED: ({ delivered }) => delivered,
  BEHIND: ({ behind }) => behind,
  ERROR: ({ error }) => error,
};

async function readStatus(options: AdminOptions): Promise<AuditStatus> {
  return (await AdminApi.connect(options)).get<AuditStatus>('/audit/status');
}

export async function showStatus(options: AdminOptions): Promise<void> {
  const status = await readStatus(options);
  const { events, key, problems, sinks } = status;
  if (problems.length > 0 || sinks.some(({ error }) => error !== null)) process.exitCode = 1;
  if (options.json) return printJson(status);
  await print([`Sealed events: ${events}`, `Public key:    ${key}`, ...problems].map(printable).join('\n'));
  if (sinks.length > 0) await print(`\n${formatTable(SINK_COLUMNS, sinks)}`);
}

export async function show(field: 'key' | 'checkpoint', options: AdminOptions): Promise<void> {
  const value = (await readStatus(options))[field];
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
