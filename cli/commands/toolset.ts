import type { Command } from 'commander';
import { InputError } from '../../core/model/errors.js';
import type {
  ListCost,
  ToolsetPreview,
  ToolsetSpec,
  ToolsetStatus,
  ToolsetTool,
} from '../../core/model/toolsets.js';
import { figure } from '../../core/text/figures.js';
import { printable, quoted, shorten } from '../../core/text/printable.js';
import { type AdminApi, adminCommand, collect, path, withApi } from '../admin-api.js';
import { parseCount } from '../option-values.js';
import { type Columns, formatTable, note, print, printJson, printList } from '../output.js';
import { addDescriptionCommands } from './description.js';

interface EntryOptions {
  readonly server?: string[];
  readonly tool?: string[];
  readonly exclude?: string[];
  readonly summary?: string;
  readonly compact?: boolean;
}

interface EditOptions extends EntryOptions {
  readonly drop?: string[];
  readonly revision?: number;
}

const COLUMNS: Columns<ToolsetStatus> = {
  NAME: ({ name }) => name,
  TOOLS: ({ tools }) => tools,
  MODE: ({ entry }) => (entry.compact ? 'compact' : 'full'),
  'FULL TOKENS': ({ fullTokens }) => figure(fullTokens),
  'COMPACT TOKENS': ({ compactTokens }) => figure(compactTokens),
  FROM: ({ managedBy }) => managedBy,
  URL: ({ url }) => url,
};

const TOOL_COLUMNS: Columns<ToolsetTool> = {
  TOOL: ({ name, held }) => (held ? `${name} (held)` : name),
  CLASS: ({ risk }) => risk,
  TOKENS: ({ tokens }) => figure(tokens),
  DESCRIPTION: ({ description, original }) =>
    (description === original ? '' : '(replaced) ') +
    shorten((description ?? '').trim().replaceAll(/\s+/g, ' '), 70),
};

export function addToolsetCommands(program: Command): void {
  const toolset = program.command('toolset').description('named subsets of the tools, each with its own URL');

  withApi(adminCommand(toolset, 'list', 'list the toolsets'), async (api, _args, { json }) => {
    const empty = 'There are no toolsets. Make one with: gatehouse toolset add NAME --server SERVER';
    await printList(await api.get<ToolsetStatus[]>('/toolsets'), json, COLUMNS, empty);
  });

  withApi(
    adminCommand(toolset, 'show <name>', "list a toolset's tools"),
    async (api, [name = ''], { json }) => {
      const status = await read(api, name);
      const { members } = await api.send<ToolsetPreview>('POST', '/toolset-previews', {
        entry: status.entry,
      });
      if (json) return printJson({ ...status, members });
      const { servers, tools, exclude, summary } = status.entry;
      const facts = {
        URL: status.url,
        Summary: summary,
        Servers: servers.join(', '),
        Tools: tools.join(', '),
        Excluded: exclude.join(', '),
        Revision:
          status.managedBy === 'config' ? 'none: the config file declares it' : String(status.revision),
      };
      for (const [label, text] of Object.entries(facts))
        if (text) await print(`${label.padEnd(10)}${printable(text)}`);
      await print(`\n${formatTable(TOOL_COLUMNS, members)}\n\n${savingOf(status, status.entry.compact)}`);
      return warn(status);
    },
  );

  withApi<EntryOptions>(
    withEntryOptions(adminCommand(toolset, 'add <name>', 'make a toolset, and print its URL')),
    async (api, [name], { server, tool, exclude, summary, compact, json }) => {
      if (!server && !tool)
        throw new InputError('Say what it holds, with --server SERVER or --tool SERVER__TOOL.');
      const entry = { servers: server, tools: tool, exclude, summary, compact };
      await printSaved(await api.send('POST', '/toolsets', { name, entry }), json);
    },
  );

  withApi<EditOptions>(
    withEntryOptions(adminCommand(toolset, 'edit <name>', 'add to a toolset, or take from it'))
      .option('--no-compact', 'list its tools in full')
      .option('--drop <name>', 'take back an earlier --server, --tool or --exclude (repeatable)', collect)
      .option('--revision <number>', 'fail unless the toolset is still at this revision', parseCount),
    async (api, [name = ''], options) => {
      const { entry, revision } = await read(api, name);
      const body = { entry: edited(entry, options), revision: options.revision ?? revision };
      await printSaved(await api.send('PUT', path`/toolsets/${name}`, body), options.json);
    },
  );

  withApi(
    adminCommand(toolset, 'remove <name>', 'remove a toolset, and end its sessions'),
    async (api, [name = ''], { json }) => {
      await api.send('DELETE', path`/toolsets/${name}`);
      return json ? printJson({ name }) : note(`Removed the toolset ${name}.`);
    },
  );

  withApi(
    adminCommand(
      toolset,
      'savings [name]',
      'show the tokens that compact mode saves, on /mcp or on a toolset',
    ),
    async (api, [name], { json }) => {
      const status = name === undefined ? undefined : await read(api, name);
      const { tools, fullTokens, compactTokens, savedTokens } =
        status ?? (await api.get<ListCost>('/list-cost'));
      const cost = { tools, fullTokens, compactTokens, savedTokens };
      await (json ? printJson(cost) : print(savingOf(cost, status?.entry.compact)));
    },
  );

  addDescriptionCommands(program);
}

