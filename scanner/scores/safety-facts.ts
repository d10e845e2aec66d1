import type { Ecosystem } from '../facts/package-identity.js';

/**
 * What the Safety formula reads. `undefined` always means that the fact was never seen, which is
 * not the same as `null`, `false` or 0: those were seen, and say that the thing is absent.
 */
export interface SafetyFacts {
  /** Undefined for an image or an address. */
  readonly ecosystem: Ecosystem | undefined;
  readonly name: string;
  /** The publisher's notice. */
  readonly deprecation: string | null | undefined;
  /** The commands that an install would run, by the name of their hook. */
  readonly installScripts: Readonly<Record<string, string>> | undefined;
  readonly archived: boolean | undefined;
  readonly lastActivity: Date | undefined;
  readonly repository: string | null | undefined;
  /** Set where the repository that it names turned out to be gone or private. */
  readonly repositoryIsHidden?: boolean;
  readonly license: string | null | undefined;
  /** Whether it has a program to start or an endpoint to connect to. */
  readonly runnable: boolean | undefined;
  readonly publisher: string | null | undefined;
  /** Set where the official registry lists it, under a namespace whose owner it checked. */
  readonly verifiedNamespace?: string;
  readonly weeklyDownloads: number | undefined;
}
