import pLimit from 'p-limit';
import { settlesWithin } from './deadline.js';

/**
 * Runs at most `width` jobs at once, except that one which has run for `slotMs` gives up its place and
 * goes on beside the rest. So many jobs do not swamp the machine, and a few that hang do not block the queue.
 */
export function stagger(width: number, slotMs: number): <T>(work: () => Promise<T>) => Promise<T> {
  const limit = pLimit(width);
  return (work) =>
    new Promise((resolve, reject) => {
      void limit(() => settlesWithin(work().then(resolve, reject), slotMs));
    });
}
