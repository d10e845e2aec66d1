// Usage: tsx test/bench/catalog.ts [SERVERS]. Imports that many servers, and a tenth of them, into empty gateways.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { npmPackage, row } from '../support/catalog.js';
import { startDatabaseServer } from '../support/database.js';
import { startGateway } from '../support/gateway.js';
import { median, memoryOf, report, timed, withScratch } from './measure.js';

const LARGE = Number(process.argv[2] ?? 25_000);
/** Ten times the servers may take this many times as long. Quadratic growth would give 100. */
const LINEAR = 15;
const TOPICS =
  'postgres notes weather browser calendar search payments kubernetes email maps music tickets'.split(' ');
const SEARCHES = [
  'q=postgres',
  'q=mcp+server',
  'q=weather+queries',
  'q=nothing-like-it',
  'q=owner77',
  '',
  'sort=name&offset=2000',
  'minSafety=80&startTest=untested',
];

/** About the size and mix of the official registry's rows. */
function generated(index) {
  const [topic, other] = [TOPICS[index % TOPICS.length], TOPICS[index % 7]];
  const [owner, name] = [`owner${index % 9000}`, `${topic}-mcp-${index}`];
  const environmentVariables = ['API_KEY', 'BASE_URL', 'LOG_LEVEL'].map((variable) => ({
    name: variable,
    description: `The ${variable} that the server uses to reach the ${topic} service`,
    isSecret: variable === 'API_KEY',
  }));
  const launch = [
    { packages: [npmPackage(`@${owner}/${name}`, '1.0.0', { environmentVariables })] },
    { packages: [npmPackage(name, '1.0.0', { registryType: 'pypi', environmentVariables })] },
    { packages: [], remotes: [{ type: 'streamable-http', url: `https://${name}.example.com/mcp` }] },
  ][index % 3];
  return row(`io.github.${owner}/${name}`, {
    description: `An MCP server to query and manage ${topic}, with ${other} tools for agents (${index})`,
    repository: { url: `https://github.com/${owner}/${name}`, source: 'github' },
    ...launch,
  });
}

async function measure(count) {
  const gateway = await startGateway({ config: { scanner: { crawler: { enrichRequestsPerHour: 0 } } } });
  try {
    const file = join(gateway.folder, 'servers.json');
    await writeFile(
      file,
      JSON.stringify({ servers: Array.from({ length: count }, (_, index) => generated(index)) }),
    );
    const importMs = await timed(() =>
      gateway.cli(['catalog', 'import', file, '--source', 'official-registry']),
    );
    const { total } = await gateway.api('GET', '/catalog/entries');
    if (total !== count) throw new Error(`${total} of ${count} servers were imported`);
    const medians: number[] = [];
    for (const query of SEARCHES) {
      const times: number[] = [];
      while (times.length < 7) times.push(await timed(() => gateway.api('GET', `/catalog/entries?${query}`)));
      medians.push(median(times));
    }
    report(`Import of ${count} servers`, importMs / 1000, ' s', 60);
    report(
      `Search of ${count} servers, the slowest of ${SEARCHES.length} kinds`,
      Math.max(...medians),
      ' ms',
      100,
    );
    report('Memory of the gateway afterwards', memoryOf(gateway.pid), ' MB');
    return importMs;
  } finally {
    await gateway.dispose();
  }
}

await withScratch(async () => {
  const database = await startDatabaseServer();
  process.env.TEST_DATABASE_HOST = database.host;
  try {
    const small = await measure(Math.round(LARGE / 10));
    report('Ten times the servers take', (await measure(LARGE)) / small, ' times as long', LINEAR);
  } finally {
    await database.stop();
  }
});
