import type { FactSourceId } from '../../core/model/scan.js';
import { PUBLIC_REGISTRY } from '../../core/net/npm-config.js';
import type { Quota } from './rate-limit.js';

export interface SourceTerms {
  /** Completes "Cannot get …". */
  readonly subject: string;
  readonly publicUrl: string;
  readonly deadlineMs: number;
  readonly maxBytes: number;
  readonly quotas: readonly Quota[];
  readonly quotasWithToken?: readonly Quota[];
  /** How long an answer is kept even when a scan is demanded. */
  readonly keepMs?: number;
}

const [SECOND, MINUTE, HOUR, DAY] = [1000, 60_000, 3_600_000, 86_400_000];
const MIB = 1024 * 1024;

/** For sources that publish no limit. */
const COURTESY = [{ requests: 20, perMs: SECOND }];
/** A package with thousands of releases has a document of some tens of megabytes. */
const REGISTRY = {
  subject: 'its registry entry',
  deadlineMs: 30 * SECOND,
  maxBytes: 128 * MIB,
  quotas: COURTESY,
};
/** A firewall that admits only the registry may drop other packets silently, so these are not waited out. */
const ASIDE = { deadlineMs: 4 * SECOND, maxBytes: MIB, quotas: COURTESY };

export const SOURCE_TERMS: Readonly<Record<FactSourceId, SourceTerms>> = {
  npm: { ...REGISTRY, publicUrl: new URL(PUBLIC_REGISTRY).origin },
  pypi: { ...REGISTRY, publicUrl: 'https://pypi.org' },
  npmDownloads: { ...ASIDE, subject: 'its download count', publicUrl: 'https://api.npmjs.org' },
  pypistats: {
    ...ASIDE,
    subject: 'its download count',
    publicUrl: 'https://pypistats.org',
    quotas: [
      { requests: 5, perMs: SECOND },
      { requests: 30, perMs: MINUTE },
    ],
    keepMs: DAY,
  },
  github: {
    ...ASIDE,
    subject: 'its repository',
    publicUrl: 'https://api.github.com',
    // A page of issues or releases carries all of their text.
    maxBytes: 8 * MIB,
    quotas: [{ requests: 60, perMs: HOUR }],
    quotasWithToken: [
      { requests: 900, perMs: MINUTE },
      { requests: 5000, perMs: HOUR },
    ],
  },
  osv: {
    ...ASIDE,
    subject: 'its known vulnerabilities',
    publicUrl: 'https://api.osv.dev',
    maxBytes: 32 * MIB,
  },
};
