// Whether 100 servers, 3,000 tools and a long log slow a call down. `npm run bench scale [CALLS]`
import { startDatabaseServer } from '../support/database.js';
import { startGateway } from '../support/gateway.js';
import { startFilledGateway } from './filled-gateway.js';
import { median, report, reportAtLeast, timed } from './measure.js';
import { contenderOf, echoEntry, POLICY } from './speed/contenders.js';
import { openSessions } from './speed/load.js';
import { race } from './speed/race.js';

const CALLS = Number(process.argv[2] ?? 1_000_000);
const [SERVERS, TOOLS_EACH] = [100, 30];

const postgres = await startDatabaseServer();
process.env.TEST_DATABASE_HOST = postgres.host;
const contenders = [];
try {
  const { gateway } = await startFilledGateway(CALLS);
  const large = await contenderOf('large', gateway);
  contenders.push(large);
  const names = ['it', ...Array.from({ length: SERVERS - 1 }, (_, index) => `server-${index}`)];
  const servers = Object.fromEntries(names.map((name) => [name, echoEntry(TOOLS_EACH)]));
  await gateway.stop();
  await gateway.start({ config: { servers, policy: POLICY } });
  contenders.push(
    await contenderOf(
      'small',
      await startGateway({ config: { servers: { it: echoEntry() }, policy: POLICY } }),
    ),
  );

  const results = await race(contenders, {
    connections: 32,
    bytes: 64,
    rounds: 7,
    seconds: 2,
    warmUpSeconds: 10,
  });
  reportAtLeast(
    'Calls a second, against a new gateway with one tool',
    results.large['calls/s'] / results.small['calls/s'],
    ' times',
    0.85,
  );

  const [session] = await openSessions(large, 1);
  const { tools } = await session.request('tools/list');
  if (tools.length !== SERVERS * TOOLS_EACH) throw new Error(`It lists ${tools.length} tools`);
  const times = [];
  for (let round = 0; round < 21; round++)
    times.push(await timed(() => session.send('POST', { jsonrpc: '2.0', id: 0, method: 'tools/list' })));
  report(`tools/list of ${tools.length} tools`, median(times), ' ms', 50);
  await session.close();
} finally {
  for (const contender of contenders) await contender.stop();
  await postgres.stop();
}