function withEntryOptions(command: Command): Command {
  return command
    .option('--server <server>', 'a server with all its tools, prompts and resources (repeatable)', collect)
    .option('--tool <server__tool>', 'a tool; * stands for any text (repeatable)', collect)
    .option('--exclude <server__tool>', 'a tool to leave out; * stands for any text (repeatable)', collect)
    .option('--summary <text>', 'what it is for')
    .option('--compact', 'show clients only a search tool and two call tools');
}

function read(api: AdminApi, name: string): Promise<ToolsetStatus> {
  return api.get(path`/toolsets/${name}`);
}

function edited(
  entry: ToolsetSpec,
  { server, tool, exclude, summary, compact, drop = [] }: EditOptions,
): ToolsetSpec {
  if ([server, tool, exclude, summary, compact, drop[0]].every((given) => given === undefined))
    throw new InputError('Say what to change; see: gatehouse toolset edit --help');
  const absent = drop.find((name) => ![...entry.servers, ...entry.tools, ...entry.exclude].includes(name));
  if (absent !== undefined)
    throw new InputError(
      `The toolset's entry does not name ${quoted(absent)}. To leave out one tool of a server, use --exclude.`,
    );
  const changed = (names: string[], added: string[] = []): string[] => [
    ...new Set([...names.filter((name) => !drop.includes(name)), ...added]),
  ];
  return {
    ...entry,
    servers: changed(entry.servers, server),
    tools: changed(entry.tools, tool),
    exclude: changed(entry.exclude, exclude),
    summary: summary ?? entry.summary,
    compact: compact ?? entry.compact,
  };
}

async function printSaved(status: ToolsetStatus, json: boolean | undefined): Promise<void> {
  if (json) return printJson(status);
  await print(status.url);
  note(savingOf(status, status.entry.compact));
  return warn(status);
}

function warn({ warnings }: ToolsetStatus): void {
  for (const warning of warnings) note(`Warning: ${warning}`);
}

function savingOf({ tools, fullTokens, compactTokens, savedTokens }: ListCost, isCompact = false): string {
  const full = `${figure(tools)} ${tools === 1 ? 'tool costs' : 'tools cost'} about ${figure(fullTokens)} tokens in full, and ${figure(compactTokens)} in compact mode`;
  if (savedTokens <= 0) return `${full}, which saves nothing here.`;
  const saving = `${figure(savedTokens)} (${Math.floor((100 * savedTokens) / fullTokens)}%) on every request`;
  return isCompact
    ? `${full}, which saves ${saving}.`
    : `${full}. Add ?mode=compact to the URL to save ${saving}.`;
}
