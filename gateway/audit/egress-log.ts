import type pg from 'pg';
import type { HostActivity } from '../../core/model/api.js';
import type { EgressAttempt } from '../../core/model/egress.js';
import type { EventLog } from './event-log.js';
import { IS_LISTED } from './reading/stored-events.js';
import { nameOf } from './redaction/excerpt.js';
import type { Redactor } from './redaction/redactor.js';
import type { Sealer } from './sealing/sealer.js';

const MAX_HOST_LENGTH = 255;
const MAX_HOSTS_SHOWN = 500;
const MAX_EVENTS_SUMMED = 20_000;

const HOSTS = `
  SELECT host, port,
    coalesce(sum(count) FILTER (WHERE action = 'egress.allowed'), 0)::float8 AS allowed,
    coalesce(sum(count) FILTER (WHERE action = 'egress.blocked'), 0)::float8 AS blocked,
    max(time) AS "lastAttempt",
    (array_agg(reason ORDER BY position DESC))[1] AS "lastReason",
    (array_agg(address ORDER BY position DESC))[1] AS "lastAddress"
  FROM (
    SELECT * FROM audit_events
    WHERE ${IS_LISTED} AND leaf::json ->> 'server' = $1 AND leaf LIKE '%"action":"egress.%'
    ORDER BY position DESC LIMIT ${MAX_EVENTS_SUMMED}
  ) AS recent,
    json_to_record(leaf::json) AS event(action text, time text),
    json_to_record(details::json -> 'data') AS attempt(host text, port int, reason text, address text, count bigint)
  GROUP BY host, port ORDER BY max(position) DESC LIMIT ${MAX_HOSTS_SHOWN}`;

/** The connections that sandboxed servers try to make. */
export class EgressLog {
  constructor(
    private readonly events: EventLog,
    private readonly redactor: Redactor,
    private readonly pool: pg.Pool,
    private readonly sealer: Sealer,
  ) {}

  record({ serverId, host, port, allowed, reason, address, count }: EgressAttempt): void {
    void this.events.attempt({
      action: allowed ? 'egress.allowed' : 'egress.blocked',
      server: { id: serverId },
      details: { host: nameOf(host, this.redactor, MAX_HOST_LENGTH), port, reason, address, count },
    });
  }

  /** Most recent first. */
  async hostsOf(serverId: string): Promise<HostActivity[]> {
    await this.sealer.freshen();
    return (await this.pool.query<HostActivity>(HOSTS, [serverId])).rows;
  }
}
