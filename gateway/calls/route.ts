import { asObject, asString, type JsonObject } from '../../core/json/value.js';
import type { PolicedMethod } from '../../core/model/policy.js';
import { ErrorCode } from '../../core/protocol/jsonrpc.js';
import { foldCase } from '../../core/text/fold-case.js';
import { quoted } from '../../core/text/printable.js';
import { parseExposedUri, serverOfName } from '../servers/exposed-names.js';
import type { ManagedServer } from '../servers/managed-server.js';
import type { Definition, Tool } from '../servers/definition.js';
import { SEARCH_TOOL } from '../toolsets/compact/definitions.js';
import type { Asker } from './exchange.js';
import { Refusal } from './refusal.js';

const MAX_URI_LENGTH = 16_384;
const JUDGED_KEYS = [
  'name',
  'arguments',
  'uri',
  'ref',
  'type',
  'task',
  'inputResponses',
  'requestState',
  '_meta',
];
const FOLDED_KEYS = new Set(JUDGED_KEYS.map(foldCase));

/** A request with its server found, and the server's own names put back. */
export interface Routed {
  readonly server: ManagedServer;
  readonly method: PolicedMethod;
  readonly params: JsonObject;
  readonly tool?: Tool;
  readonly prompt?: Definition;
  readonly resource?: string;
  /** Set where it came through compact mode's read tool. */
  readonly readsOnly?: boolean;
}

/** A request that leads nowhere, with as much as is known of where it was meant to go. */
export interface Unrouted {
  readonly refusal: Refusal;
  readonly server?: ManagedServer;
  readonly name?: string;
}

/** The server that a request names, before any table is consulted. */
export function serverNamedBy(params: JsonObject, { scope }: Asker): ManagedServer | undefined {
  const { name, uri } = asObject(params.ref) ?? params;
  const prefix = typeof name === 'string' ? serverOfName(name) : parseExposedUri(asString(uri) ?? '')?.server;
  return scope.find(scope.only?.name ?? prefix);
}

export function route(method: PolicedMethod, params: JsonObject, asker: Asker): Routed | Unrouted {
  const lookalike = lookalikeKeyIn(params) ?? lookalikeKeyIn(asObject(params.ref) ?? {});
  if (lookalike !== undefined)
    return {
      refusal: malformed(`the key ${quoted(lookalike)} differs only in case from one of the protocol's`),
    };
  if (method === 'tools/call') return routeByName('tool', method, params, asker);
  if (method === 'prompts/get') return routeByName('prompt', method, params, asker);
  if (method !== 'completion/complete') return routeByUri(method, params, asker);

  const ref = asObject(params.ref) ?? {};
  const found =
    ref.type === 'ref/prompt' ? routeByName('prompt', method, ref, asker) : routeByUri(method, ref, asker);
  return 'refusal' in found ? found : { ...found, params: { ...params, ref: found.params } };
}

/** Some servers' parsers ignore case, and would read `Name` in place of the `name` that was judged. */
function lookalikeKeyIn(params: JsonObject): string | undefined {
  return Object.keys(params).find((key) => !JUDGED_KEYS.includes(key) && FOLDED_KEYS.has(foldCase(key)));
}

function routeByName(
  kind: 'tool' | 'prompt',
  method: PolicedMethod,
  params: JsonObject,
  asker: Asker,
): Routed | Unrouted {
  const name = asString(params.name);
  if (name === undefined) return { refusal: malformed('"name" must be a string') };
  const { scope } = asker;
  const prefixed = !scope.only;
  const server = serverNamedBy({ name }, asker);
  const offer = server?.offerFor(asker.caller);
  const tool = kind === 'tool' ? offer?.tools.find(name, prefixed) : undefined;
  const prompt = kind === 'prompt' ? offer?.prompts.find(name, prefixed) : undefined;
  const definition = tool ?? prompt;
  if (server && definition && scope.offers(server, tool))
    return { server, method, params: { ...params, name: definition.name }, tool, prompt };

  // The caller learns nothing of what is out of its reach, but the record says where the request was aimed.
  const meant = server ?? (prefixed ? scope.installed.registry.find(serverOfName(name)) : undefined);
  return {
    refusal:
      server && (!offer || server.provisioner.state === 'unconnected')
        ? notReady(server)
        : unknown(kind, name, asker),
    server: meant,
    name: definition?.name ?? (meant && prefixed ? name.slice(meant.name.length + 2) : name),
  };
}

/** In compact mode it is the model that chose the name, and the model that must read the answer. */
function unknown(kind: 'tool' | 'prompt', name: string, { scope }: Asker): Refusal {
  const message = `Unknown ${kind}: ${quoted(name)}`;
  return kind === 'tool' && scope.isCompact
    ? new Refusal('unknown-tool', `${message}. Find tools with ${SEARCH_TOOL}.`)
    : new Refusal(`unknown-${kind}`, message, { code: ErrorCode.invalidParams });
}

function routeByUri(method: PolicedMethod, params: JsonObject, asker: Asker): Routed | Unrouted {
  const given = asString(params.uri);
  if (given === undefined || given.length > MAX_URI_LENGTH) {
    return { refusal: malformed(`"uri" must be a string of at most ${MAX_URI_LENGTH} characters`) };
  }
  const { scope, caller } = asker;
  const exposed = scope.only ? { server: scope.only.name, uri: given } : parseExposedUri(given);
  const uri = exposed?.uri ?? given;
  const candidates = scope
    .servers()
    .filter((server) => scope.offers(server))
    .filter((server) =>
      exposed ? server.name === exposed.server : server.offerFor(caller)?.hasResource(uri),
    );
  const [server] = candidates;
  if (server && candidates.length === 1) return { server, method, params: { ...params, uri }, resource: uri };

  const code = caller.era === 'modern' ? ErrorCode.invalidParams : ErrorCode.legacyResourceNotFound;
  const message = server
    ? `Several servers offer ${quoted(given)}; ask for it as gatehouse://SERVER/ followed by that URI.`
    : `Resource not found: ${quoted(given)}`;
  return { refusal: new Refusal('unknown-resource', message, { code, data: { uri: given } }), name: given };
}

export function malformed(problem: string): Refusal {
  return new Refusal('invalid-request', `Invalid params: ${problem}.`, { code: ErrorCode.invalidParams });
}

export function notReady({ name, provisioner, access }: ManagedServer): Refusal {
  if (provisioner.state === 'unconnected')
    return new Refusal('not-connected', `The server "${name}" ${access.notConnected().message}.`);
  const advice =
    provisioner.state === 'failed'
      ? 'could not be started. An admin can see why with: gatehouse server list'
      : 'is still being set up. Try again shortly.';
  return new Refusal('unavailable', `The server "${name}" ${advice}`);
}
