import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Cancellation, nativeSignal } from './cancellation.js';

const steps = fc.array(fc.tuple(fc.constantFrom('add', 'remove', 'abort'), fc.nat(3)));

test("listeners are called just as the platform's signal calls them", () => {
  const heardBy = (signal, controller, history) => {
    const heard = [];
    const added = new Set();
    const remove = (index) => {
      added.delete(index);
      signal.removeEventListener('abort', listeners[index]);
    };
    // The first one removes the last, while it is being called.
    const listeners = [0, 1, 2, 3].map((index) => () => heard.push(index) && index === 0 && remove(3));
    for (const [step, index] of history) {
      if (step === 'abort') controller.abort();
      else if (step === 'remove') remove(index);
      else if (!added.has(index) && added.add(index)) signal.addEventListener('abort', listeners[index]);
    }
    return { heard, aborted: signal.aborted, reason: signal.reason?.name };
  };
  fc.assert(
    fc.property(steps, (history) => {
      const [ours, theirs] = [new Cancellation(), new AbortController()];
      expect(heardBy(ours, ours, history)).toEqual(heardBy(theirs.signal, theirs, history));
    }),
    { seed: 1 },
  );
});

test('its native signal follows it, whether asked for before or after', () => {
  const [early, late] = [new Cancellation(), new Cancellation()];
  const before = nativeSignal(early);
  expect(before.aborted).toBe(false);
  early.abort();
  late.abort();
  expect(before.reason).toBe(early.reason);
  expect(nativeSignal(late).reason).toBe(late.reason);
  expect(() => late.throwIfAborted()).toThrow('aborted');
});
