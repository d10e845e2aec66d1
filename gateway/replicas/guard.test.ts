import Fastify from 'fastify';
import { expect, test } from 'vitest';
import type { Directory } from '../identity/directory.js';
import { guardFreshness } from './guard.js';
import { PASSPORT_HEADER } from './passport.js';
import type { Replicas } from './replicas.js';

async function mustCatchUp(isCurrent: boolean, url: string, token: string): Promise<boolean> {
  const replicas = { isAlone: false, isCurrent, catchUp: () => Promise.reject(new Error('It is behind')) };
  const directory = { lookUp: (given: string) => (given === 'known' ? {} : undefined) };
  const app = Fastify();
  guardFreshness(app, replicas as unknown as Replicas, directory as Directory);
  for (const path of ['/mcp', '/api/v1/users', '/v0/servers']) app.get(path, () => ({}));
  const headers = { authorization: `Bearer ${token}`, [PASSPORT_HEADER]: 'any' };
  return (await app.inject({ url, headers })).statusCode === 503;
}

test('a token that another replica may just have issued is waited for, whatever it looks like', async () => {
  const tokens = ['known', 'eyJ.a.jwt', 'gth_mcp_new', 'an-oauth-access-token'];
  expect(await Promise.all(tokens.map((token) => mustCatchUp(true, '/mcp', token)))).toEqual([
    false,
    false,
    true,
    true,
  ]);
});

test('a replica that is behind serves no API route, however its path is spelt', async () => {
  for (const url of ['/api/v1/users', '/%61pi/v1/users', '/%760/servers'])
    expect([url, await mustCatchUp(false, url, 'known')]).toEqual([url, true]);
});
