import type { Listed, ScanResult, ScanTarget, SnapshotChanges, StartTest } from '../../core/model/scan.js';
import type { Standing } from '../assess.js';
import type { Dossier } from '../facts/dossier.js';

export const JOB_KINDS = ['score', 'start-test'] as const;
export type JobKind = (typeof JOB_KINDS)[number];

/** All that is kept about one server between jobs, as plain JSON. */
export interface ScanState {
  readonly target: ScanTarget;
  /** A digest of the release and the settings that it is scanned under. */
  readonly basis: string;
  /** Counts the requests, so that a job can tell that it has been overtaken. */
  readonly request: number;
  /** Set from a demand until its scores are in. */
  readonly isDemanded: boolean;
  /** Scans in a row in which a look-up failed. */
  readonly failures: number;
  readonly scannedAt?: string;
  readonly dossier?: Dossier;
  readonly standing?: Standing;
  readonly startTest?: StartTest;
  /** What the start test listed, kept here only while the gateway has no listing of its own. */
  readonly tested?: Listed;
  readonly changes?: SnapshotChanges;
}

export interface StoredScan {
  readonly state: ScanState;
  readonly testDueAt: Date | null;
}

/** What is left out stays as it is. */
export interface ScanUpdate {
  readonly state: ScanState;
  readonly result?: ScanResult | null;
  readonly scoreDueAt?: Date;
  /** Null: to be set by the next scores, which always come first. */
  readonly testDueAt?: Date | null;
}

/** A package counts once its registry has described it. Anything else has nothing to wait for. */
export function isIdentified({ dossier }: ScanState): boolean {
  return dossier === undefined || dossier.release.facts !== undefined;
}
