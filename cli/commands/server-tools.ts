import type { Command } from 'commander';
import type { ToolStatus } from '../../core/model/alerts.js';
import { InputError } from '../../core/model/errors.js';
import { adminCommand, path, withApi } from '../admin-api.js';
import { type Columns, note, printList } from '../output.js';

const BASIS_WORDS: Readonly<Record<ToolStatus['basis'], string>> = {
  admin: 'an admin set it',
  annotations: 'its annotations',
  unannotated: 'it has no annotations',
  untrusted: "the server's annotations are not trusted",
  name: 'its name belies its annotations',
};

const COLUMNS: Columns<ToolStatus> = {
  TOOL: ({ name, held }) => (held ? `${name} (held)` : name),
  CLASS: ({ risk }) => risk,
  BECAUSE: ({ basis }) => BASIS_WORDS[basis],
  SUGGESTED: ({ suggested }) => suggested,
};

export function addServerToolCommands(server: Command): void {
  withApi(
    adminCommand(server, 'tools <name>', "list a server's tools with their risk classes"),
    async (api, [name = ''], { json }) => {
      const tools = await api.get<ToolStatus[]>(path`/servers/${name}/tools`);
      await printList(tools, json, COLUMNS, `${name} lists no tools.`);
      if (!json && tools.some(({ suggested }) => suggested))
        note(`\nAccept the suggestions with: gatehouse server classify ${name} --accept-suggestions`);
    },
  );

  withApi<{ acceptSuggestions?: boolean }>(
    adminCommand(
      server,
      'classify <name> [tool=class...]',
      'set risk classes: read, write, destructive, or auto to take one back',
    ).option(
      '--accept-suggestions',
      "accept the suggested classes, except a guess of 'write', which must be named",
    ),
    async (api, [name = '', ...pairs], { json, acceptSuggestions }) => {
      if (pairs.length === 0 && !acceptSuggestions)
        throw new InputError('Give TOOL=CLASS pairs, or --accept-suggestions.');
      const tools = await api.send<ToolStatus[]>('POST', path`/servers/${name}/classes`, {
        acceptSuggestions,
        classes: pairs.map(classOf),
      });
      await printList(tools, json, COLUMNS, `${name} lists no tools.`);
    },
  );
}

function classOf(pair: string): object {
  const [, tool, risk] = /^(.+)=(\w+)$/s.exec(pair) ?? [];
  if (tool === undefined)
    throw new InputError(`"${pair}" is not of the form TOOL=CLASS, such as search=read.`);
  return { tool, risk: risk === 'auto' ? null : risk };
}
