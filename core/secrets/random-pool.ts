import { randomFillSync } from 'node:crypto';

const SALT_BYTES = 16;

/** Asking the system for random bytes costs as much as encrypting a small value, so they are drawn in bulk. */
const pool = Buffer.alloc(8192);
let left = 0;

/** Where in the pool `count` bytes start that nobody else gets. */
function draw(count: number): number {
  if (left < count) left = randomFillSync(pool).length;
  return (left -= count);
}

/** A view that a later draw overwrites, so it is to be used at once. */
export function freshBytes(count: number): Buffer {
  const start = draw(count);
  return pool.subarray(start, start + count);
}

export function freshSalt(): string {
  const start = draw(SALT_BYTES);
  return pool.toString('base64url', start, start + SALT_BYTES);
}
