import { PostgreSqlContainer } from '@testcontainers/postgresql';
import { Wait } from 'testcontainers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { textOf } from '../support/clients.js';
import { query } from '../support/database.js';
import { dockerAvailable } from '../support/docker.js';
import { Fixture } from '../support/fixture.js';
import { ALLOW_ALL, gatewayForTest } from '../support/gateway.js';
import { engineNetwork } from './engine-network.js';
import { canMakePostgres, postgresImage } from './stand-ins.js';

// Ryuk, and the look-up of the engine's address, would each pull an image.
vi.stubEnv('TESTCONTAINERS_RYUK_DISABLED', 'true');
vi.stubEnv('TESTCONTAINERS_HOST_OVERRIDE', '127.0.0.1');

class LoopbackPostgres extends PostgreSqlContainer {
  override async beforeContainerCreated() {
    this.hostConfig.PortBindings = { '5432/tcp': [{ HostIp: '127.0.0.1', HostPort: '0' }] };
  }
}

test.skipIf(!dockerAvailable || !canMakePostgres)(
  'against PostgreSQL in a container, the gateway records calls, and makes none once that has stopped',
  async () => {
    const postgres = await new LoopbackPostgres(await postgresImage())
      .withPassword('p@ss/word:#1')
      .withWaitStrategy(Wait.forHealthCheck())
      .start();
    onTestFinished(() => postgres.stop().then(() => undefined));
    const network = await engineNetwork(process.env.DOCKER_HOST);
    onTestFinished(network.close);
    const password = encodeURIComponent(postgres.getPassword());
    const url = `postgresql://${postgres.getUsername()}:${password}@127.0.0.1:${await network.reach(postgres.getPort())}/${postgres.getDatabase()}`;

    const fixture = new Fixture();
    const gateway = await gatewayForTest({
      config: { servers: { notes: fixture.entry() }, policy: ALLOW_ALL },
      env: { DATABASE_URL: url },
    });
    const client = await gateway.connect('dev');
    expect(textOf(await client.call('notes__echo', { text: 'hello' }))).toContain('hello');
    expect(await gateway.calls()).toMatchObject([{ tool: 'echo', decision: 'allowed', outcome: 'ok' }]);
    expect(await query(url, `SELECT name FROM users WHERE name = 'dev'`)).toHaveLength(1);
    expect(await gateway.cli(['audit', 'verify'])).toMatchObject({ code: 0 });
    expect(await gateway.cli(['health'])).toMatchObject({ code: 0, stdout: 'ready\n' });

    await postgres.stop();
    await client.call('notes__echo', { text: 'unrecorded' }).catch(() => undefined);
    expect(fixture.callsTo('echo')).toHaveLength(1);
    expect(await gateway.cli(['health'])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('not ready'),
    });
  },
);
