import { asObject, isArray, isObject, type Json, type JsonObject, RawJson } from '../../core/json/value.js';
import { writeJson } from '../../core/json/write.js';
import { quoted, shorten } from '../../core/text/printable.js';

const SAVE_THE_LIST = 'Save the server’s answer to tools/list, and lint that';

/** Files that people mistake for a manifest, by a key that gives each away. */
const LOOK_ALIKES: readonly (readonly [keys: readonly string[], what: string])[] = [
  [['mcpServers', 'context_servers', 'servers'], 'a list of servers'],
  [['packages', 'remotes'], 'a registry’s server.json'],
  [['openapi', 'swagger'], 'an OpenAPI document'],
  [['dependencies', 'devDependencies', 'scripts'], 'a package.json'],
  [['method'], 'a request, not its answer'],
  [['protocolVersion'], 'the answer to initialize'],
  [['resources', 'resourceTemplates'], 'a list of resources'],
  [['prompts'], 'a list of prompts'],
  [['content'], 'the result of a call'],
];

/** Why a value in which no list of tools was found is not a manifest. */
export function whyNoTools(value: Json | undefined): string {
  if (!isObject(value)) return `it holds ${kindOf(value)}, not a list of tools`;
  if (value.error) {
    const reason = asObject(value.error)?.message ?? value.error;
    return `the server answered with an error, ${quoted(typeof reason === 'string' ? reason : writeJson(reason))}`;
  }
  if (value.result !== undefined) return whyNoTools(value.result);
  if (value.inputSchema) return 'it is a single tool. Put it in an array';
  const what = LOOK_ALIKES.find(([keys]) => keys.some((key) => Object.hasOwn(value, key)))?.[1];
  if (what) return `it looks like ${what}. ${SAVE_THE_LIST}`;
  const keys = Object.keys(value);
  if (keys.length === 0) return 'it is an empty object, with no "tools"';
  return `it has no "tools", only ${keys
    .slice(0, 5)
    .map((key) => quoted(shorten(key, 40)))
    .join(', ')}${keys.length > 5 ? ' and more' : ''}`;
}

/** Why these are not MCP tools, if they are not. A few odd ones among real tools are for the rules to report. */
export function whyNotTools(tools: readonly JsonObject[]): string | undefined {
  if (tools.length === 0 || tools.some(({ name, inputSchema }) => name !== undefined && inputSchema))
    return undefined;
  const has = (key: string): boolean => tools.some((tool) => tool[key] !== undefined);
  if (has('input_schema')) return 'its tools have "input_schema" where MCP has "inputSchema"';
  if (has('function') || has('parameters')) return `it lists a model API’s functions. ${SAVE_THE_LIST}`;
  if (has('arguments'))
    return `its entries have "arguments", as prompts and Docker’s tool files do. ${SAVE_THE_LIST}`;
  if (!has('name')) return 'none of its entries has a "name", so they are not tools';
  const isBare = tools.every((tool) => Object.keys(tool).length === 1);
  return isBare || has('description') || has('annotations')
    ? undefined
    : 'none of its entries has an "inputSchema" or a "description", so they are not tools';
}

export function kindOf(value: Json | undefined): string {
  if (value === null || value === undefined) return 'null';
  if (isArray(value)) return 'an array';
  if (value instanceof RawJson) return 'a number';
  return isObject(value) ? 'an object' : `a ${typeof value}`;
}
