import { settlesWithin } from '../../core/async/deadline.js';
import { PRODUCT } from '../../core/config/product.js';
import { asObject, asString, type Json, type JsonObject, omit } from '../../core/json/value.js';
import { ErrorCode, failure, type Reply } from '../../core/protocol/jsonrpc.js';
import { metaOf, MetaKey, withoutMeta } from '../../core/protocol/revisions.js';
import { LIST_KINDS, type ListKind, LISTS } from '../../core/upstream/lists.js';
import type { Caller } from '../servers/caller.js';
import { exposedUri } from '../servers/exposed-names.js';
import type { ManagedServer } from '../servers/managed-server.js';
import type { Exchange } from './exchange.js';
import { factsOf, type Request } from './facts.js';
import type { Gate } from './gate.js';

/** How long a list waits for a re-reading that is under way, before it answers with what it has. */
const FRESHNESS_WAIT_MS = 250;

const EVERY_CAPABILITY = {
  tools: { listChanged: true },
  prompts: { listChanged: true },
  resources: { listChanged: true, subscribe: true },
  logging: {},
  completions: {},
};

/** The members of a server's greeting that belong to its own connection. */
const GREETING_HOP_KEYS = [
  'protocolVersion',
  'supportedVersions',
  'resultType',
  'ttlMs',
  'cacheScope',
  'serverInfo',
];

type Asker = Pick<Exchange, 'caller' | 'scope'>;

export interface Greeting {
  readonly serverInfo: JsonObject;
  /** Capabilities, instructions, and whatever else the server said of itself. */
  readonly description: JsonObject;
}

/** Answers lists and greetings from memory, filtered by the same decision that a call would get. */
export class Catalogue {
  constructor(private readonly gate: Gate) {}

  async list(kind: ListKind, params: JsonObject, { caller, scope }: Asker): Promise<Reply> {
    if (typeof params.cursor === 'string' && params.cursor !== '') {
      return failure(ErrorCode.invalidParams, 'Invalid cursor: lists come in one page.');
    }
    const servers = scope.servers();
    await awaitRereadings(servers, caller, kind);
    const own = scope.only?.offerFor(caller);
    if (own && own.capabilities[LISTS[kind].capability] === undefined) {
      return failure(ErrorCode.methodNotFound, 'Method not found');
    }
    const entries = servers.flatMap((server) => this.entriesOf(server, kind, caller, !scope.only));
    return { result: { ...own?.listing[kind].extras, [kind]: entries } };
  }

  greet({ caller, scope }: Asker): Greeting {
    const hello = scope.only?.offerFor(caller)?.listing.hello;
    const serverInfo = this.serverInfo({ caller, scope });
    if (!hello) {
      const instructions = scope.servers().flatMap((server) => this.instructionsOf(server, caller) ?? []);
      return {
        serverInfo,
        description: { capabilities: EVERY_CAPABILITY, instructions: instructions.join('\n\n') || undefined },
      };
    }
    const rest = withoutMeta(omit(hello, GREETING_HOP_KEYS), [MetaKey.serverInfo]);
    return {
      serverInfo,
      description: {
        ...rest,
        instructions: scope.only && pinnedInstructions(scope.only, caller),
        capabilities: policedCapabilities(asObject(hello.capabilities) ?? {}),
      },
    };
  }

  serverInfo({ caller, scope }: Asker): JsonObject {
    const hello = scope.only?.offerFor(caller)?.listing.hello ?? {};
    const own = asObject(hello.serverInfo ?? metaOf(hello)[MetaKey.serverInfo]);
    return own ? { name: scope.only?.name, version: '', ...own } : PRODUCT;
  }

  /** Whether the caller has any business with this server. */
  private offersAnything(server: ManagedServer, caller: Caller): boolean {
    return LIST_KINDS.some((kind) => this.entriesOf(server, kind, caller, false).length > 0);
  }

  private instructionsOf(server: ManagedServer, caller: Caller): string | undefined {
    const text = pinnedInstructions(server, caller);
    if (!text || !this.offersAnything(server, caller)) return undefined;
    return `# The server "${server.name}" (its tools and prompts are named ${server.name}__…)\n\n${text}`;
  }

  private entriesOf(server: ManagedServer, kind: ListKind, caller: Caller, prefixed: boolean): Json[] {
    const offer = server.offerFor(caller);
    if (!offer) return [];
    const isShown = (subject: Omit<Request, 'server'>): boolean =>
      this.gate.permits(factsOf(caller.user, { server, ...subject }));

    if (kind === 'tools' || kind === 'prompts') {
      const shown =
        kind === 'tools'
          ? offer.tools.all.filter((tool) => isShown({ method: 'tools/call', tool }))
          : offer.prompts.all.filter((prompt) => isShown({ method: 'prompts/get', prompt }));
      return shown
        .filter((definition) => !server.pins.isHeld(definition))
        .map((definition) => definition.listed(prefixed, caller.era));
    }
    const { key } = LISTS[kind];
    return offer.listing[kind].items.flatMap((item): JsonObject[] => {
      const resource = asString(item[key]) ?? '';
      if (!isShown({ method: 'resources/read', resource })) return [];
      return [prefixed ? { ...item, [key]: exposedUri(server.name, resource) } : item];
    });
  }
}

function pinnedInstructions(server: ManagedServer, caller: Caller): string | undefined {
  const offer = server.offerFor(caller);
  return offer && !server.pins.isHeld(offer.instructions)
    ? asString(offer.listing.hello.instructions)
    : undefined;
}

async function awaitRereadings(
  servers: readonly ManagedServer[],
  caller: Caller,
  kind: ListKind,
): Promise<void> {
  const readings = servers.flatMap((server) => {
    const live = server.runningInstance(caller)?.live;
    // Resources come and go, and many servers never say so.
    if (kind === 'resources') live?.reread('resources');
    return live?.pending([LISTS[kind].capability]) ?? [];
  });
  if (readings.length > 0) await settlesWithin(Promise.allSettled(readings), FRESHNESS_WAIT_MS);
}

/** Only what the gateway polices. Lists can always change, since policy can. */
function policedCapabilities(declared: JsonObject): JsonObject {
  return Object.fromEntries(
    Object.entries(EVERY_CAPABILITY).map(([name, ours]) => {
      const theirs = asObject(declared[name]);
      return [name, theirs && 'listChanged' in ours ? { ...theirs, listChanged: true } : theirs];
    }),
  );
}
