import {
  asArray,
  asObject,
  asString,
  isArray,
  isObject,
  type Json,
  type JsonObject,
} from '../../core/json/value.js';
import { pointerStep } from './text/walk.js';

export interface Parameter {
  readonly name: string;
  /** From the tool, to the top-level parameter that this one is or lies within. */
  readonly pointer: string;
  readonly isTopLevel: boolean;
  /** Its schema, and those that it refers to or is combined from. */
  readonly forms: readonly JsonObject[];
  /** Its opening, which is all that the rules read. */
  readonly description: string;
  readonly hasDescribedMembers: boolean;
}

/** Real schemas combine a handful. The limit keeps a web of shared references from costing quadratic time. */
const MAX_FORMS = 64;
const MAX_DESCRIPTION = 1000;
const JSON_TYPES = 7;

export interface Input {
  /** Nested ones included. */
  readonly parameters: readonly Parameter[];
  /** Whether the schema has a `required` list, even an empty one, or offers a choice of them. */
  readonly saysWhatIsRequired: boolean;
}

/** Reads an input schema. A shared or circular definition is read once. */
export function readInput(root: JsonObject): Input {
  const partsOf = remembered((form) => partsWithin(form, root));
  const hasDescribedMembers = remembered(describesItsMembers);
  const formsOf = (schema: Json | undefined): JsonObject[] => {
    const forms = new Set(isObject(schema) ? [schema] : []);
    for (const form of forms) for (const part of partsOf(form)) if (forms.size < MAX_FORMS) forms.add(part);
    return [...forms];
  };

  const parameters: Parameter[] = [];
  const opened = new Set<JsonObject>();
  const pending: { form: JsonObject; pointer?: string }[] = formsOf(root).map((form) => ({ form }));
  for (const holder of pending) {
    if (opened.has(holder.form)) continue;
    opened.add(holder.form);
    for (const [name, property] of Object.entries(asObject(holder.form.properties) ?? {})) {
      const forms = formsOf(property);
      const pointer = holder.pointer ?? `/inputSchema/properties${pointerStep(name)}`;
      parameters.push({
        name,
        pointer,
        isTopLevel: holder.pointer === undefined,
        forms,
        description:
          forms.map((form) => asString(form.description)?.slice(0, MAX_DESCRIPTION).trim()).find(Boolean) ??
          '',
        hasDescribedMembers: forms.some(hasDescribedMembers),
      });
      pending.push(...forms.map((form) => ({ form, pointer })));
    }
    pending.push(...formsOf(holder.form.items).map((form) => ({ ...holder, form })));
  }
  return { parameters, saysWhatIsRequired: formsOf(root).some(({ required }) => isArray(required)) };
}

function partsWithin(form: JsonObject, root: JsonObject): JsonObject[] {
  const combined = [form.allOf, form.anyOf, form.oneOf].flatMap(asArray);
  return [resolve(asString(form.$ref), root), ...combined.slice(0, MAX_FORMS)].filter(isObject);
}

function describesItsMembers(form: JsonObject): boolean {
  const members = Object.values(asObject(form.properties) ?? {});
  return members.length > 0 && members.every((member) => asObject(member)?.description);
}

function remembered<Result>(read: (form: JsonObject) => Result): (form: JsonObject) => Result {
  const results = new Map<JsonObject, Result>();
  return (form) => {
    const result = results.get(form) ?? read(form);
    results.set(form, result);
    return result;
  };
}

export function acceptsStrings({ forms }: Parameter): boolean {
  return forms.some(({ type }) => type === 'string' || asArray(type).slice(0, JSON_TYPES).includes('string'));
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
