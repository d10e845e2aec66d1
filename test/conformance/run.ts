// Runs the official conformance suite through the gateway. `npm run conformance`
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdir, readFile } from 'node:fs/promises';
import { createServer, request as forward } from 'node:http';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { parse } from 'yaml';
import { connect } from '../support/clients.js';
import { ALLOW_ALL, ROOT, startGateway } from '../support/gateway.js';
import { installWithNode24 } from '../support/node-24.js';

const VERSION = '0.2.0-alpha.12';
const REQUIRED_COUNTS = { '2025-11-25': 30, '2026-07-28': 37 };
const TOOLS = join(ROOT, `node_modules/.cache/conformance-${VERSION}`);
const SUITE = join(TOOLS, 'node_modules/@modelcontextprotocol/conformance');
const NODE_24 = join(TOOLS, 'node_modules/node/bin/node');

const run = promisify(execFile);

/** The suite cannot send a token. This adds one, and passes Host and Origin on as they came. */
async function addToken(url, token) {
  const { port } = new URL(url);
  const shim = createServer((request, response) => {
    const headers = { ...request.headers, authorization: `Bearer ${token}` };
    const upstream = forward(
      { host: '127.0.0.1', port, path: request.url, method: request.method, headers },
      (answer) => {
        response.writeHead(answer.statusCode, answer.headers).flushHeaders();
        answer.on('error', () => response.destroy()).pipe(response);
      },
    );
    response.on('close', () => upstream.destroy());
    request.pipe(upstream.on('error', () => response.destroy()));
  });
  await once(shim.listen(0, '127.0.0.1'), 'listening');
  return shim;
}

async function score(revision, url, output) {
  const args = [
    join(SUITE, 'dist/index.js'),
    'server',
    '--url',
    url,
    '--requirements',
    revision,
    '-o',
    output,
  ];
  // Its exit code says no more than the files that are read below.
  await run(NODE_24, args, { timeout: 300_000, maxBuffer: 64 << 20 }).catch(() => {});
  const required = parse(await readFile(join(SUITE, `requirements/${revision}.yaml`), 'utf8')).server;
  const folders = await readdir(output);
  let passed = 0;
  for (const scenario of required) {
    const folder = folders.find((name) => name.replace(/-\d{4}-\d\d-\d\dT.*/, '') === `server-${scenario}`);
    const checks = folder ? JSON.parse(await readFile(join(output, folder, 'checks.json'), 'utf8')) : [];
    if (checks.length > 0 && !checks.some(({ status }) => status === 'FAILURE')) passed++;
    for (const { id, status, errorMessage } of checks) {
      if (status === 'FAILURE' || status === 'WARNING')
        console.log(`  ${status} ${scenario} ${id}: ${errorMessage}`);
    }
  }
  return passed;
}

await installWithNode24(TOOLS, `@modelcontextprotocol/conformance@${VERSION}`);
const fixture = spawn(process.execPath, [join(ROOT, 'test/conformance/server/http.mjs')], {
  stdio: ['pipe', 'pipe', 'inherit'],
});
const servers = {
  http: { url: String((await once(fixture.stdout, 'data'))[0]).trim() },
  stdio: {
    command: process.execPath,
    args: [join(ROOT, 'test/conformance/server/stdio.mjs')],
    sandbox: 'none',
  },
};
const gateway = await startGateway({ config: { servers, policy: ALLOW_ALL }, embedded: true });
const token = await gateway.token('suite');
const shim = await addToken(gateway.url, token);
try {
  for (const name of Object.keys(servers)) {
    const path = `/servers/${name}/mcp`;
    // Some checks allow half a second, which is no time to start a process in.
    const warm = await connect(gateway.url + path, { token, kind: 'modern' });
    await warm.call('test_simple_text').finally(() => warm.close());
    for (const [revision, count] of Object.entries(REQUIRED_COUNTS)) {
      const passed = await score(
        revision,
        `http://127.0.0.1:${shim.address().port}${path}`,
        join(gateway.folder, `${name}-${revision}`),
      );
      console.log(`${revision}, server over ${name}: ${passed}/${count} required scenarios`);
      if (passed !== count) process.exitCode = 1;
    }
  }
} finally {
  shim.close().closeAllConnections();
  await gateway.dispose();
  fixture.stdin.end();
}
