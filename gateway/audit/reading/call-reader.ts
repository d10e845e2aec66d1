import type { JsonObject } from '../../../core/json/value.js';
import type {
  CallChanges,
  CallPage,
  CallRecord,
  CallWithResult,
  OwnCall,
  OwnCallPage,
} from '../../../core/model/calls.js';
import type { EventLog } from '../event-log.js';
import type { Party } from '../events.js';
import { indexable } from '../sealing/call-index.js';
import type { Sealer } from '../sealing/sealer.js';
import type { CallSearch } from './call-search.js';
import type { CallFilters, CallQuery, ChangesQuery, OwnCallsQuery } from './queries.js';

const PAGE_SIZE = 200;

type Query = Partial<CallQuery & ChangesQuery>;

/** The way to calls and their payloads. Nothing is handed out before its reading is on record. */
export class CallReader {
  constructor(
    private readonly search: CallSearch,
    private readonly events: EventLog,
    private readonly sealer: Sealer,
  ) {}

  async page(query: CallQuery, reader: Party): Promise<CallPage> {
    if (query.cursor === undefined) await this.sealer.freshen();
    const page = await this.search.page(query);
    // Finding no match also tells something of the payloads that were searched.
    if (page.calls.length > 0 || query.text !== undefined)
      await this.recordReading(reader, query, page.calls);
    return page;
  }

  /** Shows no payload, so there is no reading to record. A name may have been somebody else's before. */
  async own(query: OwnCallsQuery, { id, name }: Party): Promise<OwnCallPage> {
    if (query.cursor === undefined) await this.sealer.freshen();
    const { calls, nextCursor } = await this.search.page({ ...query, actor: indexable(name) });
    return { calls: calls.filter(({ actorId }) => actorId === id).map(ownView), nextCursor };
  }

  async changes(query: ChangesQuery, reader: Party): Promise<CallChanges> {
    const changes = await this.search.changes(query);
    if (changes.calls.length > 0) await this.recordReading(reader, query, changes.calls);
    return changes;
  }

  async byId(id: string, reader: Party): Promise<CallWithResult | undefined> {
    await this.sealer.freshen();
    const call = await this.search.byId(id);
    if (call)
      await this.events.record({
        action: 'audit.read',
        actor: reader,
        callId: call.id,
        details: { calls: 1 },
      });
    return call;
  }

  /** Newest first. */
  async *all(filters: CallFilters, reader: Party): AsyncGenerator<CallRecord> {
    for (let cursor: string | null | undefined; cursor !== null;) {
      const page = await this.page({ ...filters, cursor, limit: PAGE_SIZE }, reader);
      yield* page.calls;
      cursor = page.nextCursor;
    }
  }

  /** Each call is named by its first event, which is a fifth as long as its id. */
  private recordReading(actor: Party, query: Query, calls: readonly CallRecord[]): Promise<void> {
    const events = calls.map(({ events: [first = null] }) => first);
    return this.events.record({
      action: 'audit.read',
      actor,
      details: { calls: calls.length, filters: describe(query), events },
    });
  }
}

function ownView(call: CallRecord): OwnCall {
  const { id, time, client, method, server, tool, target, decision, reason, rules, outcome, durationMs } =
    call;
  return { id, time, client, method, server, tool, target, decision, reason, rules, outcome, durationMs };
}

/** The text that was looked for may be the very secret that someone fears was leaked. */
function describe({
  since,
  until,
  text,
  limit: _limit,
  cursor: _cursor,
  from: _from,
  ...exact
}: Query): JsonObject {
  const byText = text === undefined ? undefined : true;
  return { ...exact, since: since?.toISOString(), until: until?.toISOString(), byText };
}
