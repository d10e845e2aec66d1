import { JsonError, parseJson } from '../../core/json/parse.js';
import type { Json } from '../../core/json/value.js';
import { InputError } from '../../core/model/errors.js';
import { quoted, shorten } from '../../core/text/printable.js';

export interface JsonDocument {
  readonly value: Json;
  /** The value as valid JSON, with everything on the line that it has in the file. */
  readonly json: string;
}

const EVENT_FIELD = /^(?:event:|id:|retry:|:)/;

/**
 * Reads one JSON value, or what a server prints: JSON Lines on stdio, an event stream over HTTP.
 * Those two become an array of their messages.
 */
export function readJsonDocument(text: string): JsonDocument {
  if (text.trim() === '') throw new InputError('it is empty');
  try {
    return parse(text);
  } catch (error) {
    if (!(error instanceof JsonError)) throw error;
    const messages = messageLines(text);
    if (!messages) throw new InputError(explain(error, text));
    return parseMessages(messages);
  }
}

/** With a key given twice, the text that is screened might not be the text that a client reads. */
function parse(json: string): JsonDocument {
  return { value: parseJson(json, { refuseDuplicates: true }), json };
}

/** The lines with all but their messages blanked, if that is how the text is laid out. */
function messageLines(text: string): string[] | undefined {
  const isStream = /^data:/m.test(text);
  const lines = text.split('\n').map((line) => {
    if (!isStream) return line;
    return EVENT_FIELD.test(line) ? '' : line.replace(/^data:/, '     ');
  });
  const filled = lines.map((line) => line.trim()).filter(Boolean);
  const areMessages = filled.every((line) => line.startsWith('{')) && filled[0]?.endsWith('}');
  return areMessages && (isStream || filled.length > 1) ? lines : undefined;
}

function parseMessages(lines: readonly string[]): JsonDocument {
  const values: Json[] = [];
  const joined = lines.map((line, index) => {
    if (line.trim() === '') return '';
    try {
      return values.push(parse(line).value) === 1 ? line : `,${line}`;
    } catch (error) {
      throw error instanceof JsonError
        ? new InputError(explain(error, '\n'.repeat(index) + line, index))
        : error;
    }
  });
  return { value: values, json: `[${joined.join('\n')}]` };
}

/** `offset` is where in `text` the parser started. */
function explain(error: JsonError, text: string, offset = 0): string {
  if (error.kind !== 'syntax') return error.message;
  if (/^\s*</.test(text.slice(0, 1000))) return 'it is HTML or XML, not JSON';
  const position = /position (\d+)/.exec(error.message)?.[1];
  const at = offset + Number(position);
  const isOpenString = text[at] === '"' && !text.includes('"', at + 1);
  if (position === undefined || isOpenString)
    return 'the JSON ends early, so the file may have been cut short';
  const before = text.slice(0, at);
  const place = `line ${before.split('\n').length}, column ${at - before.lastIndexOf('\n')}`;
  return `it is not valid JSON at ${place}: ${causeOf(before, text.slice(at, at + 100))}`;
}

function causeOf(before: string, rest: string): string {
  if (/^\/[/*]/.test(rest)) return 'JSON has no comments';
  if (/^[\]}]/.test(rest) && before.trimEnd().endsWith(',')) return 'remove the comma before this bracket';
  if (rest.startsWith('```')) return 'remove the Markdown fence around it';
  if (/^['\u2018\u201c]/.test(rest)) return 'strings need plain double quotes';
  const found = quoted(shorten(rest.split('\n', 1)[0] ?? '', 30));
  return rest.startsWith('"')
    ? `a comma is missing before ${found}, or that string is malformed`
    : `${found} is unexpected`;
}
