import { JsonError, parseJson } from '../../../core/json/parse.js';
import { asObject, isObject, type Json, type JsonObject, RawJson } from '../../../core/json/value.js';
import { writeJson } from '../../../core/json/write.js';
import { quoted } from '../../../core/text/printable.js';
import { Refusal } from '../../calls/refusal.js';
import { READ_TOOL, SEARCH_TOOL, WRITE_TOOL } from './definitions.js';

/** A request as it would have been made without compact mode. */
export interface Unwrapped {
  readonly params: JsonObject;
  /** It came through the read tool, which a client may have been told to run without asking. */
  readonly readsOnly?: boolean;
  readonly refusal?: Refusal;
}

/** Takes the real call out of a call tool's arguments. The real arguments stay the text that was sent. */
export function unwrap(params: JsonObject): Unwrapped {
  if (params.name !== READ_TOOL && params.name !== WRITE_TOOL) return { params };
  const outer = parseJson(writeJson(params.arguments ?? {}), {
    keepRaw: (key, level) => level === 1 && key === 'arguments',
  });
  const { name, arguments: given, ...strays } = asObject(outer) ?? {};
  if (typeof name !== 'string')
    return { params, refusal: misused(`"name" must be the name of a tool from ${SEARCH_TOOL}`) };

  const args = objectIn(given);
  const [stray] = Object.keys(strays);
  const problem =
    stray !== undefined
      ? `${quoted(stray)} is not one of its parameters. Put the tool's own inside "arguments"`
      : args === undefined && '"arguments" must be an object';
  return {
    params: { ...params, name, arguments: args ?? given },
    readsOnly: params.name === READ_TOOL,
    refusal: problem ? misused(problem) : undefined,
  };
}

/** Models that cannot write an object of unknown shape send its JSON as a string. */
function objectIn(given: Json | undefined): RawJson | undefined {
  if (!(given instanceof RawJson) || given.text === 'null') return new RawJson('{}');
  if (given.text.startsWith('{')) return given;
  const text: unknown = JSON.parse(given.text);
  if (typeof text !== 'string' || !text.isWellFormed()) return undefined;
  try {
    const isSound = isObject(parseJson(text, { refuseDuplicates: true }));
    // A line break can only be white space here, and would split the message on stdio.
    return isSound ? new RawJson(text.trim().replaceAll(/[\n\r]/g, ' ')) : undefined;
  } catch (error) {
    if (error instanceof JsonError) return undefined;
    throw error;
  }
}

function misused(problem: string): Refusal {
  return new Refusal('invalid-request', `Invalid arguments for the call tool: ${problem}. Nothing was sent.`);
}
