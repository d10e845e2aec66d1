import { asArray, asObject, type Json, type JsonObject, omit } from '../json/value.js';
import { writeJson } from '../json/write.js';
import { ErrorCode } from '../protocol/jsonrpc.js';
import { type Era, MetaKey, withoutMeta } from '../protocol/revisions.js';
import { quoted } from '../text/printable.js';
import { CHANGE_KINDS, type ChangeKind, type Connection } from './connection.js';
import { flawIn } from './definition-shapes.js';
import { UpstreamError } from './errors.js';
import { LIST_KINDS, type ListKind, LISTS } from './lists.js';

const MAX_PAGES = 2000;
const MAX_ITEMS = 50_000;
const MAX_LIST_MIB = 64;
const LIST_DEADLINE_MS = 30_000;
const MAX_FAULTS = 20;

export type List = {
  readonly items: readonly JsonObject[];
  /** The other members of the result, such as `_meta`. */
  readonly extras: JsonObject;
  /** What was left out and why, each a sentence for an admin. */
  readonly faults: readonly string[];
};

/** All that a server offers to one kind of client. */
export type Listing = { readonly era: Era; readonly hello: JsonObject } & Readonly<Record<ListKind, List>>;

const EMPTY: List = { items: [], extras: {}, faults: [] };

export async function readListing(connection: Connection): Promise<Listing> {
  const { era, hello } = connection;
  const empty = { era, hello, tools: EMPTY, prompts: EMPTY, resources: EMPTY, resourceTemplates: EMPTY };
  return { ...empty, ...(await readLists(connection, CHANGE_KINDS)) };
}

export async function readLists(
  connection: Connection,
  changed: readonly ChangeKind[],
): Promise<Partial<Listing>> {
  const capabilities = asObject(connection.hello.capabilities) ?? {};
  const kinds = LIST_KINDS.filter((kind) => changed.includes(LISTS[kind].capability));
  const offered = kinds.filter((kind) => capabilities[LISTS[kind].capability] !== undefined);
  const lists = await Promise.all(
    offered.map(async (kind) => [kind, await readList(connection, kind)] as const),
  );
  return Object.fromEntries(lists);
}

export function faultsOf(listing: Listing): string[] {
  return LIST_KINDS.flatMap((kind) => listing[kind].faults);
}

/** Follows every page. A list that goes wrong ends there with a fault, and keeps what was read. */
async function readList(connection: Connection, kind: ListKind): Promise<List> {
  const { method } = LISTS[kind];
  const collected = new Collection(kind, connection.era);
  const cursors = new Set<string>();
  const deadline = performance.now() + LIST_DEADLINE_MS;
  let extras: JsonObject | undefined;
  const ending = (fault?: string): List => collected.toList(extras ?? {}, fault && `${method} ${fault}.`);

  for (let cursor: string | undefined; ;) {
    const params = cursor === undefined ? undefined : { cursor };
    const remaining = Math.max(Math.ceil(deadline - performance.now()), 1);
    const reply = await connection.query(method, params, remaining).catch((fault: unknown) => {
      // Tools that cannot be read mean a broken server. A slow resource list must not cost it its tools.
      if (
        kind !== 'tools' &&
        fault instanceof UpstreamError &&
        !['closed', 'engine-lost'].includes(fault.fault)
      )
        return fault;
      throw fault;
    });
    if (reply instanceof UpstreamError) return ending(`failed: the server ${reply.message}`);
    if (reply.error?.code === ErrorCode.methodNotFound) return ending();
    if (reply.error && kind === 'tools')
      throw new UpstreamError('protocol', 'answered that tools/list failed', reply.error.message);
    if (reply.error) return ending(`failed with the error ${reply.error.code}`);

    const { [kind]: items, nextCursor, ...rest } = reply.result;
    extras ??= connection.era === 'legacy' ? rest : withoutEnvelope(rest);
    const overflow = collected.add(asArray(items));
    if (overflow) return ending(`was cut off: it holds more than ${overflow}`);
    // An empty string is a cursor like any other.
    if (typeof nextCursor !== 'string') return ending();
    if (cursors.has(nextCursor)) return ending('was cut off: its cursor loops back to an earlier page');
    if (cursors.add(nextCursor).size >= MAX_PAGES) return ending(`was cut off after ${MAX_PAGES} pages`);
    cursor = nextCursor;
  }
}

function withoutEnvelope(result: JsonObject): JsonObject {
  return withoutMeta(omit(result, ['resultType', 'ttlMs', 'cacheScope']), [MetaKey.serverInfo]);
}

/** Keeps the well-formed definitions. Clients reject a whole list over one that is not. */
class Collection {
  private readonly items = new Map<string, JsonObject>();
  private readonly faults = new Set<string>();
  private size = 0;

  constructor(
    private readonly kind: ListKind,
    private readonly era: Era,
  ) {}

  /** Returns the limit that was passed, if one was. */
  add(page: readonly Json[]): string | undefined {
    const { key, noun } = LISTS[this.kind];
    for (const item of page) {
      this.size += writeJson(item).length;
      if (this.items.size >= MAX_ITEMS) return `${MAX_ITEMS} entries`;
      if (this.size > MAX_LIST_MIB * 1024 * 1024) return `${MAX_LIST_MIB} MiB`;
      const definition = asObject(item) ?? {};
      const name = typeof definition[key] === 'string' ? definition[key] : '';
      const flaw = this.items.has(name) ? 'it was listed before' : flawIn(this.kind, definition, this.era);
      if (flaw === undefined) this.items.set(name, definition);
      else if (this.faults.size < MAX_FAULTS)
        this.faults.add(`The ${noun} ${quoted(name)} was left out: ${flaw}.`);
    }
    return undefined;
  }

  toList(extras: JsonObject, fault: string | undefined): List {
    return {
      items: [...this.items.values()],
      extras,
      faults: fault ? [fault, ...this.faults] : [...this.faults],
    };
  }
}
