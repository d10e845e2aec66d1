import fc from 'fast-check';
import { expect, test } from 'vitest';
import { IsoTimes } from './iso-times.js';

test('any run of times, also one that goes back, is written as toISOString writes it', () => {
  fc.assert(
    fc.property(fc.integer({ min: 0, max: 2 ** 42 }), fc.array(fc.nat(2500)), (start, offsets) => {
      const times = new IsoTimes();
      for (const offset of offsets)
        expect(times.of(start + offset)).toBe(new Date(start + offset).toISOString());
    }),
    { seed: 1 },
  );
});
