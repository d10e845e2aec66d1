import { pino } from 'pino';
import { expect, test } from 'vitest';
import { Changes } from './changes.js';

test('a follower is told which rows changed, and reads everything when that is not known', async () => {
  const changes = new Changes(pino({ level: 'silent' }));
  const reads: unknown[] = [];
  changes.follow(['tokens'], async (ids) => {
    reads.push(ids ?? 'all');
    if (ids?.includes('unreadable')) throw new Error('The database is away');
  });
  changes.hearing();
  for (const ids of [[], ['a', 'b', 'c', 'b'], ['unreadable'], [undefined]]) {
    for (const id of ids) changes.changed('tokens', 'another', id);
    await changes.settled(30_000);
  }
  changes.deaf();
  changes.hearing();
  expect(reads).toEqual(['all', ['a'], ['b', 'c'], ['unreadable'], 'all', 'all', 'all']);
});
