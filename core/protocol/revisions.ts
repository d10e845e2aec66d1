import { asObject, type JsonObject, omit, unlessEmpty } from '../json/value.js';

/** Legacy revisions open with `initialize`. Modern ones carry everything in each request. */
export type Era = 'legacy' | 'modern';

export const MODERN_REVISION = '2026-07-28';
export const LATEST_LEGACY_REVISION = '2025-11-25';
export const LEGACY_REVISIONS: readonly string[] = [
  LATEST_LEGACY_REVISION,
  '2025-06-18',
  '2025-03-26',
  '2024-11-05',
];

export function allowsBatches(revision: string): boolean {
  return revision < '2025-06-18';
}

export const MetaKey = {
  protocolVersion: 'io.modelcontextprotocol/protocolVersion',
  clientCapabilities: 'io.modelcontextprotocol/clientCapabilities',
  clientInfo: 'io.modelcontextprotocol/clientInfo',
  logLevel: 'io.modelcontextprotocol/logLevel',
  serverInfo: 'io.modelcontextprotocol/serverInfo',
  subscriptionId: 'io.modelcontextprotocol/subscriptionId',
} as const;

/** The `_meta` keys by which a modern request describes its sender. They belong to one hop. */
export const ENVELOPE_KEYS: readonly string[] = [
  MetaKey.protocolVersion,
  MetaKey.clientCapabilities,
  MetaKey.clientInfo,
  MetaKey.logLevel,
];

export function metaOf(object: JsonObject): JsonObject {
  return asObject(object._meta) ?? {};
}

export function withMeta(object: JsonObject, added: JsonObject): JsonObject {
  return { ...object, _meta: { ...metaOf(object), ...added } };
}

export function withoutMeta(object: JsonObject, keys: readonly string[]): JsonObject {
  const meta = metaOf(object);
  const rest = omit(meta, keys);
  return rest === meta ? object : { ...object, _meta: unlessEmpty(rest) };
}

/** Least severe first. */
export const LOG_LEVELS: readonly string[] = [
  'debug',
  'info',
  'notice',
  'warning',
  'error',
  'critical',
  'alert',
  'emergency',
];

export function isAtLeast(level: string, threshold: string): boolean {
  return LOG_LEVELS.indexOf(level) >= LOG_LEVELS.indexOf(threshold);
}
