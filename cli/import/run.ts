import { createInterface } from 'node:readline/promises';
import type { Drafts } from '../../core/client-configs/import/draft.js';
import { planned, withHostsAllowed } from '../../core/client-configs/import/plan.js';
import { draftsOf, type FoundEntry } from '../../core/client-configs/import/read-drafts.js';
import type { ImportPlan, SkippedEntry } from '../../core/model/client-configs.js';
import { InputError, OperatorError } from '../../core/model/errors.js';
import { quoted } from '../../core/text/printable.js';
import { AdminApi, type AdminOptions } from '../admin-api.js';
import { note, print, printJson } from '../output.js';
import { entriesInFile, filesOnThisComputer } from './client-files.js';
import { hasWork, mountAdvice, planJson, planText } from './plan-text.js';

export interface ImportOptions extends AdminOptions {
  readonly dryRun?: boolean;
  readonly yes?: boolean;
  readonly only?: string[];
  readonly var?: string[];
  readonly allowHosts?: boolean;
  readonly writable?: boolean;
}

export async function runImport(files: readonly string[], options: ImportOptions): Promise<void> {
  const { drafts, skipped } = await readDrafts(files, options);
  if (options.dryRun) {
    const plan = { servers: drafts.map((draft) => planned(draft)), skipped };
    await (options.json ? printJson(planJson(plan)) : show(plan, print));
    note(`\n${plan.servers.length} to import, ${skipped.length} skipped. Nothing was changed.`);
    if (drafts.some(({ entry }) => entry.mounts))
      note(
        'A gateway mounts only what its sandbox.mountRoots lists. The import itself says what to add there.',
      );
    return;
  }

  const api = await AdminApi.connect(options);
  const send = async (route: string): Promise<ImportPlan> => {
    const answer = await api.send<ImportPlan>('POST', route, { drafts });
    return { servers: answer.servers, skipped: [...skipped, ...answer.skipped] };
  };
  const plan = await send('/import/plan');
  await show(plan, options.json ? note : print);
  const isWanted = plan.servers.some(hasWork) && (options.yes || !process.stdin.isTTY || (await confirmed()));
  const done = isWanted ? await send('/import') : plan;
  if (options.json) await printJson(planJson(done));
  if (isWanted) reportChanges(plan, done);
  else note('\nNothing was changed.');
  const advice = mountAdvice(done);
  if (advice) note(`\n${advice}`);
}

function reportChanges(plan: ImportPlan, done: ImportPlan): void {
  const failed = done.skipped.filter(({ name }) => !plan.skipped.some((entry) => entry.name === name));
  const added = done.servers.filter(({ action }) => action === 'add').length;
  note(`\n${added} added, ${done.servers.length - added} there already, ${done.skipped.length} skipped.`);
  if (failed.length > 0) throw new OperatorError(planText({ servers: [], skipped: failed }));
  note(
    'Watch them start with "gatehouse server list", and point a client at them with "gatehouse connect CLIENT --write".',
  );
  note(
    'Then remove them from the client, which would otherwise still run them with no sandbox and no record.',
  );
}

async function readDrafts(named: readonly string[], options: ImportOptions): Promise<Drafts> {
  const files = named.length > 0 ? named : filesOnThisComputer();
  if (files.length === 0)
    throw new OperatorError(
      "No client's settings were found on this computer. Name a file: gatehouse import FILE",
    );
  const given = {
    variables: { ...process.env, ...variablesOf(options.var ?? []) },
    writable: options.writable,
  };
  const entries: FoundEntry[] = [];
  const unreadable: SkippedEntry[] = [];
  for (const file of files) {
    try {
      const found = await entriesInFile(file, given);
      note(`${file} lists ${found.length === 1 ? '1 server' : `${found.length || 'no'} servers`}.`);
      entries.push(...found);
    } catch (error) {
      // One client's broken file must not hold up the others, unless it was asked for by name.
      if (named.length > 0 || !(error instanceof InputError)) throw error;
      unreadable.push({ name: file, reason: error.message });
    }
  }
  const { drafts, skipped } = chosen(draftsOf(entries), options.only);
  return {
    drafts: options.allowHosts ? drafts.map(withHostsAllowed) : drafts,
    skipped: [...unreadable, ...skipped],
  };
}

function chosen(all: Drafts, only: readonly string[] | undefined): Drafts {
  if (!only) return all;
  const names = [
    ...all.drafts.flatMap(({ name, originalName }) => [name, originalName]),
    ...all.skipped.map(({ name }) => name),
  ];
  const unknown = only.find((name) => !names.includes(name));
  if (unknown !== undefined) throw new InputError(`--only: no server is named ${quoted(unknown)}.`);
  return {
    drafts: all.drafts.filter(({ name, originalName }) => only.includes(name) || only.includes(originalName)),
    skipped: all.skipped.filter(({ name }) => only.includes(name)),
  };
}

function variablesOf(pairs: readonly string[]): Record<string, string> {
  return Object.fromEntries(
    pairs.map((pair) => {
      const at = pair.indexOf('=');
      if (at < 1) throw new InputError('--var takes NAME=VALUE.');
      return [pair.slice(0, at), pair.slice(at + 1)];
    }),
  );
}

async function show(plan: ImportPlan, write: (text: string) => void | Promise<void>): Promise<void> {
  const text = planText(plan);
  if (text !== '') await write(`\n${text}`);
}

async function confirmed(): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const closed = new Promise<string>((resolve) => terminal.once('close', () => resolve('')));
  const answer = await Promise.race([terminal.question('\nImport these? [y/N] ').catch(() => ''), closed]);
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}
