import { settlesWithin } from '../../core/async/deadline.js';
import { PRODUCT } from '../../core/config/product.js';
import { asObject, asString, type Json, type JsonObject, omit } from '../../core/json/value.js';
import { ErrorCode, failure, type Reply } from '../../core/protocol/jsonrpc.js';
import { metaOf, MetaKey, withoutMeta } from '../../core/protocol/revisions.js';
import { LIST_KINDS, type ListKind, LISTS } from '../../core/upstream/lists.js';
import type { Caller } from '../servers/caller.js';
import type { Tool } from '../servers/definition.js';
import { exposedUri } from '../servers/exposed-names.js';
import type { ManagedServer } from '../servers/managed-server.js';
import { COMPACT_INSTRUCTIONS, compactTools } from '../toolsets/compact/definitions.js';
import type { Asker } from './exchange.js';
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

export interface Greeting {
  readonly serverInfo: JsonObject;
  /** Capabilities, instructions, and whatever else the server said of itself. */
  readonly description: JsonObject;
}

/** Answers lists and greetings from memory, filtered by the same decision that a call would get. */
export class Catalogue {
  constructor(private readonly gate: Gate) {}

  async list(kind: ListKind, params: JsonObject, asker: Asker): Promise<Reply> {
    const { caller, scope } = asker;
    if (typeof params.cursor === 'string' && params.cursor !== '') {
      return failure(ErrorCode.invalidParams, 'Invalid cursor: lists come in one page.');
    }
    await this.whenFresh(kind, asker);
    const own = scope.only?.offerFor(caller);
    if (own && own.capabilities[LISTS[kind].capability] === undefined) {
      return failure(ErrorCode.methodNotFound, 'Method not found');
    }
    const servers = scope.servers();
    const entries =
      kind === 'tools' && scope.isCompact
        ? compactTools(servers.filter((server) => this.hasTools(server, asker)).map(({ name }) => name))
        : servers.flatMap((server) => this.entriesOf(server, kind, asker));
    return { result: { ...own?.listing[kind].extras, [kind]: entries } };
  }

  greet({ caller, scope }: Asker): Greeting {
    const hello = scope.only?.offerFor(caller)?.listing.hello;
    const serverInfo = this.serverInfo({ caller, scope });
    if (!hello) {
      const instructions = this.joinedInstructions({ caller, scope });
      return {
        serverInfo,
        description: { capabilities: EVERY_CAPABILITY, instructions },
      };
    }
    const rest = withoutMeta(omit(hello, GREETING_HOP_KEYS), [MetaKey.serverInfo]);
    return {
      serverInfo,
      description: {
        ...rest,
        instructions: scope.only && this.instructions(scope.only, caller),
        capabilities: policedCapabilities(asObject(hello.capabilities) ?? {}),
      },
    };
  }

  serverInfo({ caller, scope }: Asker): JsonObject {
    const hello = scope.only?.offerFor(caller)?.listing.hello ?? {};
    const own = asObject(hello.serverInfo ?? metaOf(hello)[MetaKey.serverInfo]);
    return own ? { name: scope.only?.name, version: '', ...own } : PRODUCT;
  }

  /** The server's tools at this URL that are not held. Policy has not been asked. */
  offeredTools(server: ManagedServer, { caller, scope }: Asker): Tool[] {
    const tools = server.offerFor(caller)?.tools.all ?? [];
    return tools.filter((tool) => scope.offers(server, tool) && !server.pins.isHeld(tool));
  }

  permits(server: ManagedServer, tool: Tool, caller: Caller): boolean {
    return this.gate.permits(factsOf(caller.user, { server, method: 'tools/call', tool }));
  }

  usableTools(server: ManagedServer, asker: Asker): Tool[] {
    return this.offeredTools(server, asker).filter((tool) => this.permits(server, tool, asker.caller));
  }

  hasTools(server: ManagedServer, asker: Asker): boolean {
    return this.offeredTools(server, asker).some((tool) => this.permits(server, tool, asker.caller));
  }

  /** Only where they are pinned. */
  instructions(server: ManagedServer, caller: Caller): string | undefined {
    const offer = server.offerFor(caller);
    return offer && !server.pins.isHeld(offer.instructions)
      ? asString(offer.listing.hello.instructions)
      : undefined;
  }

  async whenFresh(kind: ListKind, { caller, scope }: Asker): Promise<void> {
    const readings = scope.servers().flatMap((server) => {
      const live = server.runningInstance(caller)?.live;
      // Resources come and go, and many servers never say so.
      if (kind === 'resources' && scope.offers(server)) live?.reread('resources');
      return live?.pending([LISTS[kind].capability]) ?? [];
    });
    if (readings.length > 0) await settlesWithin(Promise.allSettled(readings), FRESHNESS_WAIT_MS);
  }

  /** A hundred servers' instructions would undo compact mode's saving, so there the search tool gives them. */
  private joinedInstructions(asker: Asker): string | undefined {
    if (asker.scope.isCompact) return COMPACT_INSTRUCTIONS;
    const sections = asker.scope.servers().flatMap((server) => {
      const text = this.instructions(server, asker.caller);
      if (!text || !LIST_KINDS.some((kind) => this.entriesOf(server, kind, asker).length > 0)) return [];
      return `# The server "${server.name}" (its tools and prompts are named ${server.name}__…)\n\n${text}`;
    });
    return sections.join('\n\n') || undefined;
  }

  private entriesOf(server: ManagedServer, kind: ListKind, asker: Asker): Json[] {
    const { caller, scope } = asker;
    const prefixed = !scope.only;
    if (kind === 'tools')
      return this.usableTools(server, asker).map((tool) =>
        scope.shown(server, tool).listed(prefixed, caller.era),
      );

    const offer = server.offerFor(caller);
    if (!offer || !scope.offers(server)) return [];
    const isShown = (subject: Omit<Request, 'server'>): boolean =>
      this.gate.permits(factsOf(caller.user, { server, ...subject }));
    if (kind === 'prompts') {
      return offer.prompts.all
        .filter((prompt) => isShown({ method: 'prompts/get', prompt }) && !server.pins.isHeld(prompt))
        .map((prompt) => prompt.listed(prefixed, caller.era));
    }
    const { key } = LISTS[kind];
    return offer.listing[kind].items.flatMap((item): JsonObject[] => {
      const resource = asString(item[key]) ?? '';
      if (!isShown({ method: 'resources/read', resource })) return [];
      return [prefixed ? { ...item, [key]: exposedUri(server.name, resource) } : item];
    });
  }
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
