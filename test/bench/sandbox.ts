// What confinement costs a caller, through the gateway, on the official filesystem server.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import { defaultAccount } from '../../core/sandbox/accounts.js';
import { forwarderArguments } from '../../core/sandbox/inside/script.js';
import { nodeRunnerImage } from '../support/docker.js';
import { ALLOW_ALL, startGateway } from '../support/gateway.js';
import { openSession } from '../support/wire.js';
import { median, report, timed } from './measure.js';

const PACKAGE = '@modelcontextprotocol/server-filesystem';
const TOOL = 'list_allowed_directories';
const ROUNDS = 7;
const CALLS = 500;

const image = await nodeRunnerImage();
const docker = async (...args) => (await promisify(execFile)('docker', args)).stdout.trim();

function check(answer) {
  if (!answer.includes('Allowed directories')) throw new Error(`Unexpected answer: ${answer}`);
}

/** The same two containers by hand, up to the first answer. It does not wait for the forwarder to listen, which favours it. */
async function dockerRun(install) {
  const { uid, gid } = defaultAccount();
  const flags = (text) =>
    `-i --read-only --cap-drop ALL --security-opt no-new-privileges --log-driver none --cpus 1 --entrypoint node ${text}`.split(
      ' ',
    );
  const began = performance.now();
  const forwarder = await docker(
    'run',
    ...flags('-d --network none --user 65533:65533 --memory 384m --pids-limit 32'),
    image,
    ...forwarderArguments(),
  );
  const server = spawn('docker', [
    'run',
    ...flags(
      `--rm --init --network container:${forwarder} --user ${uid}:${gid} --memory 512m --pids-limit 256 --tmpfs /tmp`,
    ),
    `--volume=${install}:/gatehouse/server:ro`,
    image,
    `/gatehouse/server/node_modules/${PACKAGE}/dist/index.js`,
    '/tmp',
  ]);
  server.stdin.write(
    `${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: TOOL, arguments: {} } })}\n`,
  );
  check((await once(createInterface({ input: server.stdout }), 'line'))[0]);
  const elapsed = performance.now() - began;
  await once(server.stdin.end() && server, 'exit');
  await docker('rm', '--force', forwarder);
  return elapsed;
}

const entry = { npm: `${PACKAGE}@2026.8.31`, args: ['/tmp'] };
const config = {
  servers: { confined: entry, unconfined: { ...entry, sandbox: 'none' } },
  sandbox: { driver: 'docker', images: { node: image } },
  policy: ALLOW_ALL,
};
const gateway = await startGateway({ config, embedded: true });
try {
  const installs = join(gateway.data, 'sandbox/installs', (await gateway.server('confined')).id);
  const install = join(
    installs,
    (await readdir(installs)).find((name) => !name.includes('.')),
  );
  const times = { plain: [], first: [], confined: [], unconfined: [] };
  // In turns, so that a busy moment falls on all alike. Each round's new user gets new processes.
  for (let round = 0; round < ROUNDS; round++) {
    const wire = await openSession(gateway, `user ${round}`);
    const call = (server) => timed(async () => check((await wire.call(`${server}__${TOOL}`)).text));
    times.plain.push(await dockerRun(install));
    times.first.push(await call('confined'));
    await call('unconfined');
    for (let done = 0; done < CALLS; done++)
      for (const server of ['confined', 'unconfined']) times[server].push(await call(server));
  }
  report('First call to an installed server in Docker', median(times.first), ' ms');
  report('  against a plain docker run', median(times.first) / median(times.plain), ' times', 1.5);
  report('Later calls', median(times.confined), ' ms');
  report('  against an unconfined server', median(times.confined) / median(times.unconfined), ' times', 1.3);
} finally {
  await gateway.dispose();
}
