import { isObject, type Json, type JsonObject } from '../../core/json/value.js';
import { canonicalJson } from '../../core/json/write.js';
import type { FieldChange, Severity } from '../../core/model/alerts.js';

const NUMERIC_BOUNDS = /^(minimum|maximum|exclusiveM(in|ax)imum|(min|max)(Length|Items))$/;

export interface Change {
  readonly path: readonly string[];
  readonly before: Json | undefined;
  readonly after: Json | undefined;
}

/** The fields in which two definitions differ. A list counts as one field. */
export function changesBetween(
  before: JsonObject,
  after: JsonObject,
  path: readonly string[] = [],
): Change[] {
  const member = (object: JsonObject, key: string): Json | undefined =>
    Object.hasOwn(object, key) ? object[key] : undefined;
  return [...new Set([...Object.keys(before), ...Object.keys(after)])].flatMap((key) => {
    const [old, current] = [member(before, key), member(after, key)];
    if (isObject(old) && isObject(current)) return changesBetween(old, current, [...path, key]);
    return textOf(old) === textOf(current) ? [] : [{ path: [...path, key], before: old, after: current }];
  });
}

export function shownChange({ path, before, after }: Change): FieldChange {
  return { path: path.join('.'), before: textOf(before), after: textOf(after) };
}

function textOf(value: Json | undefined): string | null {
  return value === undefined ? null : canonicalJson(value);
}

/** High where what the tool may do has changed, low where a model has nothing new to read or to fill in. */
export function severityOf(changes: readonly Change[]): Severity {
  const altersRisk = ({ path }: Change): boolean =>
    /^annotations\.(readOnly|destructive)Hint$/.test(path.join('.'));
  if (changes.some(altersRisk)) return 'high';
  return changes.every(isHarmless) ? 'low' : 'medium';
}

function isHarmless({ path, before, after }: Change): boolean {
  const [section] = path;
  const field = path.at(-1) ?? '';
  if (typeof before === 'string' && typeof after === 'string') {
    return /^(description|title|instructions)$/.test(field) && wordsOf(before) === wordsOf(after);
  }
  if (section === 'annotations')
    return (field === 'openWorldHint' && after === true) || (field === 'idempotentHint' && after === false);
  if (section !== 'inputSchema' && section !== 'outputSchema') return false;
  const isParameterRemoved = after === undefined && path.at(-2) === 'properties';
  return isParameterRemoved || (NUMERIC_BOUNDS.test(field) && typeof after === 'number');
}

/** The text apart from letter case, plain spacing and the punctuation that ends a clause. */
function wordsOf(text: string): string {
  const words = text.replaceAll(/[A-Z]/g, (letter) => letter.toLowerCase()).split(/[ \t\r\n]+/);
  return words
    .map((word) => word.replace(/[.,;:!]$/, ''))
    .filter(Boolean)
    .join(' ');
}
