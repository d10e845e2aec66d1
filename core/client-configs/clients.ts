import { InputError } from '../model/errors.js';
import { quoted } from '../text/printable.js';
import { nearest } from '../text/suggest.js';
import type { Settings } from './settings.js';

type Headers = Readonly<Record<string, string>> | undefined;

export interface Client {
  readonly id: string;
  readonly title: string;
  readonly format: 'json' | 'toml';
  /** The key under which it lists its servers. */
  readonly section: string;
  /** Its settings for all projects, the usual file first. `APP` and `CONFIG` differ by system: see places.ts. */
  readonly userFiles: readonly [string, ...string[]];
  readonly projectFiles: readonly string[];
  /** Its entry for a URL. Absent where it can only start a process. */
  readonly remote?: (url: string, headers: Headers) => Settings;
  /** Its entry for a process, where that is not `command`, `args` and `env` alone. */
  readonly local?: (command: string, args: readonly string[], env: Headers) => Settings;
  /** How its user starts the sign-in, where the client does not offer it unasked. */
  readonly signIn?: string;
}

const typedHttp = (url: string, headers: Headers): Settings => ({ type: 'http', url, headers });
const untyped = (url: string, headers: Headers): Settings => ({ url, headers });
const json = { format: 'json', section: 'mcpServers' } as const;

export const CLIENTS: readonly Client[] = [
  {
    ...json,
    id: 'claude-desktop',
    title: 'Claude Desktop',
    userFiles: ['APP/Claude/claude_desktop_config.json'],
    projectFiles: [],
  },
  {
    ...json,
    id: 'claude-code',
    title: 'Claude Code',
    userFiles: ['~/.claude.json'],
    projectFiles: ['.mcp.json'],
    remote: typedHttp,
    signIn: 'type /mcp and choose the server',
  },
  {
    ...json,
    id: 'cursor',
    title: 'Cursor',
    userFiles: ['~/.cursor/mcp.json'],
    projectFiles: ['.cursor/mcp.json'],
    remote: untyped,
  },
  {
    ...json,
    id: 'vscode',
    title: 'VS Code',
    section: 'servers',
    userFiles: ['APP/Code/User/mcp.json'],
    projectFiles: ['.vscode/mcp.json'],
    remote: typedHttp,
    local: (command, args, env) => ({ type: 'stdio', command, args, env }),
  },
  {
    ...json,
    id: 'windsurf',
    title: 'Windsurf',
    userFiles: ['~/.codeium/windsurf/mcp_config.json'],
    projectFiles: [],
    remote: (serverUrl, headers) => ({ serverUrl, headers }),
  },
  {
    ...json,
    id: 'cline',
    title: 'Cline',
    userFiles: [
      'APP/Code/User/globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json',
      '~/.cline/data/settings/cline_mcp_settings.json',
    ],
    projectFiles: [],
    remote: (url, headers) => ({ type: 'streamableHttp', url, headers }),
  },
  {
    ...json,
    id: 'zed',
    title: 'Zed',
    section: 'context_servers',
    userFiles: ['CONFIG/zed/settings.json', 'APP/Zed/settings.json'],
    projectFiles: ['.zed/settings.json'],
    remote: untyped,
  },
  {
    ...json,
    id: 'gemini-cli',
    title: 'Gemini CLI',
    userFiles: ['~/.gemini/settings.json'],
    projectFiles: ['.gemini/settings.json'],
    remote: typedHttp,
    signIn: 'type /mcp auth NAME',
  },
  {
    id: 'codex',
    title: 'Codex',
    format: 'toml',
    section: 'mcp_servers',
    userFiles: ['~/.codex/config.toml'],
    projectFiles: ['.codex/config.toml'],
    remote: (url, headers) => ({ url, http_headers: headers }),
    signIn: 'run: codex mcp login NAME',
  },
  {
    ...json,
    id: 'opencode',
    title: 'opencode',
    section: 'mcp',
    userFiles: ['~/.config/opencode/opencode.json', '~/.config/opencode/opencode.jsonc'],
    projectFiles: ['opencode.json', 'opencode.jsonc'],
    remote: (url, headers) => ({ type: 'remote', url, headers }),
    local: (command, args, environment) => ({ type: 'local', command: [command, ...args], environment }),
    signIn: 'run: opencode mcp auth NAME',
  },
];

/** Takes "VS Code" for `vscode`, and `gemini` for `gemini-cli`. */
export function clientNamed(name: string): Client {
  const plain = (text: string): string =>
    text
      .toLowerCase()
      .replaceAll(/[\s_-]/g, '')
      .replace(/cli$/, '');
  const client = CLIENTS.find(({ id }) => plain(id) === plain(name));
  if (client) return client;
  const ids = CLIENTS.map(({ id }) => id);
  const suggestion = nearest(name, ids);
  throw new InputError(
    `${quoted(name)} is not a client that Gatehouse knows. ${suggestion ? `Did you mean "${suggestion}"? ` : ''}The clients are ${ids.join(', ')}.`,
  );
}
