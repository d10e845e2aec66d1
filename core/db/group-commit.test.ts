import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { GroupCommit } from './group-commit.js';

const LIMITS = { batchItems: 3, batchBytes: 100, queueItems: 5, waitMs: 60_000 };
const fates = async (promises) =>
  (await Promise.allSettled(promises)).map(({ reason }) => reason?.message ?? 'committed');

test('items share batches in order, a failed batch fails only its own, and a full queue refuses', async () => {
  const batches = [];
  const commits = new GroupCommit(async (items) => {
    if (batches.push(items) === 1) throw new Error('no disk');
  }, LIMITS);
  expect(await fates([1, 2, 3, 4, 5, 6].map((item) => commits.add(item)))).toEqual([
    'no disk',
    'no disk',
    'no disk',
    'committed',
    'committed',
    expect.stringContaining('too many'),
  ]);
  expect(batches).toEqual([
    [1, 2, 3],
    [4, 5],
  ]);
});

test('an item that waited too long behind a stuck write is refused, and never written', async () => {
  const written = [];
  const commits = new GroupCommit((items) => written.push(...items) && sleep(1000), {
    ...LIMITS,
    batchItems: 1,
    waitMs: 500,
  });
  expect(await fates([commits.add('first'), commits.add('second')])).toEqual([
    'committed',
    expect.stringContaining('in time'),
  ]);
  expect(written).toEqual(['first']);
});
