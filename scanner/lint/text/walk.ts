import { isArray, isObject, type Json } from '../../../core/json/value.js';

/** A value and the way to it. The way is a chain, since spelling out every path would be quadratic in depth. */
export interface Place {
  readonly value: Json | undefined;
  readonly key?: string | number;
  readonly parent?: Place;
}

/** A pointer ends at the deepest ancestor that keeps it this short. */
const MAX_POINTER = 1000;

/** Every value in document order, without recursion. A definition's icons are for people, and are left out. */
export function* walkDefinition(definition: Json | undefined): Generator<Place> {
  const pending: Place[] = [{ value: definition }];
  for (let parent = pending.pop(); parent; parent = pending.pop()) {
    yield parent;
    for (const [key, value] of membersOf(parent.value).reverse()) {
      if (value !== undefined && (parent.parent || key !== 'icons')) pending.push({ value, key, parent });
    }
  }
}

function membersOf(value: Json | undefined): [string | number, Json | undefined][] {
  if (isArray(value)) return [...value.entries()];
  return isObject(value) ? Object.entries(value) : [];
}

export function pointerTo(place: Place): string {
  const keys: string[] = [];
  for (let at = place; at.parent; at = at.parent) keys.push(String(at.key));
  let pointer = '';
  for (const key of keys.reverse()) {
    if (pointer.length + key.length > MAX_POINTER) break;
    pointer += pointerStep(key);
  }
  return pointer;
}

/** One step of an RFC 6901 pointer. */
export function pointerStep(key: string): string {
  return `/${key.replaceAll('~', '~0').replaceAll('/', '~1')}`;
}
