import { randomUUID } from 'node:crypto';
import {
  asArray,
  asObject,
  isArray,
  isObject,
  type Json,
  type JsonObject,
  omit,
  RawJson,
} from '../json/value.js';
import type { Question } from './capabilities.js';
import { ErrorCode, type Reply } from './jsonrpc.js';
import { type Era, MetaKey, withoutMeta } from './revisions.js';

/** A modern server's answer as a legacy client expects it. `tool` is the definition, for a tools/call. */
export function replyForLegacy(reply: Reply, method: string, tool?: JsonObject): Reply {
  if (reply.error) {
    const notFound =
      method === 'resources/read' &&
      reply.error.code === ErrorCode.invalidParams &&
      asObject(reply.error.data)?.uri !== undefined;
    return notFound ? { error: { ...reply.error, code: ErrorCode.legacyResourceNotFound } } : reply;
  }
  const result = withoutMeta(omit(reply.result, ['resultType', 'ttlMs', 'cacheScope']), [MetaKey.serverInfo]);
  const structured = result.structuredContent;
  if (method !== 'tools/call' || structured === undefined) return { result };
  const isObjectText = structured instanceof RawJson && structured.text.startsWith('{');
  if (isObjectText && !(tool && hasLooseOutput(tool))) return { result };
  return { result: { ...result, structuredContent: { result: structured } } };
}

/** A legacy server's answer as a modern client expects it. The endpoint adds what every result carries. */
export function replyForModern(reply: Reply): Reply {
  if (reply.error?.code !== ErrorCode.legacyResourceNotFound) return reply;
  return { error: { ...reply.error, code: ErrorCode.invalidParams } };
}

export function toolForLegacy(tool: JsonObject): JsonObject {
  return withObjectOutput(withObjectProperties(tool));
}

/** Legacy clients reject a whole list if one property's schema is `true` or `false`, so those are spelt out. */
function withObjectProperties(tool: JsonObject): JsonObject {
  const schema = asObject(tool.inputSchema) ?? {};
  const entries = Object.entries(asObject(schema.properties) ?? {});
  if (!entries.some(([, property]) => typeof property === 'boolean')) return tool;
  const spelt = entries.map(([key, property]) => [key, asObject(property) ?? (property ? {} : { not: {} })]);
  return { ...tool, inputSchema: { ...schema, properties: Object.fromEntries(spelt) as JsonObject } };
}

/** Legacy structured output must be an object, so any other shape is wrapped, and its schema with it. */
function withObjectOutput(tool: JsonObject): JsonObject {
  const schema = asObject(tool.outputSchema);
  if (!schema || !hasLooseOutput(tool)) return tool;
  const inner = omit(schema, ['$schema']);
  const result = schema.$id === undefined ? rebaseReferences(inner) : inner;
  const outputSchema = {
    $schema: schema.$schema,
    type: 'object',
    properties: { result },
    required: ['result'],
  };
  return { ...tool, outputSchema };
}

function hasLooseOutput(tool: JsonObject): boolean {
  return isObject(tool.outputSchema) && tool.outputSchema.type !== 'object';
}

function rebaseReferences(node: Json): Json {
  if (isArray(node)) return node.map(rebaseReferences);
  if (!isObject(node)) return node;
  return Object.fromEntries(
    Object.entries(node).map(([key, value = null]) => {
      if (['const', 'enum', 'default', 'examples'].includes(key)) return [key, value];
      const isPointer = key === '$ref' && typeof value === 'string' && /^#(\/|$)/.test(value);
      return [key, isPointer ? `#/properties/result${value.slice(1)}` : rebaseReferences(value)];
    }),
  );
}

/** URL elicitation has an id in the legacy era and none in the modern one. */
export function questionFor(era: Era, question: Question): Question {
  const { method, params } = question;
  if (params.mode !== 'url') return question;
  if (era === 'modern') return { method, params: omit(params, ['elicitationId']) };
  return { method, params: { elicitationId: randomUUID(), ...params } };
}

/** The pages that a legacy server's error asks the person to visit first, if it is that kind of error. */
export function requiredVisits(reply: Reply): Question[] | undefined {
  if (reply.error?.code !== ErrorCode.legacyUrlElicitationRequired) return undefined;
  return asArray(asObject(reply.error.data)?.elicitations)
    .filter(isObject)
    .map((params) => ({ method: 'elicitation/create', params: { ...params, mode: 'url' } }));
}
