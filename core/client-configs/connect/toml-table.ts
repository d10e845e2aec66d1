import { isSettings, type Settings } from '../settings.js';

/** An entry as the lines of one table. What is nested stays inline, so that the entry is one block. */
export function tomlTable(path: readonly string[], entry: Settings): string[] {
  return [`[${path.map(tomlKey).join('.')}]`, ...pairsOf(entry)];
}

export function tomlKey(key: string): string {
  return /^[\w-]+$/.test(key) ? key : JSON.stringify(key);
}

/** JSON's way of writing a string is also TOML's. */
export function tomlValue(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(tomlValue).join(', ')}]`;
  return isSettings(value) ? `{ ${pairsOf(value).join(', ')} }` : JSON.stringify(value);
}

function pairsOf(settings: Settings): string[] {
  return Object.entries(settings)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `${tomlKey(key)} = ${tomlValue(value)}`);
}
