import type pg from 'pg';
import { GroupCommit } from '../../core/db/group-commit.js';
import type { Json } from '../../core/json/value.js';
import type { Decision, Outcome } from '../../core/model/api.js';
import type { PayloadMode } from '../../core/model/audit.js';
import type { KnownSecrets } from '../../core/secrets/known-secrets.js';
import { shorten, storable } from '../../core/text/printable.js';
import { recordedArguments } from './arguments.js';

const MAX_TEXT_LENGTH = 2048;

/** What is known of a call before it is decided. */
export interface CallSubject {
  readonly id: string;
  readonly time: Date;
  readonly actor: string;
  readonly actorId: string;
  readonly client?: string;
  readonly session?: string;
  readonly method: string;
  readonly server?: string;
  readonly serverId?: string;
  readonly tool?: string;
  readonly target?: string;
  readonly fingerprint?: string;
  readonly safetyScore?: number;
  readonly arguments?: Json;
  /** The package's integrity hash or the image's digest. */
  readonly sourceDigest?: string;
  readonly traceId?: string;
  /** The server's own setting, if it has one. */
  readonly payloads?: PayloadMode;
}

export interface CallState {
  readonly decision: Decision;
  readonly reason?: string;
  readonly rules: readonly string[];
  /** What policy said, where the call got that far. */
  readonly effect?: 'allow' | 'confirm' | 'approve' | 'deny';
  readonly policyVersion?: number;
  /** What rules in monitor mode would have done, as `RULE:EFFECT`. */
  readonly monitored?: readonly string[];
  readonly confirmedBy?: string;
  /** The second people who approved it. */
  readonly approvedBy?: readonly string[];
  readonly approvalId?: string;
  readonly rounds: number;
  readonly outcome?: Outcome;
  readonly durationMs?: number;
  /** The server's result or error, given with the outcome. */
  readonly result?: Json;
}

/** One statement for a whole batch. A later state of a call replaces its earlier one, and its subject stays. */
const WRITE = {
  name: 'write-calls',
  text: `
    INSERT INTO calls (
      id, time, actor, actor_id, client, session, method, server, server_id, tool, target, fingerprint,
      safety_score, arguments, arguments_truncated, decision, reason, rules, confirmed_by, rounds, outcome, duration_ms
    )
    SELECT * FROM json_to_recordset($1) AS batch(
      id uuid, time timestamptz, actor text, "actorId" uuid, client text, session text, method text, server text,
      "serverId" uuid, tool text, target text, fingerprint text, "safetyScore" int, arguments text, truncated boolean,
      decision text, reason text, rules text[], "confirmedBy" text, rounds int, outcome text, "durationMs" int
    )
    ON CONFLICT (id) DO UPDATE SET
      decision = excluded.decision, reason = excluded.reason, rules = excluded.rules,
      confirmed_by = excluded.confirmed_by, rounds = excluded.rounds,
      outcome = excluded.outcome, duration_ms = excluded.duration_ms`,
};

/** The only writer of the `calls` table. */
export class CallLog {
  private readonly commits: GroupCommit<string>;

  constructor(
    pool: pg.Pool,
    private readonly secrets: KnownSecrets,
  ) {
    const write = async (rows: readonly string[]): Promise<void> => {
      await pool.query({ ...WRITE, values: [`[${rows.join()}]`] });
    };
    this.commits = new GroupCommit(write, {
      batchItems: 500,
      batchBytes: 8 << 20,
      queueItems: 20_000,
      waitMs: 5000,
    });
  }

  /** Resolves once the record is on disk. `isFirst` is false where the subject is known to be stored already. */
  record(subject: CallSubject, state: CallState, isFirst: boolean): Promise<void> {
    const clean = (text: string | undefined): string | undefined =>
      text === undefined ? undefined : storable(shorten(this.secrets.redact(text), MAX_TEXT_LENGTH));
    const args =
      isFirst && subject.arguments !== undefined
        ? recordedArguments(subject.arguments, this.secrets)
        : undefined;
    const row = JSON.stringify({
      ...subject,
      ...state,
      client: clean(subject.client),
      method: clean(subject.method),
      tool: clean(subject.tool),
      target: clean(subject.target),
      arguments: args?.text,
      result: undefined,
      truncated: args?.truncated ?? false,
    });
    return this.commits.add(row, row.length);
  }

  drained(): Promise<void> {
    return this.commits.drained();
  }
}
