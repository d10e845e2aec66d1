import { resolve } from 'node:path';
import type { Command } from 'commander';
import { InputError } from '../core/model/errors.js';
import { collect } from './admin-api.js';
import { note } from './output.js';

export interface EntryOptions {
  readonly npm?: string;
  readonly pypi?: string;
  readonly image?: string;
  readonly command?: string;
  readonly url?: string;
  readonly bin?: string;
  readonly httpPort?: string;
  readonly installScripts?: boolean;
  readonly instances?: string;
  readonly env?: string[];
  readonly header?: string[];
  readonly mount?: string[];
  readonly egress?: string[];
}

/** For a server that a catalog entry or a server.json describes. */
export interface ListedOptions {
  readonly catalog?: string;
  readonly serverJson?: string;
  readonly option?: number;
  readonly set?: string[];
  readonly offline?: boolean;
  readonly despiteReview?: boolean;
  readonly dryRun?: boolean;
  readonly yes?: boolean;
}

export function addListedOptions(command: Command): Command {
  return command
    .option('--catalog <entry>', "a catalog entry's name or id, with an optional @VERSION")
    .option('--server-json <file>', 'a server.json')
    .option('--option <number>', 'which of its packages and remotes to use', Number)
    .option('--set <name=value>', 'one of the settings that it asks for (repeatable)', collect)
    .option('--offline', 'review its server.json alone; only a missing version is looked up')
    .option('--despite-review', 'add it even if the review rejects it')
    .option('--dry-run', 'show its scores, its review and its entry, and add nothing')
    .option('-y, --yes', 'ask nothing');
}

export function addEntryOptions(command: Command): Command {
  return command
    .option('--npm <package>', 'an npm package, as NAME or NAME@VERSION')
    .option('--pypi <package>', 'a Python package, as NAME or NAME==VERSION')
    .option('--image <reference>', 'a container image')
    .option('--command <program>', 'a program inside the sandbox')
    .option('--url <url>', 'a remote server')
    .option('--bin <program>', "which of a package's programs to run")
    .option('--http-port <port>', 'where an image speaks HTTP inside its container')
    .option('--install-scripts', "run the package's install scripts")
    .option('--instances <sharing>', 'per-user (the default), shared or per-session')
    .option('--env <name=value>', "a variable, such as 'KEY=${secret:my-key}' (repeatable)", collect)
    .option('--header <name:value>', 'a header for a remote server (repeatable)', collect)
    .option('--mount <from:to[:rw]>', 'a folder to show it, read-only without :rw (repeatable)', collect)
    .option('--egress <host>', 'a host that it may reach (repeatable)', collect);
}

/** The programs that clients' settings use to fetch a server, with the option that does their job here. */
const LAUNCHERS: ReadonlyMap<string | undefined, string> = new Map([
  ['npx', '--npm PACKAGE'],
  ['uvx', '--pypi PACKAGE'],
  ['docker', '--image REFERENCE'],
]);

export function checkSource(name: string, { npm, pypi, image, command, url }: EntryOptions): void {
  const instead = LAUNCHERS.get(command);
  if (instead)
    note(`Warning: in a sandbox, ${command} has nothing to fetch from. Use ${instead} in its place.`);
  if ((npm ?? pypi ?? image ?? command ?? url) !== undefined) return;
  throw new InputError(
    'Say where the server comes from, with --npm, --pypi, --image, --command, --url, --catalog or --server-json.\n' +
      `For "npx -y PACKAGE ARGS" that is: gatehouse server add ${name} --npm PACKAGE -- ARGS`,
  );
}

/** The entry as the config file would hold it. The gateway checks it. */
export function entryFrom(
  options: EntryOptions,
  args: readonly string[],
): Record<'env' | 'headers', Record<string, string>> & Record<string, unknown> {
  const { npm, pypi, image, command, url, bin, httpPort, installScripts, instances, egress } = options;
  const asGiven = { npm, pypi, image, command, url, bin, installScripts, instances, egress, args };
  return {
    ...asGiven,
    http: httpPort === undefined ? undefined : { port: Number(httpPort) },
    env: pairsOf(options.env, /^([^=]+)=(.*)$/s, '--env takes NAME=VALUE.'),
    headers: pairsOf(options.header, /^([^:=]+)[:=]\s*(.*)$/s, '--header takes "NAME: VALUE".'),
    mounts: options.mount?.map(mountOf),
  };
}

export function pairsOf(
  texts: readonly string[] | undefined,
  shape: RegExp,
  usage: string,
): Record<string, string> {
  return Object.fromEntries(
    (texts ?? []).map((text) => {
      const [, name, value = ''] = shape.exec(text) ?? [];
      if (name === undefined) throw new InputError(usage);
      return [name, value];
    }),
  );
}

function mountOf(text: string): object {
  const [, from, to, mode] = /^(.+):(\/[^:]*)(?::(ro|rw))?$/.exec(text) ?? [];
  if (from === undefined)
    throw new InputError('--mount takes FROM:TO or FROM:TO:rw, such as ./work:/workspace:rw.');
  return { from: resolve(from), to, write: mode === 'rw' };
}
