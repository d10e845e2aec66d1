import type { FieldProblem } from './field-error.js';
import type { LintReport } from './lint.js';
import type { Protection, SandboxKind } from './sandbox.js';
import type { QualityScore, SafetyScore } from './scores.js';
import type { SourceKind } from './server.js';

export const ROLES = ['admin', 'auditor', 'approver'] as const;
export type Role = (typeof ROLES)[number];

/** The body of every failed API request. */
export interface ApiError {
  readonly error: {
    readonly code: string;
    readonly message: string;
    readonly fields?: readonly FieldProblem[];
  };
}

export interface SignedInUser {
  readonly name: string;
  readonly roles: readonly Role[];
}

/**
 * `ready` means that its tools are known and it can be called, even while no process runs.
 * An `unconnected` one lists them only once somebody has connected an account.
 */
export type ServerState = 'installing' | 'starting' | 'unconnected' | 'disabled' | 'ready' | 'failed';

export interface ServerStatus {
  readonly id: string;
  readonly name: string;
  readonly state: ServerState;
  /** One that is not is set up and scanned all the same. It is then `disabled`, and no client can reach it. */
  readonly enabled: boolean;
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
  /** How many of its tools wait for an admin to accept them. */
  readonly held: number;
  /** Processes or remote sessions open now. */
  readonly instances: number;
  /** Null for a server with no package identity: its band is `unscored`. */
  readonly safety: SafetyScore | null;
  readonly quality: QualityScore | null;
  readonly design: Pick<LintReport, 'grade' | 'tokens'> | null;
}

export type * from './alerts.js';
export type * from './calls.js';
export type * from './consent.js';

export interface LogLine {
  /** Counts up from the gateway's start. Pass the last one as `after` to follow the log. */
  readonly number: number;
  readonly time: string;
  readonly text: string;
}

/** An `mcp` token calls tools, an `api` token uses this API, and neither works on the other's routes. */
export const TOKEN_KINDS = ['mcp', 'api'] as const;
export type TokenKind = (typeof TOKEN_KINDS)[number];

export interface IssuedToken {
  readonly id: string;
  /** Shown once. Only its hash is stored. */
  readonly token: string;
}

export interface TokenSummary {
  readonly id: string;
  readonly kind: TokenKind;
  readonly user: string;
  readonly groups: readonly string[];
  readonly roles: readonly Role[];
  readonly createdAt: string;
}

export interface SecretSummary {
  readonly name: string;
  readonly updatedAt: string;
  /** The servers whose entries refer to it. */
  readonly usedBy: readonly string[];
}

/** A host that a sandboxed server tried to reach. */
export interface HostActivity {
  readonly host: string;
  readonly port: number;
  readonly allowed: number;
  readonly blocked: number;
  readonly lastAttempt: string;
  /** Why the last attempt was blocked, or null if it went through. */
  readonly lastReason: string | null;
  /** Where the name led, if that is why it was blocked. Such an address needs a grant of its own. */
  readonly lastAddress: string | null;
}

export interface ServerHosts {
  /** The egress list in force. */
  readonly granted: readonly string[];
  readonly attempts: readonly HostActivity[];
}

/** One finding of `gatehouse doctor`. */
export interface Check {
  readonly name: string;
  readonly ok: boolean;
  readonly detail: string;
  readonly remedy?: string;
}
