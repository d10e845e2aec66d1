import { quoted } from '../../text/printable.js';
import { isSettings, type Settings } from '../settings.js';
import { splitCommand, splitWords } from './command-line.js';
import { Unimportable } from './draft.js';

export type Texts = Readonly<Record<string, string>>;

/** A process to start. Its texts still hold the client's variables. */
export interface LocalEntry {
  readonly words: readonly string[];
  readonly env: Texts;
  readonly envFiles: readonly string[];
  readonly cwd?: string;
}

export interface RemoteEntry {
  readonly url: string;
  readonly headers: Texts;
}

export const ADDRESS_KEYS = ['url', 'httpUrl', 'serverUrl', 'serverURL', 'baseUrl'] as const;

const LOCAL_TYPE = /^(stdio|local|command|process)$/;
const REMOTE_TYPE = /^(remote|url|sse|https?(sse|stream(able|ing)?)?|stream(able|ing)?(http)?)$/;

/** Settings that have their counterpart elsewhere in Gatehouse, with what to tell their user. */
const LEFT_BEHIND: readonly [keys: readonly string[], advice: string][] = [
  [
    ['includeTools', 'excludeTools', 'enabled_tools', 'disabled_tools', 'disabledTools'],
    'all its tools are offered until a toolset or a policy rule narrows them',
  ],
  [['autoApprove', 'alwaysAllow', 'trust'], "the gateway's policy decides which calls need a confirmation"],
  [['oauth', 'auth'], 'the gateway signs in to the server by itself, if the server asks for that'],
  [['headersHelper'], 'the gateway runs no program to make headers'],
];

/** One entry, in any client's spelling. */
export function readEntry(value: unknown, notes: string[]): LocalEntry | RemoteEntry {
  if (!isSettings(value)) throw new Unimportable('It is not an object with a "command" or a "url".');
  const entry = isSettings(value.transport) ? { ...value, transport: undefined, ...value.transport } : value;
  if (isTrue(entry.disabled) || entry.enabled === false || entry.enabled === 'false')
    throw new Unimportable('It is disabled in the client.');
  for (const [keys, advice] of LEFT_BEHIND) {
    const given = keys.filter((key) => (Array.isArray(entry[key]) ? entry[key].length > 0 : entry[key]));
    if (given.length > 0) notes.push(`Left out ${given.map(quoted).join(' and ')}: ${advice}.`);
  }

  const url = ADDRESS_KEYS.map((key) => entry[key]).find(Boolean);
  const side = sideOf(entry);
  if (entry.command && (!url || side !== 'remote')) return readLocal(entry);
  if (typeof url === 'string') return readRemote(url.trim(), entry);
  if (entry.source === 'extension' || 'settings' in entry)
    throw new Unimportable('It belongs to a Zed extension, which keeps its command to itself.');
  throw new Unimportable('It has neither a "command" nor a "url".');
}

/** The gateway finds out which HTTP transport a server speaks, so the type only settles an entry that has both keys. */
function sideOf({ type, transport, transportType }: Settings): 'local' | 'remote' | undefined {
  const written = type ?? transport ?? transportType;
  if (typeof written !== 'string' || written === '') return undefined;
  const plain = written.toLowerCase().replaceAll(/[^a-z]/g, '');
  if (LOCAL_TYPE.test(plain)) return 'local';
  if (REMOTE_TYPE.test(plain)) return 'remote';
  throw new Unimportable(`Its transport is ${quoted(written)}, and Gatehouse speaks stdio, HTTP and SSE.`);
}

function readLocal(outer: Settings): LocalEntry {
  // Zed's older files nest the command.
  const entry = isSettings(outer.command)
    ? { ...outer, ...outer.command, command: outer.command.path }
    : outer;
  const { command, args, cwd, envFile, env_vars: passedOn }: Settings = entry;
  const [program = '', ...leading] = Array.isArray(command) ? listOf(command, 'command') : [command];
  if (typeof program !== 'string' || program.trim() === '')
    throw new Unimportable('Its "command" is not text.');
  const rest = typeof args === 'string' ? splitWords(args) : listOf(args, 'args');
  const inherited = (Array.isArray(passedOn) ? passedOn : []).filter((name) => typeof name === 'string');
  return {
    words: [...splitCommand(program), ...(leading as string[]), ...rest],
    env: {
      ...Object.fromEntries(inherited.map((name) => [name, `\${${name}}`])),
      ...textsOf(outer, 'env'),
      ...textsOf(entry, 'env'),
      ...textsOf(entry, 'environment'),
    },
    envFiles: typeof envFile === 'string' ? [envFile] : [],
    ...(typeof cwd === 'string' && cwd !== '' && { cwd }),
  };
}

function readRemote(url: string, entry: Settings): RemoteEntry {
  const { bearer_token: token, bearer_token_env_var: tokenVariable } = entry;
  const fromVariables = Object.entries(textsOf(entry, 'env_http_headers'));
  return {
    url,
    headers: {
      ...textsOf(entry, 'headers'),
      ...textsOf(entry, 'http_headers'),
      ...Object.fromEntries(fromVariables.map(([header, name]) => [header, `\${${name}}`])),
      ...(typeof token === 'string' && { Authorization: `Bearer ${token}` }),
      ...(typeof tokenVariable === 'string' && { Authorization: `Bearer \${${tokenVariable}}` }),
    },
  };
}

function listOf(value: unknown, key: string): string[] {
  if (value === undefined || value === null) return [];
  if (!Array.isArray(value)) throw new Unimportable(`Its "${key}" is not a list.`);
  return value.map((item) => textOf(item, `An item of its "${key}"`));
}

/** A null value unsets a variable, and a sandbox inherits none anyway. */
function textsOf(entry: Settings, key: string): Texts {
  const values = entry[key] ?? {};
  if (Array.isArray(values) && values.length === 0) return {};
  if (!isSettings(values)) throw new Unimportable(`Its "${key}" is not a mapping of names to values.`);
  return Object.fromEntries(
    Object.entries(values)
      .filter(([, value]) => value !== null)
      .map(([name, value]) => [name, textOf(value, `The value of ${quoted(name)}`)]),
  );
}

function textOf(value: unknown, what: string): string {
  if (['string', 'number', 'bigint', 'boolean'].includes(typeof value)) return String(value);
  throw new Unimportable(`${what} is not text, a number or true/false.`);
}

function isTrue(value: unknown): boolean {
  return value === true || value === 'true';
}
