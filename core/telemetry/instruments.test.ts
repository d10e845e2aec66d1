import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { exposition } from './exposition.js';
import { Counter, Histogram, MAX_SERIES } from './instruments.js';

afterEach(() => vi.restoreAllMocks());

test('buckets add up, and a value on a bound belongs to it', () => {
  vi.spyOn(performance, 'now').mockReturnValue(0);
  const histogram = new Histogram([1, 2]);
  for (const ms of [500, 1000, 1500, 9000]) histogram.since(-ms);
  expect(
    exposition([{ type: 'histogram', name: 'a.b', unit: 's', help: 'Time.', histogram }], {}).split('\n'),
  ).toEqual([
    '# HELP a_b_seconds Time.',
    '# TYPE a_b_seconds histogram',
    'a_b_seconds_bucket{le="1"} 2',
    'a_b_seconds_bucket{le="2"} 3',
    'a_b_seconds_bucket{le="+Inf"} 4',
    'a_b_seconds_sum 12',
    'a_b_seconds_count 4',
    '',
  ]);
});

test('past the cap, new names share one series, and nothing goes uncounted', () => {
  const counter = new Counter((server, _second, _third, tool) => ({ server, tool }));
  for (let tool = 0; tool < MAX_SERIES + 50; tool++) counter.add('files', '', '', `tool-${tool}`);
  counter.add('files', '', '', 'tool-0');
  expect(counter.points).toHaveLength(MAX_SERIES + 1);
  expect(counter.points[0].value).toBe(2);
  expect(counter.points.at(-1)).toEqual({ labels: { server: 'files', tool: '_OTHER' }, value: 50 });
});

test('any text stays within its label', () => {
  const texts = fc.string({ unit: fc.constantFrom('"', '\\', '\n', 'n', '}', ',', '$', '&', 'é') });
  const property = fc.property(texts, (tool) => {
    const page = exposition(
      [{ type: 'counter', name: 'a', help: 'A.', read: () => [{ labels: { tool }, value: 1 }] }],
      {},
    );
    const [, quoted] = /^# HELP .*\n# TYPE .*\na_total\{tool=("(?:[^"\\\n]|\\["\\n])*")\} 1\n$/.exec(page);
    expect(JSON.parse(quoted)).toBe(tool);
  });
  fc.assert(property, { seed: 12 });
});
