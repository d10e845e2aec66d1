import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { codeOf, messageOf, OperatorError } from '../model/errors.js';
import { plainText } from '../text/read-text-file.js';

/** npm's settings for reaching registries, under the names that npm-registry-fetch reads. Holds secrets. */
export interface NpmConfig {
  readonly registry: string;
  readonly ca?: string[];
  readonly strictSSL: boolean;
  readonly proxy?: string;
  readonly noProxy?: string;
  readonly [scopedRegistry: `@${string}:registry`]: string;
  readonly [credential: `//${string}`]: string;
}

type Settings = Map<string, string[]>;

/** npm's own default, read without loading the rest of its client. */
export const PUBLIC_REGISTRY: string = (
  createRequire(import.meta.url)('npm-registry-fetch/lib/default-opts.js') as { registry: string }
).registry;

const PER_REGISTRY_KEY = /^(@[^:]+:registry|\/\/.+:(_authToken|_auth|username|_password|certfile|keyfile))$/;

/** Reads what npm itself would outside a project: variables over the user's file over the global file. */
export async function readNpmConfig(hostEnv: NodeJS.ProcessEnv): Promise<NpmConfig> {
  const home = hostEnv.HOME ?? homedir();
  const expandHome = (path: string): string => path.replace(/^~(?=\/)/, () => home);
  const variables = settingsInVariables(hostEnv);
  const userFile = variables.get('userconfig')?.[0] ?? join(home, '.npmrc');
  const user = await settingsInFile(expandHome(userFile), hostEnv);
  const own = new Map([...user, ...variables]);
  const prefix = own.get('prefix')?.[0] ?? hostEnv.PREFIX ?? dirname(dirname(process.execPath));
  const globalFile = own.get('globalconfig')?.[0] ?? join(prefix, 'etc', 'npmrc');
  const settings = new Map([...(await settingsInFile(expandHome(globalFile), hostEnv)), ...own]);

  const values = (key: string): string[] =>
    (settings.get(key) ?? []).filter((text) => text !== '' && text !== 'null');
  const [caFile] = values('cafile');
  const ca = caFile === undefined ? values('ca') : [await readCaFile(expandHome(caFile))];
  const proxy = [...values('https-proxy'), ...values('proxy')].find((text) => text !== 'false');
  const noProxy = values('noproxy').join(',');
  const perRegistry = [...settings.keys()]
    .filter((key) => PER_REGISTRY_KEY.test(key))
    .flatMap((key) => values(key).map((value) => [key, value]));

  return {
    ...Object.fromEntries(perRegistry),
    registry: values('registry')[0] ?? PUBLIC_REGISTRY,
    strictSSL: values('strict-ssl')[0] !== 'false',
    ...(ca.length > 0 && { ca }),
    ...(proxy !== undefined && { proxy }),
    ...(noProxy !== '' && { noProxy }),
  };
}

function settingsInVariables(hostEnv: NodeJS.ProcessEnv): Settings {
  const settings: Settings = new Map();
  for (const [name, value] of Object.entries(hostEnv)) {
    const key = /^npm_config_(.+)$/i.exec(name)?.[1];
    if (key === undefined || !value) continue;
    // A credential's key holds a URL, so npm leaves its spelling alone.
    settings.set(key.startsWith('//') ? key : key.replace(/(?!^)_/g, '-').toLowerCase(), [value]);
  }
  return settings;
}

async function settingsInFile(path: string, hostEnv: NodeJS.ProcessEnv): Promise<Settings> {
  const text = await readFile(path).then(plainText, (error: unknown) => {
    // npm, too, goes on without a file that it cannot see.
    if (['ENOENT', 'ENOTDIR', 'EACCES'].includes(codeOf(error) ?? '')) return '';
    throw new OperatorError(`Cannot read npm's configuration in ${path}: ${messageOf(error)}`);
  });
  const settings: Settings = new Map();
  for (const line of text.split(/[\r\n]+/)) {
    const [, name, rawValue] = /^([^;#=][^=]*)=(.*)$/.exec(line.trim()) ?? [];
    if (name === undefined || rawValue === undefined) continue;
    const key = expandVariables(unquote(name.trim()), hostEnv);
    const value = expandVariables(unquote(rawValue.trim()), hostEnv);
    const list = key.endsWith('[]') ? key.slice(0, -2) : undefined;
    if (list === undefined) settings.set(key, [value]);
    else settings.set(list, [...(settings.get(list) ?? []), value]);
  }
  return settings;
}

function unquote(text: string): string {
  if (/^'.*'$/.test(text)) return text.slice(1, -1);
  if (/^".*"$/.test(text))
    return text.slice(1, -1).replace(/\\(.)/g, (_, next: string) => (next === 'n' ? '\n' : next));
  return text
    .replace(/(?<!\\)[;#].*$/, '')
    .replace(/\\([;#\\])/g, '$1')
    .trim();
}

/** `${NAME}` stays as written when unset, and `${NAME?}` becomes empty. */
function expandVariables(text: string, hostEnv: NodeJS.ProcessEnv): string {
  return text.replace(
    /\$\{([^${}?]+)(\?)?\}/g,
    (written, name: string, optional?: string) => hostEnv[name] ?? (optional ? '' : written),
  );
}

function readCaFile(path: string): Promise<string> {
  return readFile(path).then(plainText, (error: unknown) => {
    throw new OperatorError(`Cannot read the certificates named by npm's "cafile": ${messageOf(error)}`);
  });
}
