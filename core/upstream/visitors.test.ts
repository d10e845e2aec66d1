import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Visitors } from './visitors.js';

const visitor = (userId, target = 'ask') => ({ userId, target, facets: ['form'] });

test("on a shared process, a message is given to someone only if no other user's call could have caused it", () => {
  const calls = fc.array(
    fc.record({ user: fc.constantFrom('a', 'b', 'c'), isRunning: fc.boolean(), restarts: fc.boolean() }),
    { maxLength: 5 },
  );
  fc.assert(
    fc.property(calls, (history) => {
      const visitors = new Visitors(true);
      for (const { user, isRunning, restarts } of history) {
        const context = visitor(user);
        const visit = visitors.enter(context);
        if (restarts) visitors.startAfresh();
        if (!isRunning) visitors.leave(visit);
      }
      const lastStart = history.findLastIndex(({ restarts }) => restarts);
      const served = history.filter(({ isRunning }, index) => isRunning || index >= lastStart);
      const suspects = new Set(served.map(({ user }) => user));
      const isClear = suspects.size === 1 && history.some(({ isRunning }) => isRunning);
      expect(visitors.attribute('form')?.userId).toBe(isClear ? [...suspects][0] : undefined);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("one user's calls to the same tool get its questions in order, ahead of an older call to another", () => {
  const visitors = new Visitors(false);
  const [slow, first, second] = [visitor('a', 'slow'), visitor('a'), visitor('a')];
  for (const context of [slow, first, second]) visitors.enter(context);
  expect(visitors.attribute('form')).toBe(first);
  expect(visitors.attribute('form')).toBe(second);
});
