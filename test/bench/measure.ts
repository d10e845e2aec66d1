import { readFileSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export function median(values) {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

export async function timed(work) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

/** `Rss` or `Pss` of a process, in MB. */
export function memoryOf(pid, field = 'Rss') {
  return (
    (Number(
      new RegExp(`^${field}:\\s+(\\d+)`, 'm').exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))[1],
    ) *
      1024) /
    1e6
  );
}

/** Prints a figure, and fails the run if it is above its target. */
export function report(what, value, unit, atMost) {
  print(
    what,
    value,
    unit,
    atMost === undefined ? undefined : { text: `at most ${atMost}`, isMet: value <= atMost },
  );
}

export function reportAtLeast(what, value, unit, atLeast) {
  print(what, value, unit, { text: `at least ${atLeast}`, isMet: value >= atLeast });
}

function print(what, value, unit, target) {
  const verdict = target ? `  (target: ${target.text}${target.isMet ? '' : ', MISSED'})` : '';
  console.log(`${what}: ${Number(value.toPrecision(3))}${unit}${verdict}`);
  if (target?.isMet === false) process.exitCode = 1;
}

/** Gives the fixtures their folder, as the test run's set-up does. */
export async function withScratch(work) {
  process.env.TEST_SCRATCH = await mkdtemp(join(tmpdir(), 'gatehouse-bench-'));
  try {
    await work();
  } finally {
    await rm(process.env.TEST_SCRATCH, { recursive: true, force: true });
  }
}
