// Gatehouse with everything on, beside a bare relay and two peers with nothing on. Linux only.
// `npm run bench speed` checks the targets; `npm run bench speed table` also runs every other load, and Docker.
import { execFileSync, spawnSync } from 'node:child_process';
import { networkInterfaces } from 'node:os';
import { dockerAvailable, nodeRunnerImage } from '../support/docker.js';
import { report, reportAtLeast } from './measure.js';
import {
  confinedEcho,
  installPeers,
  startBareRelay,
  startGatehouse,
  startHub,
  startProxy,
} from './speed/contenders.js';
import { race } from './speed/race.js';

const isWhole = process.argv.includes('table');

// mcp-hub listens on every interface, with no switch for that, so all runs in a network that has only loopback.
if (!process.env.BENCH_HAS_OWN_NETWORK) {
  await installPeers();
  const asUser = process.getuid() === 0 ? [] : ['--user', '--map-current-user', '--keep-caps'];
  const self = [process.execPath, ...process.execArgv, ...process.argv.slice(1)];
  const env = { ...process.env, BENCH_HAS_OWN_NETWORK: '1' };
  process.exit(spawnSync('unshare', ['--net', ...asUser, ...self], { stdio: 'inherit', env }).status ?? 1);
}
if (Object.keys(networkInterfaces()).length > 0)
  throw new Error('The benchmark is not in a network of its own');
execFileSync('ip', ['link', 'set', 'lo', 'up']);

const contenders = [];
try {
  for (const start of [startBareRelay, startHub, startProxy, () => startGatehouse('Gatehouse')])
    contenders.push(await start());
  const long = { bytes: 64, rounds: 5, seconds: 2, warmUpSeconds: 10 };
  const busy = await race(contenders, { ...long, connections: 32 });
  const alone = await race(contenders, { ...long, connections: 1, seconds: 1, warmUpSeconds: 1 });

  const ofPeers = (figure) => ['mcp-hub', 'mcp-proxy'].map((name) => busy[name][figure]);
  const ours = busy.Gatehouse;
  reportAtLeast(
    'Calls a second, against the faster peer',
    ours['calls/s'] / Math.max(...ofPeers('calls/s')),
    ' times',
    1.5,
  );
  reportAtLeast(
    'Calls a second, against the bare relay',
    ours['calls/s'] / busy['bare relay']['calls/s'],
    ' times',
    0.45,
  );
  report('p99, against the better peer', ours['p99 ms'] / Math.min(...ofPeers('p99 ms')), ' times', 1);
  report(
    'p50 of one connection, against mcp-proxy',
    alone.Gatehouse['p50 ms'] / alone['mcp-proxy']['p50 ms'],
    ' times',
    2,
  );

  if (isWhole) {
    if (dockerAvailable)
      contenders.push(await startGatehouse('Gatehouse, Docker', confinedEcho(await nodeRunnerImage())));
    else console.log('No Docker engine answers, so that row is left out.');
    for (const bytes of [64, 10_000, 1_000_000])
      for (const connections of [32, 256, 1]) {
        const warmUpSeconds = bytes === 64 && connections === 32 ? long.warmUpSeconds : 0.5;
        await race(contenders, { connections, bytes, rounds: 3, seconds: 1, warmUpSeconds });
      }
  }
} finally {
  for (const contender of contenders) await contender.stop();
}
