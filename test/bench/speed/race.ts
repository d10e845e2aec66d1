import { readFileSync } from 'node:fs';
import { descendantsOf } from '../../support/processes.js';
import { median, memoryOf } from '../measure.js';
import { callFor, openSessions } from './load.js';

const MICROSECONDS_PER_TICK = 10_000;

/** With `whole`, also its children, living and dead. */
function cpuOf(pid, whole) {
  const ticks = (each) => {
    const fields = readFileSync(`/proc/${each}/stat`, 'utf8').split(') ').at(-1).split(' ');
    return fields.slice(11, whole ? 15 : 13).reduce((sum, field) => sum + Number(field), 0);
  };
  const family = whole ? [pid, ...descendantsOf(pid).map((child) => child.pid)] : [pid];
  return family.reduce((sum, each) => sum + ticks(each), 0) * MICROSECONDS_PER_TICK;
}

async function heat(contender, sessions, seconds, bytes) {
  const usage = () => [cpuOf(contender.pid), contender.databasePid ? cpuOf(contender.databasePid, true) : 0];
  const before = usage();
  const { latencies, seconds: elapsed } = await callFor(sessions, seconds, bytes);
  await contender.settle?.();
  const [own, database] = usage().map((after, index) => (after - before[index]) / latencies.length);
  const percentile = (share) => latencies[Math.ceil(latencies.length * share) - 1];
  return {
    'calls/s': latencies.length / elapsed,
    'p50 ms': percentile(0.5),
    'p99 ms': percentile(0.99),
    'CPU µs': own,
    ...(contender.databasePid && { 'PostgreSQL µs': database }),
    MB: memoryOf(contender.pid),
  };
}

/** The contenders take turns, so that a busy moment falls on all alike. Prints and returns each one's medians. */
export async function race(contenders, { connections, bytes, rounds, seconds, warmUpSeconds }) {
  const entries = [];
  for (const contender of contenders) {
    const entry = { contender, heats: [], sessions: [] };
    entries.push(entry);
    entry.run = (length) =>
      heat(contender, entry.sessions, length, bytes).catch((error) => {
        // A peer that fails at some size is a result. Our own failure is not.
        if (contender.gateway) throw error;
        entry.failure = error.message.slice(0, 60);
      });
    entry.sessions = await openSessions(contender, connections);
    await entry.run(warmUpSeconds);
  }
  for (let round = 0; round < rounds; round++)
    for (const entry of entries) if (!entry.failure) entry.heats.push(await entry.run(seconds));
  await Promise.all(entries.flatMap(({ sessions }) => sessions.map((session) => session.close())));

  const medians = (heats) =>
    Object.fromEntries(
      Object.keys(heats[0]).map((key) => [
        key,
        Number(median(heats.map((each) => each[key])).toPrecision(3)),
      ]),
    );
  const results = Object.fromEntries(
    entries.map(({ contender, heats, failure }) => [contender.name, failure ? { failure } : medians(heats)]),
  );
  console.log(`\n${connections} connections, ${bytes} bytes`);
  console.table(results);
  return results;
}
