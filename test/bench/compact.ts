// What compact mode costs and finds: `npm run bench compact FOLDER [PREFIX] [TOOLS]`.
// FOLDER holds one tools/list result for each server, in a file named PREFIX + SERVER + ".json".
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stemmer } from 'stemmer';
import { exposedName } from '../../gateway/servers/exposed-names.js';
import { estimateTokens } from '../../scanner/lint/tokens.js';
import { serveManifests } from '../fixtures/manifests.mjs';
import { ALLOW_ALL, startGateway } from '../support/gateway.js';
import { openSession } from '../support/wire.js';
import { median, report, timed, withScratch } from './measure.js';

const [folder, prefix = 'wire--', size = '3000'] = process.argv.slice(2);
const TOOLS_PER_COPY = 38;
const LIST_ROUNDS = 20;

function readManifests() {
  const files = readdirSync(folder).filter((file) => file.startsWith(prefix) && file.endsWith('.json'));
  return new Map(
    files
      .sort()
      .map((file) => [
        file.slice(prefix.length, -'.json'.length),
        JSON.parse(readFileSync(join(folder, file), 'utf8')).tools,
      ]),
  );
}

function readQueries(manifests) {
  const rows = readFileSync(new URL('tool-queries.tsv', import.meta.url), 'utf8')
    .split('\n')
    .filter((line) => line !== '' && !line.startsWith('#'))
    .map((line, index) => {
      const [server, tool, query] = line.split('\t');
      return { server, tool, query, isHeldOut: index % 2 === 1 };
    });
  const repeating = rows.find(repeatsName);
  if (repeating) throw new Error(`"${repeating.query}" repeats the name ${repeating.tool}`);
  const usable = rows.filter(({ server, tool }) => manifests.get(server)?.some(({ name }) => name === tool));
  if (usable.length < 100) throw new Error(`Only ${usable.length} queries have their tool in ${folder}`);
  return usable;
}

/** In any order and any inflection. */
function repeatsName({ tool, query }) {
  const stems = (text) => text.split(/[^a-z\d]+/i).map((word) => stemmer(word));
  return stems(tool).every((stem) => stems(query).includes(stem));
}

/** More servers with the same tools again, so that each word matches as large a share as it does among real ones. */
function copiesOf(manifests, total) {
  // The gateway leaves out a tool with any other schema, as clients would refuse it.
  const tools = [...manifests.values()].flat().filter(({ inputSchema }) => inputSchema?.type === 'object');
  const copies = new Map();
  for (let index = tools.length; index < total; index++) {
    const server = `copy-${Math.floor((index - tools.length) / TOOLS_PER_COPY)}`;
    const tool = tools[index % tools.length];
    copies.set(server, [...(copies.get(server) ?? []), { ...tool, name: `${tool.name}_${index}` }]);
  }
  return copies;
}

async function search(session, query) {
  const { result } = await session.call('search_tools', { query });
  return {
    names: JSON.parse(result.content[0].text).tools.map(({ name }) => name),
    text: result.content[0].text,
  };
}

async function listCost(gateway, path) {
  const [full, compact] = [
    await openSession(gateway, 'dev', { path }),
    await openSession(gateway, 'dev', { path: `${path}?mode=compact` }),
  ];
  const [all, few] = [
    (await full.request('tools/list')).result.tools,
    (await compact.request('tools/list')).result.tools,
  ];
  report(`${all.length} tools listed in full`, estimateTokens(all), ' tokens');
  report(
    '  in compact mode, with its instructions',
    estimateTokens([few, compact.hello.instructions]),
    ' tokens',
    999,
  );
  return { full, compact };
}

async function accuracy(session, queries) {
  const results = [];
  for (const row of queries) {
    const { names, text } = await search(session, row.query);
    results.push({
      ...row,
      place: names.indexOf(exposedName(row.server, row.tool)),
      tokens: estimateTokens(JSON.parse(text)),
    });
  }
  for (const [part, rows] of Object.entries({
    'model-labelled queries': results,
    'used for tuning': results.filter(({ isHeldOut }) => !isHeldOut),
    'held out': results.filter(({ isHeldOut }) => isHeldOut),
  })) {
    const share = (matches) => (100 * rows.filter(matches).length) / rows.length;
    report(
      `${rows.length} ${part}: right tool not in the top five`,
      share(({ place }) => place === -1),
      '%',
      15,
    );
    report(
      '  right tool first',
      share(({ place }) => place === 0),
      '%',
    );
  }
  report("A search's answer, median", median(results.map(({ tokens }) => tokens)), ' tokens');
}

async function speed({ full, compact }, queries) {
  report('First search, which indexes the rest', await timed(() => search(compact, 'index')), ' ms');
  const [searches, pings] = [[], []];
  for (const { query } of queries) {
    searches.push(await timed(() => search(compact, query)));
    pings.push(await timed(() => compact.request('ping')));
  }
  report('A search over HTTP, median', median(searches), ' ms', 10);
  report('  95th percentile', searches.toSorted((a, b) => a - b)[Math.floor(searches.length * 0.95)], ' ms');
  report('  against a ping', median(searches) / median(pings), ' times');
  for (const [mode, session] of Object.entries({ full, compact })) {
    const lists = [];
    for (let round = 0; round < LIST_ROUNDS; round++) lists.push(await timed(() => download(session)));
    report(`A ${mode} tools/list, median`, median(lists), ' ms');
  }
}

/** Unparsed, so that this process's own work is not what is measured. */
async function download({ url, token, headers }) {
  const response = await fetch(url, {
    method: 'POST',
    headers: { ...headers, authorization: `Bearer ${token}`, 'content-type': 'application/json' },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/list' }),
  });
  if (!response.ok) throw new Error(`tools/list answered ${response.status}`);
  await response.arrayBuffer();
}

if (folder === undefined) {
  console.error('Name a folder of manifests: npm run bench compact FOLDER [PREFIX] [TOOLS]');
  process.exit(2);
}
await withScratch(async () => {
  const manifests = readManifests();
  const queries = readQueries(manifests);
  const fixture = await serveManifests(new Map([...manifests, ...copiesOf(manifests, Number(size))]));
  const config = {
    servers: fixture.entries,
    toolsets: { real: { servers: [...manifests.keys()] } },
    policy: ALLOW_ALL,
  };
  const gateway = await startGateway({ config, embedded: true }).catch(
    (error) => (fixture.close(), Promise.reject(error)),
  );
  try {
    console.log(`The ${manifests.size} servers of the folder`);
    // The index fills as searches need it, so the copies have no bearing on these.
    await accuracy((await listCost(gateway, '/toolsets/real/mcp')).compact, queries);
    console.log(`\nWith copies, ${Object.keys(fixture.entries).length} servers`);
    await speed(await listCost(gateway, '/mcp'), queries);
  } finally {
    await gateway.dispose();
    fixture.close();
  }
});
