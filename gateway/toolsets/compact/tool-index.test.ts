import { afterEach, expect, test, vi } from 'vitest';
import { Tool } from '../../servers/definition.js';
import { Ranking } from './ranking.js';
import { ToolIndex } from './tool-index.js';

const candidate = (server, name, description, properties = {}) => ({
  server: { name: server },
  shown: new Tool(server, { name, description, inputSchema: { type: 'object', properties } }),
});
const ALL = [
  candidate('tracker', 'createIssue', 'Opens an issue.'),
  candidate('tracker', 'deleteIssue', 'Deletes an issue for good.'),
  candidate('tracker', 'merge_pull_request', 'Merges it.'),
  candidate('files', 'stat', 'Describes a file.', { digest: { enum: ['sha256'] } }),
  candidate('cuisine', 'recette', 'Prépare une crème brûlée.'),
  candidate('tenki', 'yohou', '明日の天気を調べます'),
];
const names = async (index, query, among = ALL) =>
  (await index.rank(query, among)).map(({ shown }) => shown.name);

afterEach(() => void vi.restoreAllMocks());

test.each([
  ['remove a ticket', 'deleteIssue'],
  ['creating issues', 'createIssue'],
  ['land my PR', 'merge_pull_request'],
  ['sha256', 'stat'],
  ['CREME BRULEE', 'recette'],
  ['天気', 'yohou'],
])('"%s" finds %s first', async (query, name) => {
  expect((await names(new ToolIndex(), query))[0]).toBe(name);
});

test.each(['zebra', 'the of', '*?(', '#1', 'constructor __proto__', 'x'.repeat(100_000)])(
  'query %# finds nothing',
  async (query) => {
    expect(await names(new ToolIndex(), query)).toEqual([]);
  },
);

test('what was indexed for one caller is not given to another', async () => {
  const index = new ToolIndex();
  expect(await names(index, 'issue')).toHaveLength(2);
  expect(await names(index, 'issue', [ALL[0], ALL[3]])).toEqual(['createIssue']);
});

test('a text is indexed once, dropped when long unused, and indexed again when needed', async () => {
  const [added, discarded] = [vi.spyOn(Ranking.prototype, 'add'), vi.spyOn(Ranking.prototype, 'discard')];
  const index = new ToolIndex();
  const [first, twin] = [1, 2].map(() => candidate('files', 'stat', 'Describes a file.'));
  await Promise.all([names(index, 'file', [first]), names(index, 'file', [twin])]);
  expect(added).toHaveBeenCalledTimes(1);

  vi.spyOn(performance, 'now').mockReturnValue(performance.now() + 2 * 3_600_000);
  await names(index, 'issue', [ALL[0]]);
  expect(discarded).toHaveBeenCalledTimes(1);
  for (const each of [twin, first]) expect(await names(index, 'file', [each])).toEqual(['stat']);
});
