import { expect, test } from 'vitest';
import { concernsOf } from './concerns.js';

const NOTHING = { approvals: [], alerts: [], servers: [{ name: 'well', state: 'ready' }], hosts: [] };

test('a gateway at peace raises no concern', () => {
  expect(concernsOf(NOTHING)).toEqual([]);
});

test('each kind is counted and named, and leads to the one page or to the list', () => {
  const concerns = concernsOf({
    approvals: ['a', 'b', 'c', 'd', 'e'].map((id) => ({ id, actor: id, tool: 'wipe' })),
    alerts: [
      { id: '1', kind: 'tool-changed', subject: 'tool', tool: 'read', server: 'files', severity: 'high' },
      { id: '2', kind: 'score-fell', subject: null, server: 'memory' },
    ],
    servers: [{ name: 'wiki', state: 'failed', enabled: true }],
    hosts: [443, 80].map((port) => ({ server: 'files', host: 'example.com', port })),
  });
  expect(concerns.map(Object.values)).toEqual([
    [
      'warning',
      '5 calls waiting for a person',
      'wipe by a, wipe by b, wipe by c, wipe by d and 1 more',
      '/approvals',
    ],
    ['error', '1 tool held', 'read of files', '/alerts/1'],
    ['error', '1 server failing', 'wiki', '/servers/wiki/show'],
    ['error', '1 Safety score fell', 'memory', '/alerts/2'],
    ['warning', '2 hosts blocked for files', 'example.com:443, example.com:80', '/servers/files/sandbox'],
  ]);
});
