import type { SourceReport } from '../../core/model/crawl.js';

export const MIB = 1024 * 1024;

/** For one run, over all its sources. */
export interface Bounds {
  readonly records: number;
  readonly requests: number;
  readonly bytes: number;
  readonly ms: number;
}

export const RUN_BOUNDS: Bounds = { records: 50_000, requests: 500, bytes: 250 * MIB, ms: 15 * 60_000 };
export const SCHEDULED_BOUNDS: Bounds = { records: 100, requests: 20, bytes: 32 * MIB, ms: 3 * 60_000 };

export class BoundReached extends Error {
  override readonly name: string = 'BoundReached';

  constructor(readonly bound: NonNullable<SourceReport['bound']>) {
    super(`The run reached its bound on ${bound}`);
  }
}
