import semver from 'semver';
import { InputError } from '../../core/model/errors.js';
import type { ServerJson } from '../../core/model/server-json.js';
import { type Fields, isFields } from '../../core/model/unchecked.js';
import { readServerJson } from '../../core/server-json/read.js';
import { NEWEST_SCHEMA_DATE, schemaUrl } from '../../core/server-json/schema-dates.js';
import { PUBLISHER_PROVIDED } from '../../core/server-json/toolhive.js';
import { shorten } from '../../core/text/printable.js';
import { fieldsOf, latestOf, listOf, tagsOf, textOf } from '../facts/fields.js';
import { githubPathOf } from '../facts/github.js';
import { countOf, type ReadRow } from './claim.js';

/** `{{server.setting|filter}}`, `${VARIABLE}` or `$VARIABLE`. */
const TEMPLATE = /\{\{\s*([\w.-]+)[^{}]*\}\}|\$\{(\w+)\}|\$(\w+)/g;
const MAX_DESCRIPTION_LENGTH = 100;

/** Rewrites an entry of Docker's catalog as a server.json, so that one launch builder and one review serve both. */
export function readDockerRow(row: unknown, source: string): ReadRow {
  const { id, entry } = fieldsOf(row);
  if (typeof id !== 'string' || !isFields(entry)) throw new InputError('It is not an object with an id.');
  const metadata = fieldsOf(entry.metadata);
  const image = textOf(entry.image);
  const url = textOf(fieldsOf(entry.remote).url) ?? textOf(entry.sseEndpoint);
  const tools = listOf(entry.tools).flatMap((tool) => textOf(tool, 'name') ?? []);
  const repository = repositoryOf(entry);
  const hosts = entry.disableNetwork === true ? [] : tagsOf(entry.allowHosts);
  const declared = { tools, permissions: { network: { outbound: outboundOf(hosts) } } };
  const { server } = readServerJson({
    $schema: schemaUrl(NEWEST_SCHEMA_DATE),
    name: dockerNameOf(id),
    title: entry.title,
    description: entry.description,
    // Its entries have no versions, but an image's digest changes with each build.
    version: /@sha256:(\w{12})/.exec(image ?? '')?.[1] ?? /:([\w.-]+)$/.exec(image ?? '')?.[1],
    repository,
    packages: image === null ? [] : [packageOf(image, entry)],
    remotes: url === null ? [] : [remoteOf(url, entry)],
    _meta: {
      [PUBLISHER_PROVIDED]: { 'com.docker': { [image ?? url ?? id]: image === null ? { tools } : declared } },
    },
  });
  // Docker builds the images under `mcp/` from the repository itself. Any other is its submitter's word.
  const [owner] =
    githubPathOf(repository?.url ?? '')
      ?.toLowerCase()
      .split('/') ?? [];
  const isOwnBuild = ['mcp/', `ghcr.io/${owner}/`].some((prefix) => image?.toLowerCase().startsWith(prefix));
  return {
    claim: {
      server,
      kind: entry.type === 'poci' ? 'other' : 'server',
      isRepositoryVouched: source === 'docker-catalog' && repository !== undefined && isOwnBuild,
      tools,
      tags: [...tagsOf(metadata.tags), ...tagsOf(metadata.category)],
      owner: textOf(metadata.owner) ?? undefined,
      license: textOf(metadata.license) ?? undefined,
      stars: countOf(metadata.githubStars),
    },
    status: 'active',
    isLatest: true,
    publishedAt: latestOf([entry.dateAdded]) ?? null,
  };
}

export function dockerNameOf(id: string): string {
  return `com.docker.mcp/${id}`;
}

/** Docker has neither limit nor version, and a review must not blame a publisher for our rewriting. */
export function fitForReview(server: ServerJson): ServerJson {
  const version =
    semver.valid(server.version) ??
    `0.0.0${server.version && `+${server.version.replace(/[^a-z\d]/gi, '-')}`}`;
  return { ...server, version, description: shorten(server.description, MAX_DESCRIPTION_LENGTH) };
}

/** The format lists hosts and ports apart, which says the same only where they share one port. */
function outboundOf(hosts: readonly string[]): object {
  const [port, ...others] = new Set(hosts.map((host) => /:(\d+)$/.exec(host)?.[1]));
  if (port === undefined || others.length > 0) return { allow_host: hosts };
  return { allow_host: hosts.map((host) => host.replace(/:\d+$/, '')), allow_port: [Number(port)] };
}

function repositoryOf(entry: Fields): { url: string; source: string; subfolder?: string } | undefined {
  const tree = textOf(entry.source) ?? '';
  const path = [textOf(entry.upstream) ?? '', tree]
    .filter((url) => URL.canParse(url))
    .map(githubPathOf)
    .find(Boolean);
  if (!path) return undefined;
  return {
    url: `https://github.com/${path}`,
    source: 'github',
    subfolder: /\/tree\/[^/]+\/(.+)$/.exec(tree)?.[1],
  };
}

function packageOf(image: string, entry: Fields): object {
  const secrets = listOf(entry.secrets).map(fieldsOf);
  const option = (name: string) => (value: unknown) => ({ type: 'named', name, ...inputOf(value, entry) });
  return {
    registryType: 'oci',
    identifier: image,
    transport: { type: 'stdio' },
    runtimeArguments: [
      ...listOf(entry.volumes).map(option('--volume')),
      ...tagsOf(entry.user).map(option('--user')),
    ],
    packageArguments: listOf(entry.command).map((value) => ({
      type: 'positional',
      ...inputOf(value, entry),
    })),
    environmentVariables: [
      ...secrets.map((secret) => ({ name: secret.env, ...secretOf(secret) })),
      ...listOf(entry.env)
        .map(fieldsOf)
        .map(({ name, value }) => ({ name, ...inputOf(value, entry) })),
    ],
  };
}

function remoteOf(url: string, entry: Fields): object {
  const { transport_type: transport = 'sse', headers } = fieldsOf(entry.remote);
  const { value, variables } = inputOf(url, entry);
  return {
    type: transport === 'sse' ? 'sse' : 'streamable-http',
    url: value,
    variables,
    headers: Object.entries(fieldsOf(headers)).map(([name, text]) => ({ name, ...inputOf(text, entry) })),
  };
}

function secretOf({ description, required }: Fields): object {
  return { description, isSecret: true, isRequired: required !== false };
}

function inputOf(template: unknown, entry: Fields): { value: unknown; variables?: object } {
  if (typeof template !== 'string') return { value: template };
  const variables = new Map<string, object>();
  const value = template.replace(TEMPLATE, (whole, setting?: string, braced?: string, bare?: string) => {
    const name = setting?.replace(/^[^.]*\./, '') ?? braced ?? bare ?? '';
    const secret = listOf(entry.secrets)
      .map(fieldsOf)
      .find(({ env }) => env === name);
    if (setting === undefined && !secret) return whole;
    variables.set(name, setting === undefined && secret ? secretOf(secret) : settingOf(name, entry));
    return `{${name}}`;
  });
  return { value, variables: variables.size > 0 ? Object.fromEntries(variables) : undefined };
}

/** Settings are described by JSON Schemas. */
function settingOf(name: string, entry: Fields): object {
  const schemas = listOf(entry.config).map(fieldsOf);
  const property = fieldsOf(schemas.map(({ properties }) => fieldsOf(properties)[name]).find(isFields));
  return {
    description: property.description,
    default: property.default,
    choices: property.enum,
    isRequired: schemas.some(({ required }) => listOf(required).includes(name)),
  };
}
