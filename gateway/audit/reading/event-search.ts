import type { Database } from '../../../core/db/database.js';
import type { EventPage } from '../../../core/model/audit.js';
import { Conditions, type EventQuery } from './queries.js';
import { EVENT_COLUMNS, eventRecordOf, IS_LISTED, type StoredEvent } from './stored-events.js';

/** Matched as text: PostgreSQL's JSON operators refuse a document that holds `\u0000` anywhere. */
const HAS_NAME = `strpos(split_part(details, ',"data":', 1), ?) > 0`;

/** Every event but the steps of calls, newest first. */
export async function searchEvents({ pool, prisma }: Database, query: EventQuery): Promise<EventPage> {
  const { action, actor, server: name, call, since, until, cursor, limit } = query;
  // An attempt at egress knows only the id of its server, and a removed server is known only by its name.
  const server = name && (await prisma.server.findUnique({ where: { name }, select: { id: true } }));
  const { sql, values } = new Conditions()
    .add(IS_LISTED)
    .add(`leaf::json ->> 'action' = ?`, action)
    .add(`leaf::json ->> 'call' = ?`, call)
    .add(HAS_NAME, actor && `"actor":${JSON.stringify(actor)}`)
    .add(
      `(${HAS_NAME} OR strpos(leaf, ?) > 0)`,
      name && `"server":${JSON.stringify(name)}`,
      `"server":"${server ? server.id : ''}"`,
    )
    .add(`(leaf::json ->> 'time')::timestamptz >= ?`, since)
    .add(`(leaf::json ->> 'time')::timestamptz < ?`, until)
    .add('position < ?', cursor);
  const { rows } = await pool.query<StoredEvent>(
    `SELECT ${EVENT_COLUMNS} FROM audit_events WHERE ${sql} ORDER BY audit_events.position DESC LIMIT ${limit + 1}`,
    values,
  );
  const page = rows.slice(0, limit);
  return {
    events: page.flatMap((event) => eventRecordOf(event) ?? []),
    nextCursor: rows.length > limit ? String(page.at(-1)?.position) : null,
  };
}
