import { defaultConfig, loadConfig } from '../../core/config/load.js';
import { InputError } from '../../core/model/errors.js';
import type { Review, ReviewOptions, ReviewTarget } from '../../core/model/review.js';
import { entryFor } from '../../scanner/review/entry.js';
import { formatReview, formatReviews } from '../../scanner/review/markdown.js';
import { Reviewer } from '../../scanner/review/reviewer.js';
import { note, print, printJson } from '../output.js';
import { readEntries, readOlder } from './files.js';

export interface ReviewFlags extends Omit<ReviewOptions, 'against'> {
  readonly against?: string;
  readonly config?: string;
  readonly json?: boolean;
}

const WORST_FIRST = ['REJECT', 'REQUEST_CHANGES', 'APPROVE'] as const;

export async function review(target: string, flags: ReviewFlags): Promise<void> {
  const bare = bareTarget(target);
  const { entries, isList } = bare ? { entries: [entryFor(bare)], isList: false } : await readEntries(target);
  if (isList && flags.against !== undefined)
    throw new InputError(`--against compares one server with one, and ${target} is a list.`);
  const options = {
    ...flags,
    against: flags.against === undefined ? undefined : await readOlder(flags.against),
  };

  const hostEnv = process.env;
  const config =
    flags.config === undefined ? defaultConfig() : (await loadConfig(flags.config, hostEnv)).config;
  const reviewer = new Reviewer({ settings: config.scanner, registries: config.sandbox.registries, hostEnv });
  const reviews: Review[] = [];
  try {
    for (const entry of entries) {
      if (isList && !flags.offline) note(`Reviewing ${entry.server.name}`);
      reviews.push(await reviewer.reviewEntry(entry, options));
    }
  } finally {
    await reviewer.close();
  }

  const [only] = isList ? [] : reviews;
  if (flags.json) await printJson(only ?? together(reviews));
  else await print(only ? formatReview(only) : formatReviews(reviews));
  if (reviews.some(({ verdict }) => verdict !== 'APPROVE')) process.exitCode = 1;
  // A connection that a firewall left hanging must not keep a finished review alive.
  process.stdout.write('', () => setTimeout(() => process.exit(), 200).unref());
}

function bareTarget(target: string): ReviewTarget | undefined {
  if (target.startsWith('npm:')) return { npm: target.slice('npm:'.length) };
  if (target.startsWith('pypi:')) return { pypi: target.slice('pypi:'.length) };
  return /^https?:\/\//i.test(target) ? { url: target } : undefined;
}

/** A list has the keys of a single review, so that one script can read both. */
function together(reviews: readonly Review[]): object {
  const named = (key: 'findings' | 'unchecked'): object[] =>
    reviews.flatMap((each) => each[key].map((item) => ({ server: each.server.name, ...item })));
  return {
    verdict: WORST_FIRST.find((verdict) => reviews.some((each) => each.verdict === verdict)),
    findings: named('findings'),
    unchecked: named('unchecked'),
    reviews,
  };
}
