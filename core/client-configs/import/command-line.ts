import { split } from 'shlex';
import type { LocalEntry } from './client-entry.js';
import { Unimportable } from './draft.js';

/** A backslash that parts folders, where a POSIX shell would take it for an escape. */
const WINDOWS_PATH = /(?:\b[A-Za-z]:|[.%}]|^\\|\s\\)\\/;
/** A program's full path may hold spaces without quotes, as in `C:\Program Files\nodejs\npx.cmd`. */
const SPACED_PATH =
  /^((?:[A-Za-z]:\\|[/~%$])(?:(?! [-/~"'$%]| \w:|\.exe |[\\/](?:npx|node|uvx?|python3?|docker|env) ).){0,1000}[\\/][^\s\\/]+)(?:\s+(.*))?$/s;
const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;
const OPERATOR = /^(?:&&?|\|\|?|;|\d?[<>].*)$|^[^\s"']*;$|\$\(|`/;
const SILENCED = /^2>(?:\/dev\/null|nul)$/i;

/** The option after which each shell takes a command. */
const SHELLS: readonly [program: RegExp, option: RegExp][] = [
  [/^(cmd|%comspec%)$/, /^\/[ck]$/i],
  [/^(ba|z|da|fi)?sh$/, /^-[a-z]*c$/],
  [/^(powershell|pwsh)$/, /^-c(ommand)?$/i],
];

export function splitWords(line: string): string[] {
  if (WINDOWS_PATH.test(line))
    return (line.match(/(?:[^\s"]|"[^"]*")+/g) ?? []).map((word) => word.replaceAll('"', ''));
  try {
    return split(line);
  } catch {
    throw new Unimportable('Its command line has a quotation mark that is never closed.');
  }
}

/** A `command`, which may be a path with spaces, or hold its arguments too. */
export function splitCommand(command: string): string[] {
  const [, path, rest = ''] = SPACED_PATH.exec(command.trim()) ?? [];
  return path === undefined ? splitWords(command) : [path, ...splitWords(rest)];
}

/** `npx` for `C:\Program Files\nodejs\NPX.cmd`. */
export function programName(word = ''): string {
  return (word.split(/[\\/]/).at(-1) ?? '').toLowerCase().replace(/\.(exe|cmd|bat|ps1)$/, '');
}

/** Takes away the shells, `env` and `wsl` around the program that is the server. */
export function unwrap(entry: LocalEntry): LocalEntry {
  const [first = '', ...rest] = entry.words;
  const [, name, value = ''] = ASSIGNMENT.exec(first) ?? [];
  if (name !== undefined) return unwrap({ ...entry, words: rest, env: { ...entry.env, [name]: value } });

  const program = programName(first);
  if (/^(env|cross-env|exec|call|wsl)$/.test(program))
    return unwrap({ ...entry, words: rest.slice(wrapperOptions(rest)) });
  const option = SHELLS.find(([shell]) => shell.test(program))?.[1];
  const at = option ? rest.findIndex((word) => option.test(word)) : -1;
  if (at === -1) return entry;
  const [script = '', ...more] = rest.slice(at + 1);
  return unwrap(runScript([...splitCommand(script), ...more], entry));
}

function wrapperOptions(words: readonly string[]): number {
  let count = 0;
  while (words[count]?.startsWith('-'))
    count += /^(-d|--distribution|-u|--user)$/.test(words[count] ?? '') ? 2 : 1;
  return count;
}

/** Follows `cd`, `set` and `export` before the last command. Anything more needs the shell itself. */
function runScript(words: readonly string[], entry: LocalEntry): LocalEntry {
  const end = words.indexOf('&&');
  const step = (end === -1 ? words : words.slice(0, end)).filter((word) => !SILENCED.test(word));
  const [verb = '', ...operands] = step;
  const isPlain = !step.some((word) => OPERATOR.test(word));
  if (isPlain && end === -1) return { ...entry, words: step };
  const after = words.slice(end + 1);
  if (isPlain && verb === 'cd') return runScript(after, { ...entry, cwd: operands.at(-1) ?? '~' });
  if (isPlain && /^(set|export)$/i.test(verb) && operands.every((word) => ASSIGNMENT.test(word)))
    return runScript(after, { ...entry, env: unwrap({ ...entry, words: operands }).env });
  throw new Unimportable(
    'It is a shell script of several steps. Add the server that the script starts with "gatehouse server add".',
  );
}
