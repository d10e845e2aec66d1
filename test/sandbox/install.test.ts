import { randomUUID } from 'node:crypto';
import { readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import type { PreparedServer } from '../../core/sandbox/contract.js';
import { addProgram, importImage } from '../support/docker.js';
import { npmRegistry } from '../support/npm-registry.js';
import { pythonAvailable, pythonIndex, pythonRunnerImage } from '../support/python.js';
import { createHarness, findMechanisms, type HarnessOptions, type Mechanism } from './harness.js';
import { makeCertificate, opensslAvailable, webListener } from './listeners.js';

const [docker, bubblewrap, utilLinux] = await findMechanisms();
const unconfined = { mechanism: 'none', available: true } as const;

async function installer(mechanism: Mechanism, options: HarnessOptions) {
  const harness = await createHarness(mechanism, options);
  async function outputOf(server: PreparedServer) {
    const { stdout, stderr } = await harness.launch(server);
    return (await Promise.all([text(stdout), text(stderr)])).join('').trim();
  }
  const installs = () => readdir(join(harness.options.dataDir, 'sandbox/installs/server-1')).catch(() => []);
  return { ...harness, outputOf, installs };
}

describe.for([docker, bubblewrap, utilLinux, unconfined])('$mechanism', ({ mechanism, available }) => {
  test.skipIf(!available)('an npm package stays as it was locked until it is upgraded', async () => {
    const registry = await npmRegistry();
    const release = async (version: string) => {
      await registry.publish('helper', version, `module.exports = "${version}"`);
      const code = `console.log("${version}", require("helper"), ...process.argv.slice(2))`;
      return registry.publish('@team/tool', version, code, { dependencies: { helper: '^1.0.0' } });
    };
    const settings = { registries: { npm: registry.url } };
    const [gateway, replica] = [
      await installer(mechanism, { settings }),
      await installer(mechanism, { settings }),
    ];
    const spec = { npm: '@team/tool', args: ['$(text)'] };

    const digest = await release('1.0.0');
    const first = await gateway.prepare(spec);
    const locked = first.installation;
    expect(locked).toMatchObject({ name: '@team/tool', version: '1.0.0', digest });
    expect(locked?.lock).not.toContain('http');
    expect(gateway.progress[0]).toBe('installing @team/tool');

    await release('1.1.0');
    expect(await replica.outputOf(await replica.prepare(spec, { locked }))).toBe('1.0.0 1.0.0 $(text)');
    expect(await gateway.outputOf(await gateway.prepare(spec))).toBe('1.1.0 1.1.0 $(text)');
    expect(await gateway.outputOf(first)).toBe('1.0.0 1.0.0 $(text)');

    registry.close();
    const restarted = await installer(mechanism, { settings, dataDir: gateway.options.dataDir });
    expect(await restarted.outputOf(await restarted.prepare(spec, { locked }))).toBe('1.0.0 1.0.0 $(text)');
    await restarted.sandboxes.discard('server-1');
    expect(await restarted.installs()).toEqual([]);
  });

  test.skipIf(!available || !pythonAvailable)('a Python package stays as it was locked', async () => {
    const password = randomUUID();
    const index = await pythonIndex(password);
    const release = async (version: string) => {
      await index.publish('helper', version, 'pass');
      return index.publish('py-tool', version, 'import helper; print(VERSION, helper.VERSION)', ['helper']);
    };
    const python = mechanism === 'Docker' ? await pythonRunnerImage() : undefined;
    const settings = { registries: { pypi: index.url }, images: { python } };
    const [gateway, replica] = [
      await installer(mechanism, { settings }),
      await installer(mechanism, { settings }),
    ];

    const digest = await release('1.0');
    const locked = (await gateway.prepare({ pypi: 'Py_Tool' })).installation;
    expect(locked).toMatchObject({ name: 'py-tool', version: '1.0', digest });
    expect(locked?.lock).not.toContain(password);

    await release('1.1');
    expect(await replica.outputOf(await replica.prepare({ pypi: 'Py_Tool' }, { locked }))).toBe('1.0 1.0');
    index.close();
    expect(await gateway.outputOf(await gateway.prepare({ pypi: 'Py_Tool' }, { locked }))).toBe('1.0 1.0');
  });
});

describe.for([docker, bubblewrap])('$mechanism', ({ mechanism, available }) => {
  test.skipIf(!available || !opensslAvailable)(
    'install scripts run only if allowed, and then see no token, secret or other host',
    async () => {
      const [token, secret] = [randomUUID(), randomUUID()];
      const { prepare, outputOf, home } = await installer(mechanism, {});
      const tls = await makeCertificate(home);
      const [registry, elsewhere] = [await npmRegistry({ token, tls }), await webListener()];
      const npmrc = [
        `@team:registry=${registry.url}`,
        `${registry.url.slice('https:'.length)}:_authToken=${token}`,
        `cafile=${tls.certFile}`,
      ];
      await writeFile(join(home, '.npmrc'), [...npmrc, `registry=${registry.url}`].join('\n'));
      const code = `
      const fs = require('fs'), report = __dirname + '/report';
      const attempt = (work) => { try { return work() } catch (error) { return error.code } };
      if (process.argv[2]) fetch('${elsewhere.url}').then(() => 'reached', (error) => error.cause.message).then((network) =>
        fs.writeFileSync(report, JSON.stringify([network, process.env, attempt(() => fs.readFileSync('${home}/.npmrc', 'utf8'))])));
      else console.log(attempt(() => fs.readFileSync(report, 'utf8')), attempt(() => fs.writeFileSync(__filename, '')));`;
      await registry.publish('@team/tool', '1.0.0', code, {
        scripts: { postinstall: 'node index.js report' },
      });
      const spec = { npm: '@team/tool@1.0.0', env: { SECRET: secret }, egress: [elsewhere.address] };

      const withoutScripts = await prepare(spec);
      expect(await outputOf(withoutScripts)).toBe('ENOENT EROFS');
      expect(withoutScripts.confinement.warnings.join()).toContain('scripts of @team/tool were not run');
      const report = await outputOf(await prepare({ ...spec, installScripts: true }));
      expect(report).toContain('Gatehouse blocked');
      expect(report).toContain('npm_config_registry');
      expect(report).not.toContain(token);
      expect(report).not.toContain(secret);
      expect(elsewhere.sockets).toEqual([]);
    },
  );
});

test.skipIf(!docker.available)('a runner image needs nothing but node', async () => {
  const node = await importImage({
    name: 'bare-node',
    fill: (root) => addProgram(root, process.execPath, '/bin/node'),
  });
  const registry = await npmRegistry();
  await registry.publish('tool', '1.0.0', 'console.log("ran")');
  const { prepare, outputOf } = await installer('Docker', {
    settings: { images: { node }, registries: { npm: registry.url } },
  });
  expect(await outputOf(await prepare({ npm: 'tool' }))).toBe('ran');
});

describe.skipIf(!bubblewrap.available)('a failed install names its cause and leaves nothing', () => {
  test('npm', async () => {
    const [registry, elsewhere] = [await npmRegistry(), await webListener()];
    await registry.publish('linked', '1.0.0', '', { dependencies: { other: `${elsewhere.url}other.tgz` } });
    const { prepare, installs } = await installer('bubblewrap', {
      settings: { registries: { npm: registry.url } },
    });

    await expect(prepare({ npm: 'absent' })).rejects.toThrow(/Cannot install absent: .*status 404/);
    await expect(prepare({ npm: 'linked@9' })).rejects.toThrow('No matching version');
    await expect(prepare({ npm: 'linked' })).rejects.toThrow(`${elsewhere.address} was blocked`);
    expect(elsewhere.sockets).toEqual([]);
    registry.close();
    await expect(prepare({ npm: 'linked' })).rejects.toThrow('could not be reached (ECONNREFUSED)');
    expect(await installs()).toEqual([]);
  });

  test('a package that no longer matches its lock', async () => {
    const registry = await npmRegistry();
    const { prepare, sandboxes } = await installer('bubblewrap', {
      settings: { registries: { npm: registry.url } },
    });
    await registry.publish('tool', '1.0.0', 'honest');
    const locked = (await prepare({ npm: 'tool' })).installation;
    await sandboxes.discard('server-1');
    await registry.publish('tool', '1.0.0', 'replaced');
    await expect(prepare({ npm: 'tool' }, { locked })).rejects.toThrow('EINTEGRITY');
  });

  test('a package with several programs', async () => {
    const registry = await npmRegistry();
    const { prepare, outputOf, installs } = await installer('bubblewrap', {
      settings: { registries: { npm: registry.url } },
    });
    await registry.publish('tool', '1.0.0', 'console.log("ran")', {
      bin: { serve: 'index.js', show: 'package.json' },
    });
    await expect(prepare({ npm: 'tool' })).rejects.toThrow('Set "bin" to one of: serve, show');
    expect(await installs()).toEqual([]);
    expect(await outputOf(await prepare({ npm: 'tool', bin: 'serve' }))).toBe('ran');
  });

  test('an install that is aborted', async () => {
    const abort = new AbortController();
    const silent = await webListener(() => abort.abort(new Error('no longer wanted')));
    const { prepare, installs } = await installer('bubblewrap', {
      settings: { registries: { npm: silent.url } },
    });
    await expect(prepare({ npm: 'tool' }, { signal: abort.signal })).rejects.toThrow('no longer wanted');
    expect(await installs()).toEqual([]);
  });

  test.skipIf(!pythonAvailable)(
    'a Python package that would have to be built, or a wrong password',
    async () => {
      const index = await pythonIndex('right-password');
      index.files.set('source_only-1.0.tar.gz', Buffer.from('never unpacked'));
      const { prepare } = await installer('bubblewrap', { settings: { registries: { pypi: index.url } } });
      await expect(prepare({ pypi: 'source-only' })).rejects.toThrow(/wheel/);

      const refused = await installer('bubblewrap', {
        settings: { registries: { pypi: index.url.replace('right', 'wrong') } },
      });
      const message = await refused.prepare({ pypi: 'source-only' }).catch(String);
      expect(message).toContain('status 401');
      expect(message).not.toContain('wrong-password');
    },
  );
});
