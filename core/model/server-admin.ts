import type { HostActivity, ServerHosts } from './api.js';
import type { Effect } from './calls.js';
import type { ServerSpec } from './server.js';

export interface ServerEntry {
  /** As in the config file, with its defaults. A value that may be a secret reads `[redacted]`. */
  readonly entry: ServerSpec;
  /** An edit names the revision that it started from. */
  readonly revision: number;
}

/** The positions of a tool's switch, mildest first. */
export const SWITCH_EFFECTS = ['allow', 'confirm', 'deny'] as const;
export type SwitchEffect = (typeof SWITCH_EFFECTS)[number];

/** What policy does with a tool, whoever calls it and with whatever arguments. */
export interface ToolAccess {
  readonly tool: string;
  readonly effect: Effect;
  /** The rules that restrict it, other than the switch's own. A milder position exempts the tool from them. */
  readonly restrictedBy: readonly { readonly id: string; readonly effect: Effect }[];
  /** False where no rule allows it to anybody. */
  readonly granted: boolean;
  /** The rules that decide it otherwise for some people or some arguments. */
  readonly variesBy: readonly string[];
}

export interface ServerAccess {
  readonly policyVersion: number;
  readonly managedBy: 'config' | 'api';
  readonly tools: readonly ToolAccess[];
}

export interface ManagedHosts extends ServerHosts {
  /** `config` where the config file declares the list, which then cannot be changed here. */
  readonly managedBy: 'config' | 'api';
}

export interface BlockedHost extends HostActivity {
  readonly server: string;
}
