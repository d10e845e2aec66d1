import { expect, onTestFinished, test } from 'vitest';
import { rows, startSource, whenFinished } from '../support/catalog.js';
import { startCluster } from '../support/cluster.js';
import { until } from '../support/gateway.js';

test('two replicas make one scheduled run, and one crawl when both are asked', async () => {
  const source = await startSource(rows(130));
  onTestFinished(source.close);
  const scanner = {
    sources: { 'official-registry': { url: source.url } },
    crawler: { schedule: true, requestsPerSecond: 1000 },
  };
  const cluster = await startCluster({ config: { scanner } });
  onTestFinished(() => cluster.dispose());
  const [first, second] = cluster.replicas;
  const runs = () => second.api('GET', '/catalog/runs');
  await whenFinished(first, await until('the schedule', async () => (await runs())[0]));

  // The source keeps the crawl waiting until both replicas have answered.
  let release;
  const answered = new Promise((resolve) => (release = resolve));
  source.intercept = ({ pathname }, response) =>
    pathname === '/robots.txt' && answered.then(() => response.writeHead(404).end());
  const answers = await Promise.allSettled(
    [first, second].map((replica) =>
      replica.api('POST', '/catalog/crawls', { sources: ['official-registry'] }),
    ),
  );
  release();
  expect(answers.flatMap(({ reason }) => reason?.message ?? [])).toEqual([expect.stringContaining('409')]);
  await whenFinished(second, answers.find(({ value }) => value).value);
  expect(await runs()).toMatchObject([
    { trigger: 'manual', import: { rows: 30, added: 30 } },
    { trigger: 'schedule', import: { rows: 100, added: 100 } },
  ]);
  expect(source.pages()).toHaveLength(2);
});
