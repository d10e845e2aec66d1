// Time to ready and idle memory, with the embedded PostgreSQL and the starter server.
import { setTimeout as sleep } from 'node:timers/promises';
import { startGateway } from '../support/gateway.js';
import { descendantsOf } from '../support/processes.js';
import { median, memoryOf, report, timed } from './measure.js';

const ROUNDS = 5;
const IDLE_MS = 45_000;

const gateway = await startGateway({ config: { servers: undefined }, embedded: true });
try {
  const starts = [];
  while (starts.length < ROUNDS) {
    await gateway.stop();
    starts.push(await timed(() => gateway.start()));
    if ((await gateway.server('files')).state !== 'ready') throw new Error('The starter server is not ready');
  }
  report('A later start, until the starter server is ready', median(starts) / 1000, ' s', 3);

  await sleep(IDLE_MS);
  const own = memoryOf(gateway.pid);
  // PostgreSQL's processes share most of their pages, which PSS counts once.
  const others = descendantsOf(gateway.pid).reduce((sum, { pid }) => sum + memoryOf(pid, 'Pss'), 0);
  report('Idle gateway, resident', own, ' MB');
  report('Idle PostgreSQL, proportional', others, ' MB');
  report('Both', own + others, ' MB', 200);
} finally {
  await gateway.dispose();
}
