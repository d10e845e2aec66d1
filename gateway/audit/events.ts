import type { Json, JsonObject } from '../../core/json/value.js';
import type { ChangeAction, EventAction } from '../../core/model/audit.js';

/** A user or a server: the id that never changes, and the name that it had at the time. */
export interface Party {
  readonly id: string;
  readonly name: string;
}

export interface AuditEvent {
  readonly action: EventAction | 'audit.read';
  readonly actor?: Party;
  readonly server?: Party;
  readonly callId?: string;
  readonly details?: JsonObject;
}

export interface AdminChange {
  readonly action: ChangeAction;
  /** Absent where the gateway acts by itself, as when it loads its config file. */
  readonly actor?: Party;
  readonly server?: Party;
  readonly before: Json | undefined;
  readonly after: Json | undefined;
}

export interface FailedLogin {
  readonly address: string;
  readonly route: 'mcp' | 'api' | 'sign-in';
}
