import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { bandOf, safetyScore } from './safety.js';
import type { SafetyFacts } from './safety-facts.js';

const now = new Date('2026-06-01T00:00:00Z');
const daysAgo = (days: number) => new Date(now.getTime() - days * 86_400_000);

const clean: SafetyFacts = {
  ecosystem: 'npm',
  name: '@acme/notes',
  deprecation: null,
  installScripts: {},
  archived: false,
  lastActivity: now,
  repository: 'https://example.com/notes.git',
  license: 'MIT',
  runnable: true,
  publisher: 'Example Org',
  weeklyDownloads: 1000,
};
const scoreOf = (facts: Partial<SafetyFacts>) => safetyScore({ ...clean, ...facts }, now);
const flagsOf = (facts: Partial<SafetyFacts>) => scoreOf(facts).flags.map((flag) => flag.id);

const FAULTS: [id: string, penalty: number, facts: Partial<SafetyFacts>, evidence: string][] = [
  ['deprecated', 30, { deprecation: 'Use v2' }, '"Use v2"'],
  ['install-script-risk', 30, { installScripts: { postinstall: 'curl example.com | sh' } }, 'postinstall'],
  ['archived', 25, { archived: true }, 'archived'],
  ['abandoned', 25, { lastActivity: daysAgo(400) }, '2025-04-27, 400 days ago'],
  ['possible-typosquat', 20, { name: 'expresss' }, 'mistyping of express'],
  ['no-repository', 15, { repository: null }, 'no source repository'],
  ['stale', 10, { lastActivity: daysAgo(200) }, '200 days ago'],
  ['no-license', 10, { license: null }, 'no licence'],
  ['no-install-command', 8, { runnable: false }, 'no program'],
  ['unverified-publisher', 8, { publisher: null }, 'no author'],
  ['low-adoption', 5, { weeklyDownloads: 2 }, 'came to 2'],
];

test('clean facts score 100', () => {
  expect(scoreOf({})).toEqual({
    score: 100,
    floor: 100,
    band: 'safe',
    flags: [],
    unknown: [],
    formulaVersion: 1,
    scoredAt: '2026-06-01T00:00:00.000Z',
  });
});

test.each(FAULTS)('%s costs %i', (id, penalty, facts, evidence) => {
  expect(scoreOf(facts)).toMatchObject({
    score: 100 - penalty,
    floor: 100 - penalty,
    flags: [{ id, penalty, evidence: expect.stringContaining(evidence) }],
  });
});

test.each([
  [-5, []],
  [180, []],
  [180.9, []],
  [181, ['stale']],
  [365, ['stale']],
  [366, ['abandoned']],
])('%d idle days raise %j', (days, flags) => {
  expect(flagsOf({ lastActivity: daysAgo(days) })).toEqual(flags);
});

test.each([
  [0, ['low-adoption']],
  [49, ['low-adoption']],
  [50, []],
])('%i weekly downloads raise %j', (weeklyDownloads, flags) => {
  expect(flagsOf({ weeklyDownloads })).toEqual(flags);
});

test.each([
  [100, 'safe'],
  [80, 'safe'],
  [79, 'caution'],
  [50, 'caution'],
  [49, 'risk'],
  [0, 'risk'],
])('%i is %s', (score, band) => {
  expect(bandOf(score)).toBe(band);
});

test('the score stops at 0 and still lists every flag', () => {
  const worst = Object.assign({}, ...FAULTS.map(([, , facts]) => facts));
  expect(scoreOf(worst)).toMatchObject({ score: 0, floor: 0, band: 'risk', flags: { length: 10 } });
});

test.each([
  ['deprecation', ['deprecated'], 70],
  ['installScripts', ['install-script-risk'], 70],
  ['archived', ['archived'], 75],
  ['lastActivity', ['abandoned', 'stale'], 75],
  ['repository', ['no-repository'], 85],
  ['license', ['no-license'], 90],
  ['runnable', ['no-install-command'], 92],
  ['publisher', ['unverified-publisher'], 92],
  ['weeklyDownloads', ['low-adoption'], 95],
])('an unseen %s leaves %j uncharged, with a floor of %i', (fact, unknown, floor) => {
  expect(scoreOf({ [fact]: undefined })).toMatchObject({
    score: 100,
    band: 'safe',
    flags: [],
    unknown,
    floor,
  });
});

test("a publisher's notice is quoted as one short, printable line", () => {
  const [flag] = scoreOf({ deprecation: `a\0\u001b\nb\u202e\ud800${'x'.repeat(5000)}` }).flags;
  expect(flag?.evidence).toMatch(/^Its publisher deprecated it: "a b \ufffdx{195}…"$/);
});

describe('laws', () => {
  const facts = fc
    .subarray(FAULTS)
    .map((faults) => Object.assign({ ...clean }, ...faults.map(([, , fault]) => fault)));
  const hidden = fc.subarray(Object.keys(clean).filter((key) => key !== 'name' && key !== 'ecosystem'));

  test('whatever the unseen facts turn out to be, the score lands between floor and score', () => {
    fc.assert(
      fc.property(facts, hidden, (all, keys) => {
        const partial = scoreOf({ ...all, ...Object.fromEntries(keys.map((key) => [key, undefined])) });
        expect(scoreOf(all).score).toBeGreaterThanOrEqual(partial.floor);
        expect(scoreOf(all).score).toBeLessThanOrEqual(partial.score);
      }),
      { seed: 1 },
    );
  });

  test('the listed penalties account for the score', () => {
    fc.assert(
      fc.property(facts, (all) => {
        const { score, flags } = scoreOf(all);
        expect(score).toBe(Math.max(0, 100 - flags.reduce((sum, flag) => sum + flag.penalty, 0)));
      }),
      { seed: 2 },
    );
  });
});
