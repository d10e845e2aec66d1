import parseSemver from 'semver/functions/parse.js';
import type { Input, Package, Remote } from '../../../core/model/server-json.js';
import { bareUrl } from '../../../core/server-json/bare-url.js';
import { imageOf } from '../../../core/server-json/image.js';
import { NEWEST_SCHEMA_DATE, schemaUrl } from '../../../core/server-json/schema-dates.js';
import { quoted } from '../../../core/text/printable.js';
import { fail, failOn, pass, type Rule } from '../rule.js';

const IDENTIFIERS: ReadonlyMap<string, RegExp> = new Map([
  ['npm', /^(@[\w~-][\w.~-]*\/)?[\w~-][\w.~-]*$/],
  ['pypi', /^[a-z\d][\w.-]*$/i],
  ['nuget', /^\w[\w.-]*$/],
  ['oci', /^([\w.-]+(:\d+)?\/)?[a-z\d][a-z\d._/-]*(:\w[\w.-]{0,127})?(@sha256:[a-f\d]{64})?$/],
  ['mcpb', /^https:\/\/\S+$/],
]);

const schema: Rule = {
  id: 'schema',
  title: 'The file follows its schema',
  severity: 'required',
  fix: 'Correct the file to match the schema that it names.',
  check: ({ entry: { forgiven, schemaDate } }) =>
    failOn(
      forgiven.map(({ path, problem }) => `${quoted(path)} ${problem}.`),
      `Schema ${schemaDate ?? NEWEST_SCHEMA_DATE}.`,
    ),
};

const schemaNamed: Rule = {
  id: 'schema-named',
  title: 'It names a published schema',
  severity: 'expected',
  fix: `Set "$schema" to "${schemaUrl(NEWEST_SCHEMA_DATE)}".`,
  check: ({ entry }) =>
    entry.schemaDate ? pass() : fail(`It names no published schema, so ${NEWEST_SCHEMA_DATE} was assumed.`),
};

const semanticVersion: Rule = {
  id: 'semantic-version',
  title: 'Its version is semantic',
  severity: 'required',
  fix: 'Write the version as MAJOR.MINOR.PATCH.',
  check: ({ entry: { server } }) =>
    parseSemver(server.version)
      ? pass()
      : fail(`The version ${quoted(server.version)} is not a semantic version.`),
};

const serverType: Rule = {
  id: 'server-type',
  title: 'It has a package or a remote',
  severity: 'required',
  fix: 'Say how to run or reach the server, in "packages" or "remotes".',
  check: ({ entry: { server } }) =>
    failOn([
      server.packages.length + server.remotes.length === 0 && 'It has neither a package nor a remote.',
    ]),
};

const packageConfig: Rule = {
  id: 'package-config',
  title: 'Its packages are well formed',
  severity: 'required',
  fix: 'Write each identifier as its registry does, and define every placeholder.',
  check: ({ entry: { server } }) =>
    server.packages.length > 0 ? failOn(server.packages.flatMap(packageProblems)) : undefined,
};

const remoteConfig: Rule = {
  id: 'remote-config',
  title: 'Its remotes are well formed',
  severity: 'required',
  fix: 'Give a whole URL, and define each of its placeholders in "variables".',
  check: ({ entry: { server } }) =>
    server.remotes.length > 0 ? failOn(server.remotes.flatMap(remoteProblems)) : undefined,
};

const notWithdrawn: Rule = {
  id: 'not-withdrawn',
  title: 'The file does not withdraw the server',
  severity: 'expected',
  fix: 'Use the server that replaces it.',
  check: ({ entry: { server, extension } }) => {
    const status = server.status ?? extension?.fields.status;
    if (typeof status !== 'string') return undefined;
    return failOn([/^(deprecated|deleted)$/i.test(status) && `Its own status is ${quoted(status)}.`]);
  },
};

function packageProblems(pkg: Package): (string | false)[] {
  const { registryType, identifier, transport } = pkg;
  const written = registryType === 'oci' && /[:@]/.test(identifier) ? imageOf(pkg).reference : identifier;
  const inputs = [...pkg.runtimeArguments, ...pkg.packageArguments, ...pkg.environmentVariables];
  const defined = inputs.flatMap((input) => [
    input.name,
    input.name?.replace(/^-+/, ''),
    'valueHint' in input ? input.valueHint : undefined,
    ...variablesOf(input),
  ]);
  return [
    IDENTIFIERS.get(registryType)?.test(written) === false &&
      `${quoted(bareUrl(identifier))} is not a valid ${registryType} identifier.`,
    ...undefinedPlaceholders(transport.url ?? '', defined),
  ];
}

function remoteProblems(remote: Remote): (string | false)[] {
  const filled = remote.url.replace(/^\{\w+\}/, 'https://host').replaceAll(/\{[^{}]*\}/g, '1');
  return [
    !(URL.canParse(filled) && /^https?:\/\//i.test(filled)) &&
      `${quoted(bareUrl(remote.url))} is not a web address.`,
    ...undefinedPlaceholders(remote.url, variablesOf(remote)),
  ];
}

function variablesOf({ variables = {} }: Pick<Input, 'variables'>): string[] {
  return Object.keys(variables);
}

function undefinedPlaceholders(url: string, names: readonly (string | undefined)[]): string[] {
  const defined = new Set(names);
  return [...url.matchAll(/\{([^{}]+)\}/g)]
    .filter(([, name]) => !defined.has(name))
    .map(([placeholder]) => `Nothing defines ${quoted(placeholder)} in ${quoted(bareUrl(url))}.`);
}

export const SPEC_RULES: readonly Rule[] = [
  schema,
  schemaNamed,
  semanticVersion,
  serverType,
  packageConfig,
  remoteConfig,
  notWithdrawn,
];
