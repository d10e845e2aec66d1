import { asObject, isArray, isObject, type Json, type JsonObject } from '../../core/json/value.js';
import { InputError } from '../../core/model/errors.js';
import { plainText, readTextFile } from '../../core/text/read-text-file.js';
import { readJsonDocument } from './json-document.js';
import type { JsonPath } from './line-numbers.js';
import { kindOf, whyNotTools, whyNoTools } from './not-a-manifest.js';

export const STDIN = '-';
/** The same as for a file. */
const MAX_STDIN_MIB = 16;
/** The largest known server has about 300. This bounds the report, which can be far larger than its input. */
const MAX_DEFINITIONS = 20_000;

export interface ManifestFile {
  readonly manifest: {
    readonly tools: readonly JsonObject[];
    readonly prompts: readonly JsonObject[];
    readonly instructions: string | undefined;
  };
  /** Something to know about the result, which is no error. */
  readonly caveat: string | undefined;
  readonly json: string;
  /** Where in `json` a finding's pointer leads. */
  readonly pathOf: (pointer: string) => JsonPath;
}

interface Found<Value> {
  readonly value: Value;
  readonly path: JsonPath;
}

export async function readManifestFile(file: string): Promise<ManifestFile> {
  const text = file === STDIN ? await readStdin() : await readTextFile(file);
  return parseManifest(text, file === STDIN ? 'stdin' : file);
}

export function parseManifest(text: string, name: string): ManifestFile {
  try {
    return gather(text, name);
  } catch (error) {
    throw error instanceof InputError ? new InputError(`Cannot lint ${name}: ${error.message}.`) : error;
  }
}

function gather(text: string, name: string): ManifestFile {
  const { value, json } = readJsonDocument(text);
  const isTranscript = isArray(value) && value.length > 0 && value.every(isMessage);
  const messages = isTranscript
    ? value.map((message, index) => resultOf(message, [String(index)]))
    : [resultOf(value, [])];
  const pages = isArray(value) && !isTranscript ? [{ value, path: [] }] : membersOf(messages, 'tools');
  if (pages.length === 0) {
    throw new InputError(
      whyNoTools(isTranscript ? (value.find((one) => asObject(one)?.error) ?? value.at(-1)) : value),
    );
  }
  const found = {
    tools: entriesOf(pages, 'tool'),
    prompts: entriesOf(membersOf(messages, 'prompts'), 'prompt'),
  };
  const [instructions] = membersOf(messages, 'instructions').map(asText);
  const tools = found.tools.map((tool) => tool.value);
  const objection = whyNotTools(tools);
  if (objection) throw new InputError(objection);
  const lastPage = messages.findLast((message) => message.value.tools)?.value;
  return {
    manifest: {
      tools,
      prompts: found.prompts.map((prompt) => prompt.value),
      instructions: instructions?.value,
    },
    caveat: caveatOf(name, tools.length, lastPage?.nextCursor),
    json,
    pathOf(pointer) {
      const [, list, index, ...rest] = pointer
        .split('/')
        .map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
      if (list !== 'tools' && list !== 'prompts') return instructions?.path ?? [];
      return [...((found[list][Number(index)] ?? pages[0])?.path ?? []), ...rest];
    },
  };
}

function isMessage(value: Json): boolean {
  return (
    isObject(value) &&
    value.name === undefined &&
    (value.jsonrpc ?? value.result ?? value.tools) !== undefined
  );
}

function resultOf(message: Json | undefined, path: JsonPath): Found<JsonObject> {
  const object = asObject(message) ?? {};
  const isEnvelope = object.tools === undefined && isObject(object.result);
  return isEnvelope ? resultOf(object.result, [...path, 'result']) : { value: object, path };
}

function membersOf(results: readonly Found<JsonObject>[], key: string): Found<Json>[] {
  return results.flatMap(({ value: { [key]: value }, path }) =>
    // Some serialisers write an absent member as null. Only the tools cannot be absent.
    value === undefined || (value === null && key !== 'tools') ? [] : [{ value, path: [...path, key] }],
  );
}

function entriesOf(lists: readonly Found<Json>[], noun: string): Found<JsonObject>[] {
  const entries = lists.flatMap(({ value: list, path }) => {
    if (!isArray(list)) throw new InputError(`"${noun}s" is ${kindOf(list)}, not an array`);
    return list.map((value, index) => {
      if (!isObject(value)) throw new InputError(`${noun} ${index + 1} is ${kindOf(value)}, not an object`);
      return { value, path: [...path, String(index)] };
    });
  });
  if (entries.length > MAX_DEFINITIONS) throw new InputError(`it has more than ${MAX_DEFINITIONS} ${noun}s`);
  return entries;
}

function asText({ value, path }: Found<Json>): Found<string> {
  if (typeof value !== 'string') throw new InputError(`"instructions" is ${kindOf(value)}, not a string`);
  return { value, path };
}

function caveatOf(name: string, toolCount: number, nextCursor: Json | undefined): string | undefined {
  if (nextCursor) return `${name} ends with a nextCursor, so the server has more tools than are graded here.`;
  return toolCount === 0 ? `${name} lists no tools, so its grade says nothing.` : undefined;
}

async function readStdin(): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > MAX_STDIN_MIB * 1024 * 1024) {
      throw new InputError(`Cannot read stdin: it is larger than ${MAX_STDIN_MIB} MiB.`);
    }
    chunks.push(chunk);
  }
  return plainText(Buffer.concat(chunks));
}
