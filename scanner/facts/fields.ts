import { type Fields, isFields } from '../../core/model/unchecked.js';
import { shorten, storable } from '../../core/text/printable.js';

// Publishers have put every kind of value in every field, so one of the wrong kind counts as absent.

const MAX_TEXT_LENGTH = 500;
const MAX_TAGS = 200;

export function fieldsOf(value: unknown): Fields {
  return isFields(value) ? value : {};
}

export function listOf(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : [];
}

/** The start of a field that may be a string, an object with one of `keys`, or a list of either. */
export function textOf(value: unknown, ...keys: string[]): string | null {
  const texts = [value].flat().flatMap((item) => [item, ...keys.map((key) => fieldsOf(item)[key])]);
  const found = texts.find((text): text is string => typeof text === 'string' && text.trim() !== '');
  return found === undefined ? null : storable(shorten(found, MAX_TEXT_LENGTH));
}

/** Keywords come as a list, or as one string with commas. */
export function tagsOf(value: unknown): string[] {
  const items = typeof value === 'string' ? value.split(',', MAX_TAGS) : listOf(value).slice(0, MAX_TAGS);
  return items.flatMap((item) => textOf(item)?.trim() ?? []);
}

/** The latest of those values that are dates, in ISO 8601. */
export function latestOf(values: readonly unknown[]): string | undefined {
  const latest = values
    .map((value) => Date.parse(textOf(value) ?? ''))
    .reduce((most, time) => (time > most ? time : most), -Infinity);
  return latest === -Infinity ? undefined : new Date(latest).toISOString();
}
