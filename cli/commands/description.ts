import type { Command } from 'commander';
import { InputError, NotFoundError } from '../../core/model/errors.js';
import type { DescriptionStatus, ToolsetStatus } from '../../core/model/toolsets.js';
import { quoted, shorten } from '../../core/text/printable.js';
import { type AdminApi, adminCommand, path, withApi } from '../admin-api.js';
import { parseCount } from '../option-values.js';
import { type Columns, note, printJson, printList } from '../output.js';

interface ChangeOptions {
  readonly toolset?: string;
  readonly revision?: number;
}

const COLUMNS: Columns<DescriptionStatus> = {
  TOOL: ({ name, inUse }) => (inUse ? name : `${name} (not listed)`),
  FROM: ({ managedBy }) => managedBy,
  REVISION: ({ managedBy, revision }) => (managedBy === 'api' ? revision : null),
  DESCRIPTION: ({ description }) => shorten(description.replaceAll(/\s+/g, ' '), 80),
};

export function addDescriptionCommands(program: Command): void {
  const description = program
    .command('description')
    .description("replace a tool's description with a better one");
  const changing = (usage: string, summary: string): Command =>
    adminCommand(description, usage, summary)
      .option('--toolset <name>', 'in this toolset only')
      .option('--revision <number>', 'fail unless it is still at this revision', parseCount);

  withApi(
    adminCommand(description, 'list', 'list those that hold at every URL'),
    async (api, _args, { json }) => {
      const empty =
        'No description is replaced. Replace one with: gatehouse description set SERVER__TOOL TEXT';
      await printList(await api.get<DescriptionStatus[]>('/descriptions'), json, COLUMNS, empty);
    },
  );

  withApi<ChangeOptions & { file?: string }>(
    changing(
      'set <server__tool> [text]',
      'show clients this text; the pin still watches the original',
    ).option('--file <file>', 'read the text from a file'),
    async (api, [name = '', given], options) => {
      const text = await textOf(given, options.file);
      const saved = await (options.toolset === undefined
        ? replaceEverywhere(api, name, text, options.revision)
        : changeInToolset(api, options.toolset, name, text, options.revision));
      if (options.json) return printJson(saved);
      for (const warning of 'warnings' in saved ? saved.warnings : []) note(`Warning: ${warning}`);
      return note(`Replaced the description of ${name}.`);
    },
  );

  withApi<ChangeOptions>(
    changing('remove <server__tool>', 'take a replacement back'),
    async (api, [name = ''], { toolset, revision, json }) => {
      if (toolset !== undefined) await changeInToolset(api, toolset, name, undefined, revision);
      else await api.send('DELETE', path`/descriptions/${name}` + (revision ? `?revision=${revision}` : ''));
      return json ? printJson({ name }) : note(`Took back the description of ${name}.`);
    },
  );
}

async function textOf(given: string | undefined, file: string | undefined): Promise<string> {
  if (given !== undefined && file === undefined) return given;
  if (given !== undefined || file === undefined) throw new InputError('Give either the text or --file.');
  const { readTextFile } = await import('../../core/text/read-text-file.js');
  return readTextFile(file);
}

async function replaceEverywhere(
  api: AdminApi,
  name: string,
  description: string,
  revision?: number,
): Promise<DescriptionStatus> {
  const current = (await api.get<DescriptionStatus[]>('/descriptions')).find((each) => each.name === name);
  return api.send('PUT', path`/descriptions/${name}`, {
    description,
    revision: revision ?? current?.revision,
  });
}

/** With no text, the toolset's replacement is taken back. */
async function changeInToolset(
  api: AdminApi,
  toolset: string,
  name: string,
  text: string | undefined,
  revision?: number,
): Promise<ToolsetStatus> {
  const current = await api.get<ToolsetStatus>(path`/toolsets/${toolset}`);
  if (text === undefined && !Object.hasOwn(current.entry.descriptions, name))
    throw new NotFoundError(`The toolset does not replace the description of ${quoted(name)}.`);
  const entry = { ...current.entry, descriptions: { ...current.entry.descriptions, [name]: text } };
  return api.send('PUT', path`/toolsets/${toolset}`, { entry, revision: revision ?? current.revision });
}
