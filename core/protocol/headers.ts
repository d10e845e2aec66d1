import { asObject, asString, isObject, type Json, type JsonObject, RawJson } from '../json/value.js';

const ENCODED = /^=\?base64\?(.*)\?=$/s;
const BASE64 = /^(?:[A-Za-z0-9+/]{4})*(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$/;
const PLAIN = /^[!-~](?:[ -~]*[!-~])?$/;
const TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;

/** A value that is not plain ASCII travels in base64, so no text can end or forge a header. */
export function encodeHeaderValue(value: string): string {
  if (PLAIN.test(value) && !ENCODED.test(value)) return value;
  return `=?base64?${Buffer.from(value).toString('base64')}?=`;
}

/** Undefined where the encoding is broken. */
export function decodeHeaderValue(header: string): string | undefined {
  const encoded = ENCODED.exec(header)?.[1];
  if (encoded === undefined) return header;
  return BASE64.test(encoded) ? Buffer.from(encoded, 'base64').toString() : undefined;
}

/** What the `Mcp-Name` header of a modern request must say, for the methods that have one. */
export function headerNameOf(method: string, params: JsonObject): string | undefined {
  if (method === 'tools/call' || method === 'prompts/get') return asString(params.name);
  return method === 'resources/read' ? asString(params.uri) : undefined;
}

/** A tool argument that modern HTTP requests repeat in a header, for routers that read no bodies. */
export interface MirroredParameter {
  /** In lower case, with its `mcp-param-` prefix. */
  readonly header: string;
  readonly path: readonly string[];
}

export function mirroredParametersOf(
  schema: Json | undefined,
  path: readonly string[] = [],
): MirroredParameter[] {
  return Object.entries(asObject(asObject(schema)?.properties) ?? {}).flatMap(([key, property]) => {
    const name = asString(asObject(property)?.['x-mcp-header']);
    if (name === undefined) return mirroredParametersOf(property, [...path, key]);
    return TOKEN.test(name) ? [{ header: `mcp-param-${name.toLowerCase()}`, path: [...path, key] }] : [];
  });
}

/** The text that mirrors this parameter. A null, absent or structured argument has none. */
export function mirroredValue({ path }: MirroredParameter, args: Json): string | undefined {
  let value: Json | undefined = args;
  for (const key of path) value = isObject(value) && Object.hasOwn(value, key) ? value[key] : undefined;
  if (value instanceof RawJson) return value.text;
  return value === undefined || typeof value === 'object' ? undefined : String(value);
}
