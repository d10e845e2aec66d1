import type { ProposalRequest, ProposedEntry, ServerProposal } from '../../../core/model/catalog.js';
import { InputError } from '../../../core/model/errors.js';
import type {
  Argument,
  Input,
  NamedInput,
  Package,
  Remote,
  ServerJson,
} from '../../../core/model/server-json.js';
import { serverNameSchema, serverSpecSchema, type Source } from '../../../core/model/server.js';
import { quoted } from '../../../core/text/printable.js';
import { declaredEgress } from './egress.js';
import { Form } from './form.js';
import { type Launch, launchesOf } from './options.js';

/** What publishers repeat of the runner's own command line. */
const RUNNER_WORDS = new Set([
  'run',
  'npx',
  'uvx',
  'docker',
  '-y',
  '--yes',
  '-i',
  '--interactive',
  '--rm',
  '--init',
]);
const ENV_OPTIONS = new Set(['-e', '--env']);

type Request = Pick<ProposalRequest, 'name' | 'option' | 'values' | 'secrets'>;

export interface Built extends Omit<ServerProposal, 'scores' | 'serverJson'> {
  readonly launch: Launch;
  readonly source: Source;
}

/** Turns a server.json into a server's entry. Nothing in it is run, and no runner option is passed on. */
export function buildLaunch(server: ServerJson, request: Request): Built {
  const name = request.name ?? suggestedName(server.name);
  const launches = launchesOf(server);
  // A dry run finds the options that only their inputs rule out.
  const options = launches.map((launch) => ({
    label: launch.label,
    unsupported:
      launch.unsupported ??
      problemOf(() => entryOf(server, launch, new Form(name, { values: {}, secrets: [] }))),
  }));
  const option = request.option ?? options.findIndex(({ unsupported }) => unsupported === null);
  const launch = launches[option];
  if (!launch?.source || options[option]?.unsupported !== null) {
    const reasons = options.map(
      ({ label, unsupported }, index) => `\n${index}. ${label}: ${unsupported ?? 'This one can be run.'}`,
    );
    const what =
      request.option === undefined
        ? 'nothing that Gatehouse can run'
        : `no option ${option} that Gatehouse can run`;
    throw new InputError(
      `${quoted(server.name)} has ${options.length === 0 ? 'no package and no remote' : what}.${reasons.join('')}`,
    );
  }
  const form = new Form(name, request);
  const entry = entryOf(server, launch, form);
  return { name, options, option, entry, ...form.close(), notes: form.notes, launch, source: launch.source };
}

function problemOf(attempt: () => unknown): string | null {
  try {
    attempt();
    return null;
  } catch (error) {
    if (error instanceof InputError) return error.message;
    throw error;
  }
}

/** The last telling part of a name such as `io.github.acme/weather-mcp-server`. */
function suggestedName(fullName: string): string {
  const candidates = fullName
    .toLowerCase()
    .split(/\/|\.(?=.*\/)/)
    .reverse()
    .map((part) => part.split(/[^a-z0-9]+/).filter((word) => !['', 'mcp', 'server'].includes(word)))
    .map((words) =>
      words
        .join('-')
        .replace(/^[\d-]+/, '')
        .slice(0, 24)
        .replace(/-$/, ''),
    );
  return candidates.find((name) => serverNameSchema.safeParse(name).success) ?? 'server';
}

function entryOf(server: ServerJson, { from, source }: Launch, form: Form): ProposedEntry {
  const entry =
    'url' in from
      ? remoteEntry(from, form)
      : { ...(source && { [source.kind]: source.reference }), ...packageEntry(server, from, form) };
  const given = Object.fromEntries(
    Object.entries(entry).filter(([, value]) => value !== undefined && Object.keys(value).length > 0),
  );
  if (!form.hasInlineSecrets) return given;
  const where =
    'url' in from
      ? 'its URL, which proxies and logs may keep'
      : "an argument, which this computer's process list shows";
  form.notes.push(`It takes a secret in ${where}.`);
  return { ...given, inlineSecrets: true };
}

