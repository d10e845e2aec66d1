import { asArray, asObject, isArray, isObject, type Json, type JsonObject } from '../../core/json/value.js';
import { exposedUri } from '../servers/exposed-names.js';

/** A result for `/mcp`, where each resource URI says which server it belongs to. */
export function withExposedUris(server: string, result: JsonObject): JsonObject {
  const located = (value: Json): Json =>
    isObject(value) && typeof value.uri === 'string'
      ? { ...value, uri: exposedUri(server, value.uri) }
      : value;

  const block = (value: Json): Json => {
    if (!isObject(value)) return value;
    if (value.type === 'resource_link') return located(value);
    return value.type === 'resource' && value.resource
      ? { ...value, resource: located(value.resource) }
      : value;
  };

  const message = (value: Json): Json => {
    const content = asObject(value)?.content;
    return isObject(value) && content ? { ...value, content: block(content) } : value;
  };

  const each = (key: string, rewrite: (value: Json) => Json): JsonObject =>
    isArray(result[key]) ? { [key]: asArray(result[key]).map(rewrite) } : {};

  return { ...result, ...each('content', block), ...each('contents', located), ...each('messages', message) };
}
