import { type Fields, isFields } from '../../core/model/unchecked.js';
import { NEWEST_SCHEMA_DATE, schemaUrl } from '../../core/server-json/schema-dates.js';
import { PUBLISHER_PROVIDED, TOOLHIVE_NAMESPACE } from '../../core/server-json/toolhive.js';
import { fieldsOf, listOf } from '../facts/fields.js';

/** A registry's answer wraps each server.json in a row. */
export function unwrapRow(value: unknown): unknown {
  const { server, name } = fieldsOf(value);
  return isFields(server) && name === undefined ? server : value;
}

/** The servers in a document that lists several: an array, a registry's page, or either of ToolHive's bundles. */
export function serversIn(document: unknown): unknown[] | undefined {
  const { servers, remote_servers: remotes, data, last_updated: updated, name } = fieldsOf(document);
  if (name !== undefined) return undefined;
  const list = [document, servers, fieldsOf(data).servers].find(Array.isArray);
  if (list) return list.map(unwrapRow);
  if (!isFields(servers) || updated === undefined) return undefined;
  return [...Object.entries(servers), ...Object.entries(fieldsOf(remotes))].map(([key, entry]) =>
    fromLegacy(key, fieldsOf(entry)),
  );
}

/** ToolHive's bundle from before it took up server.json. Its entries have no version, so each gets the registry's usual one. */
function fromLegacy(name: string, entry: Fields): Fields {
  const {
    description,
    repository_url: source,
    image,
    url,
    transport: type,
    target_port: port,
    ...block
  } = entry;
  const local =
    type === 'stdio' ? { type } : { type, url: `http://localhost:${typeof port === 'number' ? port : 8080}` };
  const headers = listOf(block.headers)
    .map(fieldsOf)
    .map(({ secret, ...header }) => ({ ...header, isSecret: secret }));
  return {
    $schema: schemaUrl(NEWEST_SCHEMA_DATE),
    name: `${TOOLHIVE_NAMESPACE}/${name}`,
    title: name,
    description,
    version: '1.0.0',
    repository: source === undefined ? undefined : { url: source, source: 'github' },
    ...(image === undefined
      ? { remotes: [{ type, url, headers }] }
      : { packages: [{ registryType: 'oci', identifier: image, transport: local }] }),
    _meta: { [PUBLISHER_PROVIDED]: { [TOOLHIVE_NAMESPACE]: { [String(image ?? url)]: block } } },
  };
}
