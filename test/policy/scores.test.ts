import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { textOf } from '../support/clients.js';
import { gatewayForTest, ROOT } from '../support/gateway.js';
import { namespacesAvailable } from '../support/namespaces.js';
import { healthyPackument, riskyPackument, serveStandIn } from '../support/npm-metadata.js';
import { npmRegistry } from '../support/npm-registry.js';

const NAME = 'scored-server';
const CAUTION = healthyPackument(NAME, { manifest: { deprecated: 'Use another.' } });

test.skipIf(!namespacesAvailable)(
  'under the starter policy a package waits for its score, and is trusted less as that falls',
  async () => {
    let packument;
    const metadata = await serveStandIn((_request, response) =>
      response.writeHead(packument ? 200 : 404).end(JSON.stringify(packument ?? {})),
    );
    const registry = await npmRegistry();
    onTestFinished(() => Promise.all([metadata.close(), registry.close()]));
    await registry.publish(NAME, '1.0.0', "import('/fixtures/stdio.mjs');");
    const it = {
      npm: NAME,
      args: ['legacy', 'scored'],
      mounts: [{ from: join(ROOT, 'test/fixtures'), to: '/fixtures' }],
    };
    const config = {
      servers: { it },
      sandbox: { registries: { npm: registry.url } },
      scanner: { endpoints: { npm: metadata.url } },
    };
    const gateway = await gatewayForTest({ config });
    const client = await gateway.connect('user', { roots: () => ({ roots: [{ uri: 'file:///private' }] }) });
    const call = async (tool) => textOf(await client.call(`it__${tool}`));

    expect(await gateway.server('it')).toMatchObject({
      state: 'failed',
      safety: null,
      error: expect.stringContaining('before it has a Safety score'),
    });
    expect((await client.listTools()).tools).toEqual([]);

    const scoreAs = async (next, band) => {
      packument = next;
      await gateway.cli(['server', 'rescan', 'it']);
      await expect.poll(() => gateway.server('it')).toMatchObject({ state: 'ready', safety: { band } });
    };
    await scoreAs(healthyPackument(NAME), 'safe');
    expect(await call('append')).toContain('appended');
    expect(await call('roots')).toContain('no-roots-in-sandboxes');

    await scoreAs(CAUTION, 'caution');
    expect(await call('echo')).toContain('pending approval');

    await scoreAs(riskyPackument(NAME), 'risk');
    expect(await call('echo')).toContain('risky-servers');
    expect((await client.listTools()).tools).toEqual([]);
    await expect
      .poll(() => gateway.api('GET', '/alerts'))
      .toMatchObject([
        { kind: 'score-fell', severity: 'medium' },
        { kind: 'score-fell', severity: 'high' },
      ]);
    expect((await gateway.calls({ method: 'tools/call' })).map(({ safetyScore }) => safetyScore)).toEqual([
      100, 100, 70, 20,
    ]);
  },
);
