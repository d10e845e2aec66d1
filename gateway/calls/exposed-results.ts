import { isArray, isObject, type Json, type JsonObject } from '../../core/json/value.js';
import { exposedUri } from '../servers/exposed-names.js';

const LISTS_WITH_URIS = [
  { key: 'content', rewrite: block },
  { key: 'contents', rewrite: located },
  { key: 'messages', rewrite: message },
];

/** A result for `/mcp`, where each resource URI says which server it belongs to. */
export function withExposedUris(server: string, result: JsonObject): JsonObject {
  let exposed = result;
  for (const { key, rewrite } of LISTS_WITH_URIS) {
    const items = result[key];
    if (isArray(items)) exposed = { ...exposed, [key]: items.map((item) => rewrite(server, item)) };
  }
  return exposed;
}

function located(server: string, value: Json): Json {
  return isObject(value) && typeof value.uri === 'string'
    ? { ...value, uri: exposedUri(server, value.uri) }
    : value;
}

function block(server: string, value: Json): Json {
  if (!isObject(value)) return value;
  if (value.type === 'resource_link') return located(server, value);
  return value.type === 'resource' && value.resource
    ? { ...value, resource: located(server, value.resource) }
    : value;
}

function message(server: string, value: Json): Json {
  return isObject(value) && value.content ? { ...value, content: block(server, value.content) } : value;
}
