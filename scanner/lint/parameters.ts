import { asArray, asObject, asString, isObject, type Json, type JsonObject } from '../../core/json/value.js';
import { pointerStep } from './text/walk.js';

export interface Parameter {
  readonly name: string;
  /** From the tool, to the top-level parameter that this one is or lies within. */
  readonly pointer: string;
  readonly isTopLevel: boolean;
  /** Its schema, and those that it refers to or is combined from. */
  readonly forms: readonly JsonObject[];
  readonly description: string;
}

/** Real schemas combine a handful. The limit keeps a web of shared references from costing quadratic time. */
const MAX_FORMS = 64;

/** Every parameter, nested ones included. A shared or circular definition is read once. */
export function parametersOf(schema: JsonObject): Parameter[] {
  const parameters: Parameter[] = [];
  const opened = new Set<JsonObject>();
  const holders: { forms: readonly JsonObject[]; pointer?: string }[] = [{ forms: formsOf(schema, schema) }];
  for (const holder of holders) {
    for (const form of holder.forms) {
      if (opened.has(form)) continue;
      opened.add(form);
      for (const [name, property] of Object.entries(asObject(form.properties) ?? {})) {
        const forms = formsOf(property, schema);
        const pointer = holder.pointer ?? `/inputSchema/properties${pointerStep(name)}`;
        const description = forms.map((one) => asString(one.description)?.trim()).find(Boolean) ?? '';
        parameters.push({ name, pointer, isTopLevel: holder.pointer === undefined, forms, description });
        holders.push({ forms, pointer });
      }
      if (isObject(form.items)) holders.push({ ...holder, forms: formsOf(form.items, schema) });
    }
  }
  return parameters;
}

export function formsOf(schema: Json | undefined, root: JsonObject): JsonObject[] {
  const forms = new Set(isObject(schema) ? [schema] : []);
  for (const form of forms) {
    const parts = [form.allOf, form.anyOf, form.oneOf].flatMap((list) => asArray(list).slice(0, MAX_FORMS));
    for (const part of [resolve(asString(form.$ref), root), ...parts]) {
      if (isObject(part) && forms.size < MAX_FORMS) forms.add(part);
    }
  }
  return [...forms];
}

export function hasType({ forms }: Parameter, type: string): boolean {
  return forms.some((form) => form.type === type || asArray(form.type).includes(type));
}

export function hasKeyword({ forms }: Parameter, ...keywords: readonly string[]): boolean {
  return forms.some((form) => keywords.some((keyword) => form[keyword] !== undefined));
}

/** Follows a reference within the schema. Others are never fetched. */
function resolve(reference: string | undefined, root: JsonObject): Json | undefined {
  if (reference !== '#' && !reference?.startsWith('#/')) return undefined;
  let target: Json | undefined = root;
  for (const step of reference.split('/').slice(1)) {
    const key = percentDecoded(step).replaceAll('~1', '/').replaceAll('~0', '~');
    target = isObject(target) ? target[key] : asArray(target)[Number(key)];
  }
  return target;
}

function percentDecoded(step: string): string {
  try {
    return decodeURIComponent(step);
  } catch {
    return step;
  }
}
