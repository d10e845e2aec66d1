import type { CallDetails, CallLeaf } from '../../core/audit/leaf.js';
import type { Json } from '../../core/json/value.js';
import { writeJson } from '../../core/json/write.js';
import type { AuditSettings, PayloadMode } from '../../core/model/audit.js';
import type { Decision, Effect, Outcome } from '../../core/model/calls.js';
import type { KnownSecrets } from '../../core/secrets/known-secrets.js';
import type { Journal, LeafFields } from './journal.js';
import type { PayloadCipher } from './payloads.js';
import { excerptOf, nameOf } from './redaction/excerpt.js';
import { Redactor } from './redaction/redactor.js';

const MAX_TARGET_LENGTH = 2048;
const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/;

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

/** Writes an event for each step of a call. */
export class CallLog {
  private readonly redactors: Readonly<Record<'full' | 'redacted', Redactor>>;

  constructor(
    private readonly journal: Journal,
    private readonly cipher: PayloadCipher,
    private readonly settings: AuditSettings,
    known: KnownSecrets,
  ) {
    this.redactors = { full: new Redactor(known), redacted: new Redactor(known, settings.redact) };
  }

  /** Resolves once the record is on disk. `isFirst` is false where the arguments are known to be stored already. */
  async record(subject: CallSubject, state: CallState, isFirst: boolean): Promise<void> {
    if (!UUID.test(subject.id)) throw new Error('The id of a call must be a UUID');
    const args = isFirst ? subject.arguments : undefined;
    if (args === undefined) return this.write(subject, state, 'result', state.result);
    if (state.result === undefined) return this.write(subject, state, 'arguments', args);
    // An event has one payload.
    await Promise.all([
      this.write(subject, { ...state, outcome: undefined, durationMs: undefined }, 'arguments', args),
      this.write(subject, state, 'result', state.result),
    ]);
  }

  private write(
    subject: CallSubject,
    state: CallState,
    part: 'arguments' | 'result',
    content: Json | undefined,
  ): Promise<void> {
    const mode = subject.payloads ?? this.settings.payloads;
    const redactor = this.redactors[mode === 'full' ? mode : 'redacted'];
    const json = content === undefined ? undefined : writeJson(content);
    const maxLength = part === 'result' ? this.settings.maxResultLength : this.settings.maxArgumentsLength;
    const excerpt =
      json === undefined || mode === 'metadata' ? undefined : excerptOf(json, maxLength, redactor);

    const fields: LeafFields<CallLeaf> = {
      action: state.outcome === undefined ? `call.${state.decision}` : 'call.finished',
      call: subject.id,
      began: subject.time.toISOString(),
      actor: subject.actorId,
      server: subject.serverId,
      fingerprint: subject.fingerprint,
      sourceDigest: subject.sourceDigest,
      safetyScore: subject.safetyScore,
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
    };
    const details = JSON.stringify(detailsOf(subject, state, redactor));
    return this.journal.append(fields, details, excerpt && this.cipher.seal(excerpt));
  }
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
