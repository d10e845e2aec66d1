import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { QUALITY_SIGNALS } from '../../core/model/scores.js';
import { DEFAULT_POPULARITY_SCALE, popularityScale } from './popularity-scale.js';
import type { QualityFacts } from './quality-parts.js';
import { qualityScore } from './quality.js';

const now = new Date('2026-06-01T00:00:00Z');
const daysAgo = (days: number) => new Date(now.getTime() - days * 86_400_000);
const NOTHING_LISTED = { tools: 0, resources: 0, prompts: 0 };

const worst: QualityFacts = {
  stars: 0,
  weeklyDownloads: 0,
  lastActivity: daysAgo(400),
  hasDescription: false,
  hasLicense: false,
  runnable: false,
  hasReadme: false,
  listed: NOTHING_LISTED,
  tags: [],
  forks: 0,
  openIssues: 0,
};
const scoreOf = (facts: Partial<QualityFacts>) => qualityScore({ ...worst, ...facts }, now);

const FULL_MARKS = {
  popularity: { stars: 1000, weeklyDownloads: 10_000 },
  freshness: { lastActivity: now },
  completeness: { hasDescription: true, hasLicense: true, runnable: true },
  compliance: { listed: { tools: 1, resources: 1, prompts: 1 }, tags: ['mcp'] },
  community: { forks: 100, openIssues: 50 },
};
const best = Object.assign({ ...worst }, ...Object.values(FULL_MARKS));

test('the scale runs from 1, the least that freshness gives, to 100', () => {
  expect(scoreOf({})).toMatchObject({ score: 1, ceiling: 1, formulaVersion: 1, scoredAt: now.toISOString() });
  expect(scoreOf(best)).toMatchObject({ score: 100, ceiling: 100 });
});

test.each([
  ['popularity', 31],
  ['freshness', 20],
  ['completeness', 21],
  ['compliance', 21],
  ['community', 11],
] as const)('full marks for %s alone give %i', (signal, score) => {
  expect(scoreOf(FULL_MARKS[signal])).toMatchObject({ score, signals: { [signal]: 100 } });
});

test.each([
  [-3, 100],
  [7, 100],
  [7.9, 100],
  [8, 80],
  [30, 80],
  [31, 60],
  [90, 60],
  [91, 40],
  [180, 40],
  [181, 20],
  [365, 20],
  [366, 5],
])('%d idle days give a freshness of %i', (days, freshness) => {
  expect(scoreOf({ lastActivity: daysAgo(days) }).signals.freshness).toBe(freshness);
});

test.each([
  ['popularity', { stars: 1 }, 6],
  ['popularity', { stars: 31 }, 30],
  ['popularity', { stars: 1000 }, 60],
  ['popularity', { stars: 90_000 }, 60],
  ['popularity', { weeklyDownloads: 99 }, 20],
  ['popularity', { weeklyDownloads: 10_000 }, 40],
  ['popularity', { weeklyDownloads: 5_000_000 }, 40],
  ['completeness', { hasDescription: true }, 50],
  ['completeness', { hasReadme: true }, 25],
  ['completeness', { hasDescription: true, hasReadme: true }, 50],
  ['completeness', { hasLicense: true }, 20],
  ['completeness', { runnable: true }, 30],
  ['compliance', { listed: { ...NOTHING_LISTED, tools: 1 } }, 35],
  ['compliance', { listed: { ...NOTHING_LISTED, resources: 1 } }, 20],
  ['compliance', { listed: { ...NOTHING_LISTED, prompts: 1 } }, 15],
  ['compliance', { tags: ['notes', 'MCP-server'] }, 30],
  ['compliance', { tags: ['modelcontextprotocol'] }, 30],
  ['compliance', { tags: ['Model Context Protocol'] }, 30],
  ['compliance', { tags: ['memcpy', 'mcpe'] }, 0],
  ['community', { forks: 50 }, 30],
  ['community', { forks: 99 }, 59],
  ['community', { forks: 100 }, 60],
  ['community', { forks: 101 }, 60],
  ['community', { openIssues: 49 }, 39],
  ['community', { openIssues: 50 }, 40],
  ['community', { openIssues: 51 }, 40],
] as const)('%s with %j is %i', (signal, facts, value) => {
  expect(scoreOf(facts).signals[signal]).toBe(value);
});

test('compliance is unverified until a listing, even an empty one', () => {
  expect(scoreOf({ ...best, listed: undefined })).toMatchObject({
    complianceVerified: false,
    score: 86,
    ceiling: 100,
  });
  expect(scoreOf({ ...best, listed: NOTHING_LISTED })).toMatchObject({
    complianceVerified: true,
    score: 86,
    ceiling: 86,
  });
});

describe('the popularity scale', () => {
  const upTo = (length: number) => Array.from({ length }, (_, index) => length - index);

  test("is the default below 200 figures, and the catalog's 95th percentile from there", () => {
    expect(popularityScale({ stars: upTo(199), weeklyDownloads: [] })).toEqual(DEFAULT_POPULARITY_SCALE);
    expect(popularityScale({ stars: upTo(200), weeklyDownloads: upTo(1001) })).toEqual({
      stars: 190,
      weeklyDownloads: 951,
    });
  });

  test('sets full marks, even where hardly anything has a star', () => {
    const scale = popularityScale({ stars: upTo(200).fill(0), weeklyDownloads: upTo(200) });
    const popularity = (stars: number) =>
      qualityScore({ ...worst, stars, weeklyDownloads: 190 }, now, scale).signals.popularity;
    expect([popularity(0), popularity(1)]).toEqual([40, 100]);
  });
});

describe('laws', () => {
  const few = fc.nat(2);
  const facts = fc.record({
    stars: fc.nat(3000),
    weeklyDownloads: fc.nat(30_000),
    lastActivity: fc.nat(500).map(daysAgo),
    hasDescription: fc.boolean(),
    hasLicense: fc.boolean(),
    runnable: fc.boolean(),
    hasReadme: fc.boolean(),
    listed: fc.record({ tools: few, resources: few, prompts: few }),
    tags: fc.subarray(['mcp', 'notes']),
    forks: fc.nat(150),
    openIssues: fc.nat(80),
  });

  test('whatever the unseen facts turn out to be, the score lands between score and ceiling', () => {
    fc.assert(
      fc.property(facts, fc.subarray(Object.keys(worst)), (all, hidden) => {
        const partial = scoreOf({ ...all, ...Object.fromEntries(hidden.map((key) => [key, undefined])) });
        expect(scoreOf(all).score).toBeGreaterThanOrEqual(partial.score);
        expect(scoreOf(all).score).toBeLessThanOrEqual(partial.ceiling);
      }),
      { seed: 5, numRuns: 300 },
    );
  });

  test('the signals as shown account for the score', () => {
    fc.assert(
      fc.property(facts, (all) => {
        const { score, signals } = scoreOf(all);
        const weights = [0.3, 0.2, 0.2, 0.2, 0.1];
        const sum = QUALITY_SIGNALS.reduce(
          (total, signal, index) => total + signals[signal] * weights[index],
          0,
        );
        expect(Math.abs(score - sum)).toBeLessThan(0.51);
      }),
      { seed: 6 },
    );
  });
});
