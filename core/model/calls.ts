export const DECISIONS = ['allowed', 'denied', 'pending'] as const;
export type Decision = (typeof DECISIONS)[number];

export const OUTCOMES = ['ok', 'error', 'cancelled', 'unknown'] as const;
export type Outcome = (typeof OUTCOMES)[number];

export type Effect = 'allow' | 'confirm' | 'approve' | 'deny';

/** How much of a payload the record holds. It is `whole` also where redaction found nothing to hide. */
export type PayloadState = 'whole' | 'redacted' | 'truncated' | 'erased' | 'not-kept';

/** One call, with its latest decision. */
export interface CallRecord {
  readonly id: string;
  /** ISO 8601. */
  readonly time: string;
  readonly actor: string;
  readonly actorId: string;
  /** As the client named itself, so unverified. */
  readonly client: string | null;
  readonly session: string | null;
  readonly method: string;
  readonly server: string | null;
  /** The server's own name for the tool. */
  readonly tool: string | null;
  /** The prompt's name or the resource's URI. */
  readonly target: string | null;
  readonly decision: Decision;
  /** A stable code for why it was denied, such as `policy`, `declined` or `unknown-tool`. */
  readonly reason: string | null;
  readonly rules: readonly string[];
  /** What policy said, where the call got that far. */
  readonly effect: Effect | null;
  readonly policyVersion: number | null;
  /** What rules in monitor mode would have done, as `RULE:EFFECT`. */
  readonly monitored: readonly string[];
  /** The second people who approved it. */
  readonly approvedBy: readonly string[];
  /** Who consented, where a rule asked. */
  readonly confirmedBy: string | null;
  readonly approvalId: string | null;
  /** Of the definition that was called. */
  readonly fingerprint: string | null;
  /** The package's integrity hash or the image's digest. */
  readonly sourceDigest: string | null;
  readonly safetyScore: number | null;
  readonly traceId: string | null;
  /** How often it was cleared to be sent: once, plus each continuation. */
  readonly rounds: number;
  /** Null where nothing was sent. */
  readonly outcome: Outcome | null;
  readonly durationMs: number | null;
  /** JSON text as it was sent, apart from redaction, so that large numbers keep their digits. */
  readonly argumentsText: string | null;
  /** Set where `argumentsText` is only the start of longer arguments. */
  readonly argumentsTruncated: boolean;
  readonly argumentsState: PayloadState;
  /** SHA-256 of the whole text, where it is truncated. */
  readonly argumentsDigest: string | null;
  readonly argumentsBytes: number | null;
  readonly resultBytes: number | null;
  /** The positions of its events in the log. */
  readonly events: readonly number[];
}

/** A call that is read by its id comes with the server's answer. */
export interface CallWithResult extends CallRecord {
  readonly resultText: string | null;
  /** Null where there was no answer. */
  readonly resultState: PayloadState | null;
  readonly resultDigest: string | null;
}

export interface CallPage {
  /** Newest first. */
  readonly calls: readonly CallRecord[];
  /** Pass as `cursor` for the next, older page. */
  readonly nextCursor: string | null;
  /** For a search by text: how many calls were decrypted. Such a page may be short although more follow. */
  readonly examined?: number;
}

export interface CallChanges {
  /** Oldest first. */
  readonly calls: readonly CallRecord[];
  /** Pass as `from` to go on. */
  readonly next: number;
  readonly more: boolean;
}

export interface CallCount {
  /** The start of the interval. */
  readonly time: string;
  readonly allowed: number;
  readonly denied: number;
  readonly pending: number;
  /** The allowed calls that ended in an error. */
  readonly errors: number;
}

/** Calls that have ended: those that were refused, and those that were sent and have an outcome. */
export interface CallTotals {
  readonly calls: number;
  readonly denied: number;
  readonly errors: number;
}

/** Of the calls that were sent, to within a tenth. Null where there were none. */
export interface Latency {
  readonly p50Ms: number | null;
  readonly p95Ms: number | null;
}

export interface CallSummary {
  readonly totals: CallTotals & Latency;
  /** Oldest first, with the empty ones too. */
  readonly intervals: readonly (CallTotals & Latency & { readonly time: string })[];
  /** The ten busiest of each. */
  readonly tools: readonly (CallTotals & { readonly server: string; readonly tool: string })[];
  readonly users: readonly (CallTotals & { readonly user: string })[];
}

/** What a user may see of their own call. Payloads are for auditors and admins. */
export type OwnCall = Pick<
  CallRecord,
  | 'id'
  | 'time'
  | 'client'
  | 'method'
  | 'server'
  | 'tool'
  | 'target'
  | 'decision'
  | 'reason'
  | 'rules'
  | 'outcome'
  | 'durationMs'
>;

export interface OwnCallPage extends Pick<CallPage, 'nextCursor'> {
  readonly calls: readonly OwnCall[];
}
