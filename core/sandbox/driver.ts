import type { Protection, SandboxKind } from '../model/sandbox.js';
import type { Mount, ResourceLimits } from '../model/server.js';
import type { Network } from './egress/network.js';
import type { RunningProgram } from './supervise.js';

/** The language runtime that a program needs around it. */
export type Runner = 'node' | 'python';

export interface Account {
  readonly uid: number;
  readonly gid: number;
}

/** Everything that one program gets. Servers and their installs are both run from a plan. */
export interface SandboxPlan {
  readonly serverName: string;
  readonly program: { readonly runner: Runner; readonly command: string } | { readonly image: ResolvedImage };
  readonly args: readonly string[];
  readonly env: Readonly<Record<string, string>>;
  /** Real paths, already checked. */
  /** Only an unconfined program has one of its own. */
  readonly cwd?: string;
  readonly mounts: readonly Mount[];
  readonly account: Account;
  readonly limits: ResourceLimits;
  readonly network: Network;
}

export interface ResolvedImage {
  readonly id: string;
  /** Paths where the image asks the engine for a volume. */
  readonly volumes: readonly string[];
}

export interface Driver {
  readonly kind: SandboxKind;
  readonly mechanism: string;
  readonly protections: readonly Protection[];
  /** Names what an install is built against. One made for another platform is not reused. */
  platform(runner: Runner): string;
  start(plan: SandboxPlan, signal: AbortSignal): Promise<RunningProgram>;
}

/** What every sandbox gives. Filters and limits depend on the driver. */
export const ISOLATION: readonly Protection[] = [
  'files',
  'network',
  'environment',
  'non-root',
  'read-only-root',
  'no-capabilities',
  'no-new-privileges',
];

/** Paths inside a sandbox. */
export const INSIDE = {
  /** Reserved: no mount of an admin's may lie here. */
  root: '/gatehouse',
  install: '/gatehouse/server',
  support: '/gatehouse/support',
  programs: '/gatehouse/bin',
  scratch: '/tmp',
} as const;
