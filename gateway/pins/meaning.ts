import {
  asArray,
  asObject,
  isArray,
  isObject,
  type Json,
  type JsonObject,
  omit,
} from '../../core/json/value.js';
import { digestOf } from '../../core/json/write.js';
import type { Subject } from '../../core/model/alerts.js';
import { hintsOf } from '../servers/hints.js';

/** Raise it when `meaningOf` changes. Pins keep their definitions, so their fingerprints can be worked out again. */
const FINGERPRINT_VERSION = 'v1';

export function fingerprintOf(subject: Subject, definition: JsonObject): string {
  return `${FINGERPRINT_VERSION}:${digestOf([subject, meaningOf(subject, definition)])}`;
}

/** A definition in one standard form, so that only a change of meaning shows as a change. */
export function meaningOf(subject: Subject, definition: JsonObject): JsonObject {
  if (subject === 'instructions') return definition;
  if (subject === 'prompt') {
    const parameters = asArray(definition.arguments).filter(isObject);
    return withoutEmpty({
      ...definition,
      arguments: parameters.map((parameter) => withoutEmpty({ required: false, ...parameter })),
    });
  }
  return withoutEmpty({
    ...definition,
    execution: omit(asObject(definition.execution) ?? {}, ['taskSupport']),
    inputSchema: schemaMeaning(definition.inputSchema),
    outputSchema: schemaMeaning(definition.outputSchema),
    annotations: { ...asObject(definition.annotations), ...hintsOf(definition) },
  });
}

function schemaMeaning(schema: Json | undefined): Json | undefined {
  if (!isObject(schema)) return schema;
  const { properties, required, additionalProperties, items } = schema;
  const members = Object.entries(asObject(properties) ?? {}).map(([name, property]) => [
    name,
    schemaMeaning(property),
  ]);
  return {
    ...schema,
    ...(isObject(properties) && {
      properties: members.length > 0 ? (Object.fromEntries(members) as JsonObject) : undefined,
    }),
    ...(isArray(required) && { required: required.length > 0 ? required.toSorted(byText) : undefined }),
    additionalProperties: additionalProperties === true ? undefined : additionalProperties,
    items: schemaMeaning(items),
  };
}

function byText(a: Json, b: Json): number {
  return Number(JSON.stringify(a) > JSON.stringify(b)) - Number(JSON.stringify(a) < JSON.stringify(b));
}

function withoutEmpty(object: JsonObject): JsonObject {
  const isEmpty = (value: Json | undefined): boolean =>
    value === undefined ||
    value === '' ||
    ((isObject(value) || isArray(value)) && Object.keys(value).length === 0);
  return Object.fromEntries(Object.entries(object).filter(([, value]) => !isEmpty(value)));
}
