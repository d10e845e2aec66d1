import { CLIENTS } from '../clients.js';
import { isSettings, type Settings } from '../settings.js';
import { ADDRESS_KEYS } from './client-entry.js';

export interface ListedEntry {
  readonly name: string;
  readonly value: unknown;
  /** Set where the file itself names the entry's project. */
  readonly folder?: string;
  /** Set where a list beside the entries turns it off. */
  readonly disabled?: boolean;
}

const SECTIONS = [...new Set(CLIENTS.map(({ section }) => section)), 'mcp.servers'];
/** Gemini CLI keeps these under `mcp`, where opencode keeps servers and VS Code once kept `servers`. */
const NOT_SERVERS = new Set(['allowed', 'excluded', 'serverCommand', 'inputs', 'servers', 'discovery']);

/** Every server entry in a client's settings. The keys tell the clients apart, so the file's name does not matter. */
export function listedEntries(settings: Settings): ListedEntry[] {
  const mcp = isSettings(settings.mcp) ? settings.mcp : {};
  const projects = Object.entries(isSettings(settings.projects) ? settings.projects : {});
  const listed = [
    ...SECTIONS.flatMap((section) => entriesIn(settings[section], mcp.excluded)).filter(
      ({ name, value }) => !(NOT_SERVERS.has(name) && mcp[name] === value && !looksLikeEntry(value)),
    ),
    ...entriesIn(mcp.servers),
    ...projects.flatMap(([folder, project]) =>
      isSettings(project)
        ? entriesIn(project.mcpServers, project.disabledMcpServers).map((entry) => ({ ...entry, folder }))
        : [],
    ),
  ];
  if (listed.length > 0 || SECTIONS.some((section) => section in settings)) return listed;
  if (looksLikeEntry(settings)) return entriesIn([settings]);
  // A Claude Code plugin's file has no section.
  const bare = entriesIn(settings).filter(({ name }) => !name.startsWith('$'));
  return bare.some(({ value }) => looksLikeEntry(value)) ? bare : [];
}

/** The answers that VS Code offers for its `${input:ID}` variables. */
export function inputDefaults(settings: Settings): Record<string, string> {
  const inputs = settings.inputs ?? (isSettings(settings.mcp) ? settings.mcp.inputs : undefined);
  return Object.fromEntries(
    (Array.isArray(inputs) ? inputs : [])
      .filter(isSettings)
      .flatMap(({ id, default: answer }) =>
        typeof id === 'string' && typeof answer === 'string' && answer !== '' ? [[id, answer]] : [],
      ),
  );
}

function entriesIn(section: unknown, turnedOff?: unknown): ListedEntry[] {
  const named = Array.isArray(section)
    ? section.map((value): [string, unknown] => [
        isSettings(value) && typeof value.name === 'string' ? value.name : 'server',
        value,
      ])
    : Object.entries(isSettings(section) ? section : {});
  return named.map(([name, value]) => ({
    name,
    value,
    disabled: Array.isArray(turnedOff) && turnedOff.includes(name),
  }));
}

function looksLikeEntry(value: unknown): boolean {
  return (
    isSettings(value) &&
    ['command', ...ADDRESS_KEYS].some((key) => typeof value[key] === 'string' || Array.isArray(value[key]))
  );
}
