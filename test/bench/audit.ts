import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFile, stat } from 'node:fs/promises';
import { cpus, loadavg } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { query, startDatabaseServer } from '../support/database.js';
import { cleanEnv, ROOT } from '../support/gateway.js';
import { FIRST_CALL } from './audit-load.js';
import { startFilledGateway } from './filled-gateway.js';
import { median, timed } from './measure.js';

// The audit trail at two sizes, on Linux: npm run bench audit. AUDIT_SIZES=20000,200000 is quicker. Exits 1 on a missed target.

const SIZES = (process.env.AUDIT_SIZES ?? '100000,1000000').split(',').map(Number);
const SEARCH_ROUNDS = 21;
const SEARCHES = [
  '',
  'actor=user-7',
  'server=server-3',
  'tool=tool_42',
  'session=session-user-7-0',
  'decision=denied',
  'outcome=error',
  'outcome=cancelled',
  'rule=no-moves',
  'rule=rare',
  'server=server-3&decision=denied',
  'actor=user-7&server=server-3',
  'actor=user-7&tool=tool_42',
  'server=server-3&tool=tool_42',
  `until=${new Date(FIRST_CALL + 3_600_000).toISOString()}`,
];

const server = await startDatabaseServer();
process.env.TEST_DATABASE_HOST = server.host;
const gateways = [];

async function fill(size) {
  const { gateway, seconds, cpuMicroseconds } = await startFilledGateway(size);
  gateways.push(gateway);
  const [{ bytes }] = await query(
    gateway.databaseUrl,
    `SELECT sum(pg_total_relation_size(name)) AS bytes
    FROM unnest('{audit_events,audit_nodes,audit_checkpoints,calls,call_tallies}'::regclass[]) AS name`,
  );
  console.error(`${size} calls are written`);
  return {
    'calls written and sealed a second': size / seconds,
    'Node CPU per call, µs': cpuMicroseconds / size,
    'bytes stored per call': bytes / size,
  };
}

/** The sizes take turns, so that what else the machine does falls on both. */
async function timeSearch(filters) {
  const times = gateways.map(() => []);
  for (let round = 0; round < SEARCH_ROUNDS; round++) {
    for (const [index, gateway] of gateways.entries())
      times[index].push(await timed(() => gateway.api('GET', `/calls?${filters}`)));
  }
  return times.map(median);
}

/** Linux counts CPU time in hundredths of a second. Undefined once the process has gone. */
async function usageOf(pid) {
  const fields = (await readFile(`/proc/${pid}/stat`, 'utf8').catch(() => ''))
    .split(') ')[1]
    ?.split(' ')
    .map(Number);
  return fields && { cpuSeconds: (fields[11] + fields[12]) / 100, residentMb: (fields[21] * 4) / 1024 };
}

/** Times a whole command, and watches the process that does the work. */
async function timeCommand(gateway, args, worker) {
  const before = worker && (await usageOf(worker));
  const started = performance.now();
  const env = cleanEnv({ GATEHOUSE_DATA: gateway.data });
  const child = spawn(process.execPath, [join(ROOT, 'dist/cli/main.js'), 'audit', ...args], {
    env,
    stdio: 'ignore',
  });
  const ended = once(child, 'exit').then(() => (performance.now() - started) / 1000);
  let [peakMb, cpuSeconds] = [0, 0];
  for (; child.exitCode === null && child.signalCode === null; await sleep(50)) {
    const usage = await usageOf(worker ?? child.pid);
    if (usage)
      [peakMb, cpuSeconds] = [
        Math.max(peakMb, usage.residentMb),
        usage.cpuSeconds - (before?.cpuSeconds ?? 0),
      ];
  }
  if (child.exitCode !== 0) throw new Error(`audit ${args.join(' ')} failed`);
  return { seconds: await ended, peakMb, cpuSeconds };
}

async function timeWalks(gateway, size) {
  const figures = {};
  const { events } = await gateway.api('GET', '/audit/status');
  const bundle = join(gateway.folder, 'bundle');
  for (const [name, args, worker] of [
    ['verify database', ['verify'], gateway.pid],
    ['export', ['export', '--out', bundle], gateway.pid],
    ['verify bundle', ['verify', '--bundle', bundle]],
  ]) {
    const { seconds, peakMb, cpuSeconds } = await timeCommand(gateway, args, worker);
    Object.assign(figures, {
      [`${name}, events a second`]: events / seconds,
      [`${name}, Node CPU per event, µs`]: (cpuSeconds * 1e6) / events,
      [`${name}, peak MB`]: peakMb,
    });
    console.error(`${size} calls, ${name}: ${seconds.toFixed(1)} s`);
  }
  return {
    ...figures,
    'bundle bytes per call': (await stat(bundle)).size / size,
    'load average': loadavg()[0],
  };
}

function meetsTarget(name, small, large) {
  if (name.startsWith('first page')) return large < 100 && large <= 2 * small;
  if (/^verify.*second$/.test(name)) return large >= 50_000;
  return name.endsWith('peak MB') ? large <= 1.5 * small : undefined;
}

try {
  const results = [];
  for (const size of SIZES) results.push(await fill(size));
  // Compiles the code of a search before any is timed.
  for (let round = 0; round < 5; round++) await timeSearch('');
  for (const filters of SEARCHES) {
    const name = `first page, ms: ${filters.replace(/=\d.*/, '') || 'no filter'}`;
    for (const [index, ms] of (await timeSearch(filters)).entries()) results[index][name] = ms;
  }
  for (const [index, size] of SIZES.entries())
    Object.assign(results[index], await timeWalks(gateways[index], size));
  const rows = Object.keys(results[0]).map((name) => {
    const values = results.map((figures) => Number(figures[name].toPrecision(3)));
    const met = meetsTarget(name, values[0], values.at(-1));
    if (met === false) process.exitCode = 1;
    return [
      name,
      {
        ...Object.fromEntries(SIZES.map((size, index) => [size, values[index]])),
        ...(met !== undefined && { met }),
      },
    ];
  });
  console.log(`${cpus().length} x ${cpus()[0].model}, Node ${process.version}`);
  console.table(Object.fromEntries(rows));
} finally {
  for (const gateway of gateways) await gateway.dispose();
  await server.stop();
}
