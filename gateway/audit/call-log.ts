import { type CallDetails, type CallLeaf, isCallId } from '../../core/audit/leaf.js';
import type { Json } from '../../core/json/value.js';
import { writeJson } from '../../core/json/write.js';
import type { AuditSettings, PayloadMode } from '../../core/model/audit.js';
import type { Decision, Effect, Outcome } from '../../core/model/calls.js';
import type { KnownSecrets } from '../../core/secrets/known-secrets.js';
import { type Details, type Journal, membersOf, saltedDetails } from './journal.js';
import type { PayloadCipher } from './payloads.js';
import { excerptOf, nameOf } from './redaction/excerpt.js';
import { Redactor } from './redaction/redactor.js';

const MAX_TARGET_LENGTH = 2048;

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
  readonly effect?: Effect;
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

/** Where the events of calls go. */
export class CallLog {
  private readonly redactors: Readonly<Record<'full' | 'redacted', Redactor>>;

  constructor(
    readonly journal: Journal,
    readonly cipher: PayloadCipher,
    readonly settings: AuditSettings,
    known: KnownSecrets,
  ) {
    this.redactors = { full: new Redactor(known), redacted: new Redactor(known, settings.redact) };
  }

  writerFor(subject: CallSubject): CallWriter {
    if (!isCallId(subject.id)) throw new Error('The id of a call must be a UUID');
    const mode = subject.payloads ?? this.settings.payloads;
    return new CallWriter(this, subject, mode, this.redactors[mode === 'full' ? mode : 'redacted']);
  }

  /** For a step that stands alone. */
  async record(subject: CallSubject, state: CallState, isFirst: boolean): Promise<void> {
    await this.writerFor(subject).record(state, isFirst);
  }
}

/** Writes an event for each step of one call. What the steps share is redacted and written out once. */
export class CallWriter {
  private readonly shared: string;
  private latest: { readonly state: CallState; readonly details: Details } | undefined;

  constructor(
    private readonly log: CallLog,
    readonly subject: CallSubject,
    private readonly mode: PayloadMode,
    private readonly redactor: Redactor,
  ) {
    this.shared = membersOf<CallLeaf>({
      call: subject.id,
      began: log.journal.times.of(subject.time.getTime()),
      actor: subject.actorId,
      server: subject.serverId,
      fingerprint: subject.fingerprint,
      sourceDigest: subject.sourceDigest,
      safetyScore: subject.safetyScore,
    });
  }

  /** Resolves once the record is on disk. `isFirst` is false where the arguments are known to be stored already. */
  record(state: CallState, isFirst: boolean): Promise<unknown> {
    const args = isFirst ? this.subject.arguments : undefined;
    if (args === undefined) return this.write(state, 'result', state.result);
    if (state.result === undefined) return this.write(state, 'arguments', args);
    // An event has one payload.
    return Promise.all([
      this.write({ ...state, outcome: undefined, durationMs: undefined }, 'arguments', args),
      this.write(state, 'result', state.result),
    ]);
  }

  private write(state: CallState, part: 'arguments' | 'result', content: Json | undefined): Promise<void> {
    const { journal, cipher, settings } = this.log;
    const json = content === undefined ? undefined : writeJson(content);
    const maxLength = part === 'result' ? settings.maxResultLength : settings.maxArgumentsLength;
    const excerpt =
      json === undefined || this.mode === 'metadata' ? undefined : excerptOf(json, maxLength, this.redactor);

    const own = membersOf<CallLeaf>({
      decision: state.decision,
      reason: state.reason,
      effect: state.effect,
      policyVersion: state.policyVersion,
      approval: state.approvalId,
      rounds: state.rounds,
      outcome: state.outcome,
      durationMs: state.durationMs,
      part: json === undefined ? undefined : part,
      bytes: json === undefined ? undefined : Buffer.byteLength(json),
      kept: json === undefined ? undefined : (excerpt?.kept ?? 'not-kept'),
    });
    const members = `"action":"call.${state.outcome === undefined ? state.decision : 'finished'}",${this.shared},${own}`;
    return journal.append(members, this.detailsAt(state), excerpt && cipher.seal(excerpt));
  }

  private detailsAt(state: CallState): Details {
    if (!this.latest || !hasSameNames(this.latest.state, state)) {
      const details = saltedDetails(JSON.stringify(detailsOf(this.subject, state, this.redactor)));
      this.latest = { state, details };
    }
    return this.latest.details;
  }
}

/** Covers all that `detailsOf` takes from a state. */
function hasSameNames(a: CallState, b: CallState): boolean {
  return (
    a.rules === b.rules &&
    a.monitored === b.monitored &&
    a.confirmedBy === b.confirmedBy &&
    a.approvedBy === b.approvedBy
  );
}

function detailsOf(subject: CallSubject, state: CallState, redactor: Redactor): CallDetails {
  const foreign = (text: string | undefined, maxLength?: number): string | undefined =>
    text === undefined ? undefined : nameOf(text, redactor, maxLength);
  return {
    actor: subject.actor,
    server: subject.server,
    client: foreign(subject.client),
    session: subject.session,
    method: nameOf(subject.method, redactor),
    tool: foreign(subject.tool),
    target: foreign(subject.target, MAX_TARGET_LENGTH),
    rules: state.rules,
    monitored: state.monitored?.length ? state.monitored : undefined,
    confirmedBy: state.confirmedBy,
    approvedBy: state.approvedBy?.length ? state.approvedBy : undefined,
    traceId: foreign(subject.traceId),
  };
}
