import type { Protection, SandboxKind } from './sandbox.js';
import type { SafetyScore } from './scores.js';
import type { SourceKind } from './server.js';

export const ROLES = ['admin', 'auditor', 'approver'] as const;
export type Role = (typeof ROLES)[number];

/** The body of every failed API request. */
export interface ApiError {
  readonly error: { readonly code: string; readonly message: string };
}

export interface SignedInUser {
  readonly name: string;
  readonly roles: readonly Role[];
}

/** `ready` means that its tools are known and it can be called, even while no process runs. */
export type ServerState = 'installing' | 'starting' | 'ready' | 'failed';

export interface ServerStatus {
  readonly id: string;
  readonly name: string;
  readonly state: ServerState;
  /** What a server that is not ready is doing now. */
  readonly progress: string | null;
  readonly error: string | null;
  readonly source: { readonly kind: SourceKind; readonly reference: string };
  readonly version: string | null;
  readonly managedBy: 'config' | 'api';
  /** Null for a remote server, and until a sandbox is chosen. */
  readonly sandbox: SandboxKind | null;
  readonly mechanism: string | null;
  readonly protections: readonly Protection[];
  readonly warnings: readonly string[];
  readonly tools: number;
  /** Processes or remote sessions open now. */
  readonly instances: number;
  /** Null for a server with no package identity: its band is `unscored`. */
  readonly safety: SafetyScore | null;
}

export const DECISIONS = ['allowed', 'denied', 'pending'] as const;
export type Decision = (typeof DECISIONS)[number];

export const OUTCOMES = ['ok', 'error', 'cancelled', 'unknown'] as const;
export type Outcome = (typeof OUTCOMES)[number];

/** One call, with its latest decision. */
export interface CallRecord {
  readonly id: string;
  /** ISO 8601. */
  readonly time: string;
  readonly actor: string;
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
  /** Who consented, where a rule asked. */
  readonly confirmedBy: string | null;
  readonly safetyScore: number | null;
  /** Null where nothing was sent. */
  readonly outcome: Outcome | null;
  readonly durationMs: number | null;
  /** JSON text, exactly as it was sent, so that large numbers keep their digits. */
  readonly argumentsText: string | null;
  /** Set where `argumentsText` is only the start of longer arguments. */
  readonly argumentsTruncated: boolean;
}

export interface CallPage {
  /** Newest first. */
  readonly calls: readonly CallRecord[];
  /** Pass as `cursor` for the next, older page. */
  readonly nextCursor: string | null;
}
