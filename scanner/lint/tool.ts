import { asObject, asString, type Json, type JsonObject } from '../../core/json/value.js';
import { type Input, readInput } from './parameters.js';
import { plainText } from './text/plain.js';
import { estimateTokens } from './tokens.js';

/** A definition, read once into what the design rules ask about. Anything ill-typed reads as absent. */
export interface Tool extends Input {
  readonly definition: JsonObject;
  readonly pointer: string;
  readonly name: string;
  /** The name's words in lower case: `getPDF_page` has get, pdf and page. */
  readonly words: readonly string[];
  /** See `plainText`. */
  readonly description: string;
  readonly annotations: JsonObject;
  readonly tokens: number;
}

export function readTool(value: Json, index: number): Tool {
  const definition = asObject(value) ?? {};
  const name = asString(definition.name) ?? '';
  return {
    definition,
    pointer: `/tools/${index}`,
    name,
    words: wordsOf(name),
    description: plainText(asString(definition.description) ?? '').trim(),
    annotations: asObject(definition.annotations) ?? {},
    ...readInput(asObject(definition.inputSchema) ?? {}),
    tokens: estimateTokens(value),
  };
}

export function wordsOf(name: string): string[] {
  const spaced = name.replaceAll(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, ' ');
  return spaced.toLowerCase().match(/[\p{L}\d]{1,128}/gu) ?? [];
}
