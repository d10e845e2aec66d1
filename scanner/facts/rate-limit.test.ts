import fc from 'fast-check';
import { expect, test } from 'vitest';
import { RateLimit } from './rate-limit.js';
import { SOURCE_TERMS } from './source-terms.js';

const now = Date.parse('2026-06-01T00:00:00Z');
const spent = { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': String(now / 1000 + 90) };

test.each([
  [429, { 'retry-after': '7' }, true, 7],
  [429, { 'retry-after': 'Mon, 01 Jun 2026 00:00:30 GMT' }, true, 30],
  [429, { 'retry-after': 'soon' }, true, 60],
  [429, { 'retry-after': '999999999' }, true, 3600],
  [429, {}, true, 60],
  [403, spent, true, 90],
  [403, { ...spent, 'retry-after': '5' }, true, 5],
  [403, {}, false, 0],
  [503, { 'retry-after': '20' }, false, 20],
  [200, spent, false, 90],
  [200, { ...spent, 'x-ratelimit-remaining': '1' }, false, 0],
])('HTTP %i with %j: a refusal is %s, and the pause %i s', (status, headers, isRefusal, seconds) => {
  const limit = new RateLimit([{ requests: 10, perMs: 1000 }]);
  expect(limit.note({ status, headers }, now)).toBe(isRefusal);
  expect(limit.nextSlot(now) - now).toBe(seconds * 1000);
});

test('however requests arrive, pypistats gets at most 5 a second and 30 a minute, and a burst of 5 at once', () => {
  fc.assert(
    fc.property(fc.array(fc.nat(400), { minLength: 40, maxLength: 90 }), (gaps) => {
      const limit = new RateLimit(SOURCE_TERMS.pypistats.quotas);
      let time = now;
      const slots = [0, 0, 0, 0, 0, ...gaps].map((gap) => {
        const slot = limit.nextSlot((time += gap));
        limit.take(slot);
        return slot;
      });
      const busiest = (ms: number) =>
        Math.max(...slots.map((from) => slots.filter((at) => at >= from && at < from + ms).length));
      expect([slots[4], busiest(1000), busiest(60_000)]).toEqual([now, 5, 30]);
    }),
    { seed: 7 },
  );
});
