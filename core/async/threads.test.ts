import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { ROOT } from '../../test/support/gateway.js';
import { Threads } from './threads.js';

/** Counts itself in `workerData[0]` while it serves. */
function programOf(work, before = '') {
  const source = `
    import { threadId, workerData } from 'node:worker_threads';
    import { setTimeout as sleep } from 'node:timers/promises';
    import { serveTasks } from '${pathToFileURL(`${ROOT}/dist/core/async/threads.js`)}';
    ${before};
    Atomics.add(workerData, 0, 1);
    try { await serveTasks(${work}); } finally { Atomics.sub(workerData, 0, 1); }`;
  return new URL(`data:text/javascript,${encodeURIComponent(source)}`);
}

const counter = () => new Int32Array(new SharedArrayBuffer(8));
const upTo = (length) => Array.from({ length }, (_, n) => n);

async function collect(results, into = []) {
  for await (const result of results) into.push(result);
  return into;
}

test.each([0, 1, 8, 9, 50])(
  '%i results come in the order of their tasks, whichever is slow',
  async (count) => {
    const serving = counter();
    const program = programOf('async (n) => (await sleep(n % 7 ? 0 : 15), { n, threadId })');
    const results = await collect((await Threads.start(program, 2, serving)).map(upTo(count), 4));
    expect(results.map(({ n }) => n)).toEqual(upTo(count));
    expect(new Set(results.map(({ threadId }) => threadId)).size).toBe(Math.min(count, 2));
    expect(serving[0]).toBe(0);
  },
);

test('endless tasks are drawn only a little ahead, and leaving the loop ends the threads', async () => {
  const serving = counter();
  let drawn = 0;
  function* endless() {
    for (;;) yield drawn++;
  }
  for await (const n of (await Threads.start(programOf('(n) => n'), 2, serving)).map(endless(), 4)) {
    expect(serving[0]).toBe(2);
    if (n === 20) break;
  }
  expect(drawn).toBeLessThan(30);
  expect(serving[0]).toBe(0);
});

test.each([
  ['throws', 'throw new Error("Five is refused")', 'Five is refused'],
  ['exits', 'process.exit(0)', 'ended before its work was done'],
])('a thread that %s fails the loop at its task', async (_name, act, message) => {
  const threads = await Threads.start(programOf(`(n) => { if (n === 5) ${act}; return n; }`), 2, counter());
  const results = [];
  await expect(collect(threads.map(upTo(50), 4), results)).rejects.toThrow(message);
  expect(results).toEqual(upTo(5));
});

test('a thread that cannot start takes the others with it', async () => {
  const serving = counter();
  const program = programOf(
    '(n) => n',
    'if (Atomics.add(workerData, 1, 1) === 1) throw new Error("No room")',
  );
  await expect(Threads.start(program, 2, serving)).rejects.toThrow('No room');
  expect([...serving]).toEqual([0, 2]);
});
