import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { RULES } from '../../scanner/review/rules.js';
import { EXAMPLES } from './examples.js';
import { reviewWith, statusOf } from './world.js';

const rules = [...RULES.values()].flat();

test('every rule has a passing and a failing example, and nothing else has', () => {
  const complete = Object.entries(EXAMPLES).filter(
    ([, { pass, fail }]) => pass.length > 0 && fail.length > 0,
  );
  expect(complete.map(([id]) => id).sort()).toEqual(rules.map(({ id }) => id).sort());
});

test('the manual lists every rule with its severity, and no other', () => {
  const page = readFileSync(new URL('../../docs/review.md', import.meta.url), 'utf8');
  const rows = [...page.matchAll(/^\| `([a-z-]+)` +\| (required|expected|weighed) /gm)];
  expect(rows.map(([, id, severity]) => `${id} ${severity}`).sort()).toEqual(
    rules.map(({ id, severity }) => `${id} ${severity}`).sort(),
  );
});

describe.each(Object.entries(EXAMPLES))('%s', (rule, { pass, fail, unchecked = [] }) => {
  test.each(pass)('passes example %#', async (change) => {
    const review = await reviewWith(change);
    expect(review.checks.find((check) => check.rule === rule)).toMatchObject({ status: 'pass' });
  });

  test.each(fail)('fails example %#', async (change, words) => {
    const { findings } = await reviewWith(change);
    expect(
      findings
        .filter((finding) => finding.rule === rule)
        .map(({ message }) => message)
        .join('\n'),
    ).toContain(words);
  });

  test.each(unchecked)('cannot check example %#', async (change) => {
    const review = await reviewWith(change);
    expect(statusOf(review, rule)).toBe('unchecked');
    expect(review.unchecked.map((gap) => gap.rule)).toContain(rule);
  });
});
