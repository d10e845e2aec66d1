import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { OperatorError } from '../core/model/errors.js';
import {
  healthyPackument,
  riskyPackument,
  serveNpmMetadata,
  serveStandIn,
  type StandIn,
} from '../test/support/npm-metadata.js';
import { scoreNpmPackage } from './score-package.js';

const pkg = { name: '@acme/notes', version: '1.0.0' };
const healthy = { [pkg.name]: healthyPackument(pkg.name) };
const hostEnv = { HOME: '/nonexistent', PREFIX: '/nonexistent' };

async function closing(starting: Promise<StandIn>) {
  const standIn = await starting;
  onTestFinished(() => standIn.close());
  return standIn;
}

test('a healthy package scores 100, with only its repository unseen', async () => {
  const { url } = await closing(serveNpmMetadata(healthy, { [pkg.name]: 9000 }));
  const score = await scoreNpmPackage(pkg, { endpoints: { npm: url, npmDownloads: url }, hostEnv });
  expect(score).toMatchObject({ score: 100, floor: 75, band: 'safe', flags: [], unknown: ['archived'] });
});

test('a risky package is charged for each flag', async () => {
  const { url } = await closing(
    serveNpmMetadata({ [pkg.name]: riskyPackument(pkg.name) }, { [pkg.name]: 0 }),
  );
  const score = await scoreNpmPackage(pkg, { endpoints: { npm: url, npmDownloads: url }, hostEnv });
  expect(score).toMatchObject({ score: 15, floor: 0, band: 'risk' });
  expect(score.flags.map((flag) => flag.id)).toEqual([
    'deprecated',
    'abandoned',
    'no-repository',
    'no-license',
    'low-adoption',
  ]);
});

test.each([
  ['fails', 500, '{}'],
  ['answers junk', 200, '<html>'],
  ['answers no number', 200, '{"downloads":"many"}'],
  ['never answers', null, ''],
])('adoption is unknown when the counter %s', async (_, status, body) => {
  const registry = await closing(serveNpmMetadata(healthy));
  const counter = await closing(
    serveStandIn((_request, response) => status && response.writeHead(status).end(body)),
  );
  const score = await scoreNpmPackage(pkg, {
    endpoints: { npm: registry.url, npmDownloads: counter.url },
    hostEnv,
  });
  expect(counter.requests).toHaveLength(1);
  expect(score).toMatchObject({ score: 100, floor: 70, unknown: ['archived', 'low-adoption'] });
});

test("npm's credentials go to its own registry and to no other endpoint", async () => {
  const [own, other] = [await closing(serveNpmMetadata(healthy)), await closing(serveNpmMetadata(healthy))];
  const env = {
    ...hostEnv,
    npm_config_registry: own.url,
    [`npm_config_${own.url.slice('http:'.length)}/:_authToken`]: 'secret',
  };
  await scoreNpmPackage(pkg, { endpoints: { npmDownloads: other.url }, hostEnv: env });
  await scoreNpmPackage(pkg, { endpoints: { npm: other.url }, hostEnv: env });
  expect(own.requests).toEqual([{ path: '/@acme%2Fnotes', authorization: 'Bearer secret' }]);
  expect(other.requests.map((request) => request.authorization)).toEqual([undefined, undefined]);
});

test('a compressed answer is read', async () => {
  const body = gzipSync(JSON.stringify(healthy[pkg.name]));
  const { url } = await closing(
    serveStandIn((_request, response) => response.writeHead(200, { 'content-encoding': 'gzip' }).end(body)),
  );
  expect(await scoreNpmPackage(pkg, { endpoints: { npm: url }, hostEnv })).toMatchObject({ score: 100 });
});

test.each(['null', '[]', '{"versions":7}', '{"time":{"unpublished":{}}}'])(
  '%s is refused as metadata',
  async (body) => {
    const { url } = await closing(serveStandIn((_request, response) => response.end(body)));
    const scoring = scoreNpmPackage(pkg, { endpoints: { npm: url }, hostEnv });
    await expect(scoring).rejects.toThrow(OperatorError);
    await expect(scoring).rejects.toThrow('lists neither version 1.0.0 nor a latest version');
  },
);

test("the caller's signal ends the look-up", async () => {
  const caller = new AbortController();
  const { url } = await closing(serveStandIn(() => caller.abort(new Error('shutting down'))));
  await expect(
    scoreNpmPackage(pkg, { endpoints: { npm: url }, hostEnv, signal: caller.signal }),
  ).rejects.toThrow(/^shutting down$/);
});

test('the official filesystem server is scored from the configured registry', async () => {
  const name = '@modelcontextprotocol/server-filesystem';
  const counter = await closing(serveNpmMetadata({}, { [name]: 100_000 }));
  const score = await scoreNpmPackage(
    { name, version: '2026.8.31' },
    { endpoints: { npmDownloads: counter.url }, hostEnv: process.env },
  );
  // Its age depends on the day that this runs, so only the age flags may be raised.
  expect(score.flags.filter((flag) => flag.id !== 'stale' && flag.id !== 'abandoned')).toEqual([]);
  expect(score.unknown.filter((id) => id !== 'deprecated')).toEqual(['archived']);
});