function remoteEntry({ url, variables = {}, headers }: Remote, form: Form): ProposedEntry {
  const inputs = placeholdersIn(url).map((name) => [name, { ...variables[name], isRequired: true }] as const);
  refuseSecrets(/^\w+:\/\/[^/?#]*/.exec(url)?.[0] ?? '', variables);
  const filled = form.fillInline('url', { value: url, variables: Object.fromEntries(inputs) });
  return { url: filled ?? url, reach: 'public', headers: tableOf('headers', headers, form) };
}

function placeholdersIn(template: string): string[] {
  return [...template.matchAll(/\{([\w.-]+)\}/g)].map(([, name = '']) => name);
}

/** A secret never chooses where a request goes. */
function refuseSecrets(address: string, variables: Readonly<Record<string, Input>>): void {
  const secret = placeholdersIn(address).find((name) => variables[name]?.isSecret);
  if (secret !== undefined)
    throw new InputError(`It takes the secret ${quoted(secret)} in its address, where Gatehouse puts none.`);
}

function packageEntry(server: ServerJson, pkg: Package, form: Form): ProposedEntry {
  const isRunners = ({ name, value }: Argument): boolean =>
    [name, value].every(
      (word) => word === undefined || RUNNER_WORDS.has(word) || word.startsWith(pkg.identifier),
    );
  const variables = [...pkg.environmentVariables];
  for (const [index, argument] of pkg.runtimeArguments.entries()) {
    const { name, value } = argument;
    const isVariable = ENV_OPTIONS.has(name ?? pkg.runtimeArguments[index - 1]?.value ?? '');
    const [, variable, template] = (isVariable && /^(\w+)(?:=(.*))?$/s.exec(value ?? '')) || [];
    if (variable !== undefined) {
      if (!variables.some((known) => known.name === variable))
        variables.push({ ...argument, name: variable, value: template });
    } else if (!isRunners(argument) && !ENV_OPTIONS.has(value ?? ''))
      form.notes.push(
        `Its runner option ${quoted([name, value].filter(Boolean).join(' '))} was left out: the sandbox decides those, and mounts are yours to add.`,
      );
  }
  const { egress, notes } = declaredEgress(server);
  form.notes.push(...notes);
  const repeatsPackage = ({ name, value }: Argument): boolean =>
    ['-y', pkg.identifier].includes(name ?? value ?? '');
  // Only a leading `-y NAME` is the runner's. Further on, the same words may be meant for the server.
  const own = pkg.packageArguments.findIndex((argument) => !repeatsPackage(argument));
  return {
    http: pkg.transport.type === 'stdio' ? undefined : httpOf(pkg, form),
    args:
      own < 0
        ? []
        : pkg.packageArguments.slice(own).flatMap((argument, index) => wordsOf(argument, index, form)),
    env: tableOf('env', variables, form),
    headers: tableOf('headers', pkg.transport.headers ?? [], form),
    egress,
  };
}

function wordsOf(argument: Argument, index: number, form: Form): string[] {
  const { type, name = '', valueHint, format } = argument;
  const value = form.fillInline(name.replace(/^-+/, '') || (valueHint ?? `argument-${index + 1}`), argument);
  if (value === undefined) return [];
  if (type === 'positional') return [value];
  // The name is the publisher's text too, and may no more refer to a stored secret than a value may.
  const flag = form.fill(name, { value: name.startsWith('-') ? name : `--${name}` }) ?? '';
  if (format === 'boolean') return value === 'false' ? [] : [flag];
  return value === '' ? [flag] : [flag, value];
}

function tableOf(
  field: 'env' | 'headers',
  inputs: readonly NamedInput[],
  form: Form,
): Record<string, string> {
  const pairs = inputs.flatMap((input): [string, string][] => {
    if (!serverSpecSchema.shape[field].safeParse({ [input.name]: '' }).success) {
      form.notes.push(
        `${quoted(input.name)} is no valid name for a ${field === 'env' ? 'variable' : 'header'}, and was left out.`,
      );
      return [];
    }
    // In a header, a placeholder that nothing declares stands for a credential.
    const hidesSecret = field === 'headers' && !input.variables && /\{[\w.-]+\}/.test(input.value ?? '');
    const value = form.fill(input.name, hidesSecret ? { ...input, isSecret: true } : input);
    return value === undefined ? [] : [[input.name, value]];
  });
  return Object.fromEntries(pairs);
}

/** An image's URL may draw on its arguments and variables, as in `http://localhost:{port}/mcp`. */
function httpOf(
  { transport, packageArguments, environmentVariables }: Package,
  form: Form,
): ProposedEntry['http'] {
  const named = [
    ...packageArguments.flatMap((input) =>
      [input.name?.replace(/^-+/, ''), input.valueHint].map((id) => [id ?? '', input] as const),
    ),
    ...environmentVariables.map((input) => [input.name, input] as const),
  ].filter(([id]) => transport.url?.includes(`{${id}}`));
  const [value, variables] = [transport.url ?? '', Object.fromEntries(named)];
  refuseSecrets(value, variables);
  const url = form.fill('url', { value, variables, isRequired: true });
  if (url === undefined) return undefined;
  if (!URL.canParse(url)) throw new InputError(`It speaks HTTP at ${quoted(url)}, which names no port.`);
  const { port, pathname } = new URL(url);
  return { port: Number(port || 80), path: pathname };
}
