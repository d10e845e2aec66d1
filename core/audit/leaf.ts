import { hash } from 'node:crypto';
import type { AuditAction } from '../model/audit.js';
import type { Decision, Effect, Outcome, PayloadState } from '../model/calls.js';

/**
 * What the tree holds of an event. It can never be corrected, so it has only opaque ids, values from closed
 * sets, and commitments to the two parts that name people and things: the details and the payload.
 */
export interface Leaf {
  readonly v: 1;
  readonly position: number;
  readonly action: AuditAction;
  readonly time: string;
  readonly call?: string;
  readonly actor?: string;
  readonly server?: string;
  readonly details: string;
  readonly payload?: string;
  /** A digest of the payload's ciphertext, by which a database is checked without decrypting it. */
  readonly stored?: string;
}

/** Each event of a call repeats all that is known of it, so that any one stands as evidence alone. */
export interface CallLeaf extends Leaf {
  readonly call: string;
  readonly began: string;
  readonly decision: Decision;
  readonly reason?: string;
  readonly effect?: Effect;
  readonly policyVersion?: number;
  readonly approval?: string;
  readonly fingerprint?: string;
  readonly sourceDigest?: string;
  readonly safetyScore?: number;
  readonly rounds: number;
  readonly outcome?: Outcome;
  readonly durationMs?: number;
  /** Which content this event brought, its size in full, and how much of it was kept. */
  readonly part?: 'arguments' | 'result';
  readonly bytes?: number;
  readonly kept?: Exclude<PayloadState, 'erased'>;
}

/** What was taken out of the log: the events before a position, or their payloads, or one person's. */
export interface Erasure {
  readonly erased: 'payloads' | 'events';
  readonly before: number;
  readonly person?: string;
}

export interface CallDetails {
  readonly actor: string;
  readonly server?: string;
  readonly client?: string;
  readonly session?: string;
  readonly method: string;
  readonly tool?: string;
  readonly target?: string;
  readonly rules: readonly string[];
  readonly monitored?: readonly string[];
  readonly confirmedBy?: string;
  readonly approvedBy?: readonly string[];
  readonly traceId?: string;
}

export interface Payload {
  readonly text: string;
  /** SHA-256 of the whole, where `text` is only its start. */
  readonly digest?: string;
}

const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/;

export function isCallId(value: unknown): value is string {
  return typeof value === 'string' && UUID.test(value);
}

export function isCallLeaf(leaf: Leaf): leaf is CallLeaf {
  return leaf.action.startsWith('call.');
}

/** A part begins with a random salt. Once the part is gone, its commitment confirms no guess at it. */
export function commitmentTo(part: string): string {
  return hash('sha256', part, 'base64url');
}

export const STORED_DIGEST_LENGTH = 32;

export function storedDigestOf(ciphertext: Uint8Array): string {
  return hash('sha256', ciphertext).slice(0, STORED_DIGEST_LENGTH);
}

export function writePayload(salt: string, { text, digest }: Payload): string {
  return digest === undefined ? `${salt}\n${text}` : `${salt} ${digest}\n${text}`;
}

export function readPayload(part: string): Payload {
  const end = part.indexOf('\n');
  return { text: part.slice(end + 1), digest: part.slice(0, end).split(' ')[1] };
}

/** Without a digest of its own, a value that fails to parse is one that somebody damaged. */
export function parsePart<Part>(text: string | null): Part | undefined {
  try {
    const value: unknown = JSON.parse(text ?? '');
    return typeof value === 'object' && value !== null ? (value as Part) : undefined;
  } catch {
    return undefined;
  }
}
