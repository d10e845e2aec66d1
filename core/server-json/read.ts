import { InputError } from '../model/errors.js';
import type {
  Forgiven,
  Icon,
  Package,
  PackageTransport,
  Remote,
  Repository,
  ServerJson,
  ServerJsonReading,
} from '../model/server-json.js';
import { isFields } from '../model/unchecked.js';
import { quoted } from '../text/printable.js';
import { readArgument, readInput, readNamedInput } from './inputs.js';
import { ADDRESS, Members } from './members.js';
import { dialectOf, NEWEST_SCHEMA_DATE, schemaDateOf } from './schema-dates.js';

const NAME = [matching(/^[a-zA-Z0-9.-]+\/[a-zA-Z0-9._-]+$/), 'of the form namespace/name'] as const;
const WEB_ADDRESS = [matching(/^https?:\/\/\S+$/), 'an http or https URL'] as const;
const SHA256 = [matching(/^[a-f0-9]{64}$/), '64 lower-case hex digits'] as const;
const ICON_SIZE = [matching(/^(\d+x\d+|any)$/), 'a size such as 48x48, or any'] as const;
const ICON_TYPES = ['image/png', 'image/jpeg', 'image/jpg', 'image/svg+xml', 'image/webp'];

/**
 * Reads a parsed server.json of any published schema date. Whatever can be understood is kept, and each departure
 * from the schema is listed. Only a value that is no object, or names no server and has no
 * `fallbackName`, is refused.
 */
export function readServerJson(value: unknown, fallbackName?: string): ServerJsonReading {
  if (!isFields(value)) throw new InputError('This is not a server.json: it is not a JSON object.');
  const schemaDate = schemaDateOf(value.$schema);
  const forgiven: Forgiven[] = [];
  const server = readServer(
    new Members(value, dialectOf(schemaDate ?? NEWEST_SCHEMA_DATE), forgiven),
    fallbackName,
  );
  return { server, schemaDate, forgiven };
}

function readServer(file: Members, fallbackName: string | undefined): ServerJson {
  const name = file.text('name', { required: true, maxLength: 200, shape: NAME }) ?? fallbackName;
  if (name === undefined) throw new InputError('This is not a server.json: it has no name.');
  const repository = file.object('repository');
  return {
    $schema: file.text('$schema', { nonEmpty: true, shape: ADDRESS }),
    name,
    title: file.text('title', { nonEmpty: true, maxLength: 100 }),
    description: file.text('description', { required: true, nonEmpty: true, maxLength: 100 }) ?? '',
    version: file.text('version', { required: true, nonEmpty: true, maxLength: 255 }) ?? '',
    status: file.choice('status', ['active', 'deprecated', 'deleted']),
    websiteUrl: file.text('websiteUrl', { shape: ADDRESS }),
    repository: repository && readRepository(repository),
    icons: file.list('icons', readIcon),
    packages: file.list('packages', readPackage),
    remotes: file.list('remotes', readRemote),
    _meta: file.opaque('_meta'),
  };
}

function readRepository(repository: Members): Repository | undefined {
  const url = repository.text('url', { required: true, nonEmpty: true, shape: ADDRESS });
  if (url === undefined) return undefined;
  return {
    url,
    source: repository.text('source', { required: true }),
    id: repository.text('id'),
    subfolder: repository.text('subfolder'),
  };
}

function readIcon(icon: Members): Icon | undefined {
  const src = icon.text('src', { required: true, maxLength: 255, shape: ADDRESS });
  if (src === undefined) return undefined;
  return {
    src,
    mimeType: icon.choice('mimeType', ICON_TYPES),
    sizes: icon.texts('sizes', { shape: ICON_SIZE }),
    theme: icon.choice('theme', ['light', 'dark']),
  };
}

function readPackage(item: Members): Package | undefined {
  const { closedPackages } = item.dialect;
  const registryType = item.text('registryType', { required: true, nonEmpty: true })?.toLowerCase();
  const identifier = item.text('identifier', { required: true, nonEmpty: true });
  if (registryType === undefined || identifier === undefined) return undefined;
  const version = item.text('version', { required: closedPackages, nonEmpty: true });
  if (version === 'latest') item.forgive('version', 'may not be "latest"');
  const transport = item.object('transport', true);
  const read: Package = {
    registryType,
    registryBaseUrl: item.text('registryBaseUrl', { shape: ADDRESS }),
    identifier,
    version,
    fileSha256: item.text('fileSha256', { shape: SHA256 }),
    runtimeHint: item.text('runtimeHint'),
    transport: transport ? readTransport(transport) : { type: 'stdio' },
    runtimeArguments: item.list('runtimeArguments', readArgument),
    packageArguments: item.list('packageArguments', readArgument),
    environmentVariables: item.list('environmentVariables', readNamedInput),
  };
  for (const key of closedPackages ? item.unread() : [])
    item.forgive('', `has ${quoted(key)}, which this schema does not know`);
  return read;
}

function readTransport(transport: Members): PackageTransport {
  const type = transport.choice('type', ['stdio', 'streamable-http', 'sse'], { required: true });
  if (type === 'stdio') return { type };
  const url = readUrl(transport, type, type !== undefined);
  if (type === undefined && url === undefined) return { type: 'stdio' };
  return { type: type ?? 'streamable-http', url, headers: transport.list('headers', readNamedInput) };
}

function readRemote(remote: Members): Remote | undefined {
  const type = remote.choice('type', ['streamable-http', 'sse'], { required: true }) ?? 'streamable-http';
  const url = readUrl(remote, type, true);
  if (url === undefined) return undefined;
  const headers = remote.list('headers', readNamedInput);
  return { type, url, headers, variables: remote.table('variables', readInput) };
}

function readUrl(transport: Members, type: string | undefined, required: boolean): string | undefined {
  const olderShape = type === 'sse' ? ADDRESS : undefined;
  const shape = transport.dialect.webUrlsOnly ? WEB_ADDRESS : olderShape;
  return transport.text('url', { required, nonEmpty: true, shape });
}

function matching(pattern: RegExp): (text: string) => boolean {
  return (text) => pattern.test(text);
}
