// What OpenTelemetry adds to a call, with a collector that works and with one that hangs. `npm run bench telemetry [CALLS]`
import { Fixture } from '../support/fixture.js';
import { ALLOW_ALL, startGateway } from '../support/gateway.js';
import { openSession } from '../support/wire.js';
import { scrape, startCollector } from '../telemetry/support.js';
import { median, report, timed, withScratch } from './measure.js';

const CALLS = Number(process.argv[2] ?? 3000);

/** They take turns at going first, so that whatever else the machine does falls on all. */
async function medians(wires, rounds) {
  const times = wires.map(() => []);
  for (let turn = 0; turn < rounds * wires.length; turn++) {
    const index = (turn + Math.floor(turn / wires.length)) % wires.length;
    const took = await timed(async () => {
      const { text, result } = await wires[index].call('it__echo');
      if (!result || result.isError) throw new Error(`A call failed: ${text}`);
    });
    times[index].push(took);
  }
  return times.map(median);
}

await withScratch(async () => {
  const [working, hanging] = await Promise.all([startCollector(), startCollector()]);
  hanging.isSilent = true;
  const config = { servers: { it: new Fixture().entry() }, policy: ALLOW_ALL };
  const gateways = [];
  try {
    for (const collector of [undefined, working, hanging]) {
      const env = collector && { ...collector.env, OTEL_BSP_SCHEDULE_DELAY: '' };
      gateways.push(await startGateway({ config, embedded: true, env }));
    }
    const wires = await Promise.all(gateways.map((gateway) => openSession(gateway, 'dev')));
    await medians(wires, CALLS / 5);
    const [plain, traced, stuck] = await medians(wires, CALLS);
    if (working.spans.length === 0 || hanging.bodies.length === 0)
      throw new Error('Too few calls for an export');
    report('A call with no OTEL_ variable', plain, ' ms');
    report('  with every call traced', traced / plain, ' times');
    report('  with a collector that hangs, against one that works', stuck / traced, ' times', 1.1);
    report('A scrape', await timed(() => scrape(gateways[0])), ' ms');
  } finally {
    await Promise.all(gateways.map((gateway) => gateway.dispose()));
    for (const collector of [working, hanging]) collector.close();
  }
});
