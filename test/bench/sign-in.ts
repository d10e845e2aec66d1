// What a company's JWT costs per call, against an `mcp` token. `npm run bench sign-in [CALLS]`
import { signedBy, startIssuer } from '../sign-in/stand-ins.js';
import { sessionWith } from '../sign-in/support.js';
import { Fixture } from '../support/fixture.js';
import { ALLOW_ALL, startGateway } from '../support/gateway.js';
import { median, report, timed, withScratch } from './measure.js';

const CALLS = Number(process.argv[2] ?? 2000);
const GROUPS = ['engineering', ...Array.from({ length: 30 }, (_, index) => `another-group-${index}`)];

async function call(wire) {
  const { result } = await wire.call('it__echo');
  if (!result || result.isError) throw new Error('A call failed');
}

/** The two take turns, and turns at going first, so that whatever else the machine does falls on both. */
async function compare(wires, calls, prepare = async () => {}) {
  const times = wires.map(() => []);
  for (let count = 0; count < calls; count++) {
    await prepare();
    for (const index of count % 2 ? [0, 1] : [1, 0]) times[index].push(await timed(() => call(wires[index])));
  }
  return times.map(median);
}

await withScratch(async () => {
  const provider = await startIssuer();
  const providers = { corp: { issuer: provider.issuer, mappings: { engineering: { groups: ['dev'] } } } };
  const config = {
    servers: { it: new Fixture().entry({ instances: 'shared' }) },
    policy: ALLOW_ALL,
    signIn: { providers },
  };
  const gateway = await startGateway({ config, embedded: true });
  try {
    const newJwt = () => signedBy(provider, { sub: 'dev', aud: `${gateway.url}/mcp`, groups: GROUPS });
    const tokens = [await gateway.token('dev', { groups: ['dev'] }), await newJwt()];
    const wires = await Promise.all(tokens.map((token) => sessionWith(gateway, token)));
    await compare(wires, CALLS / 10);

    const [plain, jwt] = await compare(wires, CALLS);
    report('A call with an mcp token', plain, ' ms');
    report('  with an RS256 JWT of 31 groups', jwt / plain, ' times', 1.1);
    const [again, first] = await compare(wires, CALLS / 10, async () => (wires[1].token = await newJwt()));
    report('  the first with each JWT, which checks the signature', first / again, ' times');
  } finally {
    await Promise.all([gateway.dispose(), provider.close()]);
  }
});
