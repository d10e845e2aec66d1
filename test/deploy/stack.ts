import { execFile } from 'node:child_process';
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { rootCertificates } from 'node:tls';
import { promisify } from 'node:util';
import { parse, stringify } from 'yaml';
import { canStartEngine, startPrivateEngine } from '../sandbox/private-engine.js';
import { cleanEnv, ROOT, scratchFolder, withTestDefaults } from '../support/gateway.js';
import { engineNetwork } from './engine-network.js';
import { canMakePostgres, canMakeProxy, nodeImage, postgresImage, proxyImage } from './stand-ins.js';

const run = promisify(execFile);
/** scripts/test-full.sh installs the two programs. */
const { TEST_COMPOSE = '', TEST_NODE_24 = '', NODE_EXTRA_CA_CERTS } = process.env;

export const canRunStack = Boolean(
  canStartEngine && canMakePostgres && canMakeProxy && TEST_COMPOSE && TEST_NODE_24,
);

/** An engine of its own, with stand-ins under the names of the real images, and one way out: to the npm registry. */
export async function startHost() {
  const [engine, folder] = [await startPrivateEngine(), await scratchFolder()];
  const { client, hostEnv } = engine;
  const network = await engineNetwork(hostEnv.DOCKER_HOST);
  async function dispose() {
    network.close();
    await engine.dispose();
    await rm(folder, { recursive: true });
  }
  try {
    for (const [repo, tag, image] of [
      ['node', '24-slim', await nodeImage(client, TEST_NODE_24)],
      ['postgres', '18', await postgresImage(client)],
      ['haproxy', '3.2', await proxyImage(client)],
    ])
      await client.getImage(image).tag({ repo, tag });
    const address: string = (await client.getNetwork('bridge').inspect()).IPAM.Config[0].Subnet.replace(
      /0\/\d+$/,
      '1',
    );
    const registry = new URL((await run('npm', ['config', 'get', 'registry'])).stdout.trim());
    await network.forward(address, Number(registry.port || 443), registry.hostname);
    return { client, hostEnv, folder, network, address, registry, dispose };
  } catch (error) {
    await dispose();
    throw error;
  }
}

/** A whole bundle is too long for a variable, so those that Node has are left out. */
async function extraCertificates() {
  const bundle = NODE_EXTRA_CA_CERTS ? await readFile(NODE_EXTRA_CA_CERTS, 'utf8') : '';
  const known = new Set(rootCertificates.map((pem) => pem.replaceAll(/\s/g, '')));
  const all = bundle.match(/-----BEGIN CERTIFICATE-----.*?-----END CERTIFICATE-----/gs) ?? [];
  return all.filter((pem) => !known.has(pem.replaceAll(/\s/g, ''))).join('\n');
}

/** The repository's own Compose files and config file, with what `withTestDefaults` and this host need laid over them. */
export async function defineStack(
  host,
  { name, overlay = [], configFolder, gateways, port, config, volumes = [] },
) {
  const folder = join(host.folder, name);
  await mkdir(folder);
  const shipped = parse(await readFile(join(ROOT, configFolder, 'gatehouse.yaml'), 'utf8'));
  const sandbox = { ...shipped.sandbox, ...config.sandbox, registries: { npm: host.registry.href } };
  const whole = withTestDefaults({ servers: undefined, ...shipped, ...config, sandbox });
  await writeFile(join(folder, 'gatehouse.yaml'), stringify(whole));

  const extra_hosts = [`${host.registry.hostname}:${host.address}`];
  const services = {
    secrets: { build: { extra_hosts } },
    ...Object.fromEntries(gateways.map((gateway) => [gateway, { extra_hosts, volumes }])),
    scanner: { extra_hosts },
  };
  await writeFile(join(folder, 'test.yml'), stringify({ services }, { aliasDuplicateObjects: false }));

  const files = ['docker-compose.yml', ...overlay, join(folder, 'test.yml')];
  const env = cleanEnv({
    ...host.hostEnv,
    DOCKER_CONFIG: host.folder,
    ENGINE_SOCKET: host.hostEnv.DOCKER_HOST.replace('unix://', ''),
    EXTRA_CA: await extraCertificates(),
    GATEHOUSE_CONFIG_FOLDER: folder,
    GATEHOUSE_PORT: String(port),
    NPM_REGISTRY: host.registry.href,
  });
  const options = { cwd: ROOT, env, maxBuffer: 64 << 20 };
  const stack = {
    url: `http://127.0.0.1:${await host.network.reach(port)}`,
    async compose(...args: string[]) {
      const all = ['--project-name', name, ...files.flatMap((file) => ['--file', file]), ...args];
      return (
        await run(TEST_COMPOSE, all, options).catch((error) =>
          Promise.reject(new Error(`${error.message}\n${error.stdout}`)),
        )
      ).stdout;
    },
    /** Where it fails, the containers' logs say why. */
    up: (...args: string[]) =>
      stack.compose('up', '--wait', ...args).catch(async (error) => {
        throw new Error(`${error.message}\n${await stack.compose('logs')}`);
      }),
    exec: (service: string, ...args: string[]) => stack.compose('exec', '-T', service, ...args),
    json: async (...args: string[]) =>
      JSON.parse(await stack.exec('gateway', 'gatehouse', ...args, '--json')),
    container: async (service: string) =>
      host.client.getContainer((await stack.compose('ps', '--all', '--quiet', service)).trim()),
  };
  return stack;
}
