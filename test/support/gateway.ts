import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmod, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { stringify } from 'yaml';
import { connect } from './clients.js';
import { createDatabase } from './database.js';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const MAIN = [process.execPath, process.env.TEST_GATEHOUSE_MAIN ?? join(ROOT, 'dist/cli/main.js')];

export const ALLOW_ALL = { rules: [{ id: 'everyone', effect: 'allow' }] };

/** No test reaches an outside service other than the npm registry, or has the engine pull an image. */
export function withTestDefaults({ scanner, sandbox, ...config }) {
  const off = { npmDownloads: 'off', pypi: 'off', pypistats: 'off', github: 'off', osv: 'off' };
  return {
    servers: {},
    ...config,
    sandbox: { ...(sandbox?.images ? {} : { driver: 'namespaces' }), ...sandbox },
    scanner: {
      startTest: { installed: false },
      ...scanner,
      endpoints: { ...off, ...scanner?.endpoints },
      crawler: { enrichRequestsPerHour: 0, ...scanner?.crawler },
    },
  };
}

/** The machine's own gateway settings must not reach a gateway under test. */
export function cleanEnv(added = {}) {
  const kept = Object.entries(process.env).filter(
    ([name]) => !/^(GATEHOUSE_|DATABASE_URL$|OTEL_|NODE_OPTIONS$)/.test(name),
  );
  return { ...Object.fromEntries(kept), ...added };
}

export async function scratchFolder() {
  const folder = await mkdtemp(join(tmpdir(), 'gatehouse-test-'));
  await chmod(folder, 0o755);
  return folder;
}

export async function until(what, check, timeoutMs = 90_000) {
  for (const deadline = Date.now() + timeoutMs; Date.now() < deadline; await sleep(40)) {
    const value = await check();
    if (value) return value;
  }
  throw new Error(`Timed out waiting for ${typeof what === 'function' ? what() : what}`);
}

function launch(args, { env = {}, command = MAIN, ...options } = {}) {
  const child = spawn(command[0], [...command.slice(1), ...args], { env: cleanEnv(env), ...options });
  const run = { child, stdout: '', stderr: '', code: undefined, closed: undefined };
  child.stdout.setEncoding('utf8').on('data', (text) => (run.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (run.stderr += text));
  child.stdin.on('error', () => {});
  run.closed = once(child, 'close').then(([code, signal]) => (run.code = code ?? signal));
  return run;
}

/** Runs the real command to its end. */
export async function gatehouse(args, { input = '', ...options } = {}) {
  const run = launch(args, { timeout: 120_000, ...options });
  run.child.stdin.end(input);
  await run.closed;
  return { code: run.code, stdout: run.stdout, stderr: run.stderr };
}

/**
 * Starts the built gateway as its own process, and waits until every server is ready or has failed.
 * It uses the run's PostgreSQL unless `embedded` is set.
 */
export async function startGateway({
  config = {},
  embedded = false,
  settle = true,
  folder,
  ...options
} = {}) {
  const gateway = new TestGateway(
    folder ?? (await scratchFolder()),
    embedded ? undefined : await createDatabase(),
    options,
  );
  try {
    await gateway.start({ config, settle });
  } catch (error) {
    await gateway.dispose();
    throw error;
  }
  return gateway;
}

/** A gateway for one test. */
export async function gatewayForTest(options) {
  const { onTestFinished } = await import('vitest');
  const gateway = await startGateway(options);
  onTestFinished(() => gateway.dispose());
  return gateway;
}

class TestGateway {
  clients = [];

  constructor(folder, databaseUrl, options) {
    Object.assign(this, {
      folder,
      databaseUrl,
      options,
      data: join(folder, 'data'),
      configFile: join(folder, 'gatehouse.yaml'),
    });
  }

  async start({ config = this.config, settle = true, env = {} } = {}) {
    this.config = config;
    await writeFile(this.configFile, stringify(withTestDefaults(config)));
    const listen = this.url ? new URL(this.url).host : '127.0.0.1:0';
    const args = ['serve', '--data', this.data, '--listen', listen, '--config', this.configFile];
    const run = (this.run = launch(args, {
      ...this.options,
      env: { DATABASE_URL: this.databaseUrl ?? '', ...this.options.env, ...env },
    }));
    await until(
      () => `the gateway:\n${run.stderr}`,
      () => run.code !== undefined || run.stdout.includes('MCP URL'),
      170_000,
    );
    if (run.code !== undefined) throw new Error(`The gateway ended with ${run.code}:\n${run.stderr}`);
    ({ url: this.url, token: this.adminToken } = JSON.parse(
      await readFile(join(this.data, 'local-access.json'), 'utf8'),
    ));
    if (settle) await this.settled();
  }

  get pid() {
    return this.run.child.pid;
  }

  settled() {
    return until(
      () => `its servers:\n${this.run.stderr}`,
      async () => {
        const servers = await this.api('GET', '/servers');
        return servers.every(({ state }) => !['installing', 'starting'].includes(state)) && servers;
      },
    );
  }

  async api(method, path, body) {
    const response = await fetch(`${this.url}/api/v1${path}`, {
      method,
      headers: {
        authorization: `Bearer ${this.adminToken}`,
        ...(body && { 'content-type': 'application/json' }),
      },
      ...(body && { body: JSON.stringify(body) }),
    });
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${await response.text()}`);
    return response.status === 204 ? undefined : response.json();
  }

  async token(user, details = {}) {
    return (await this.api('POST', '/tokens', { user, ...details })).token;
  }

  server(name) {
    return this.api('GET', `/servers/${name}`);
  }

  /** The recorded calls, oldest first. */
  async calls(filters = {}) {
    const { calls } = await this.api(
      'GET',
      `/calls?${new URLSearchParams({ limit: '200', ...filters }).toString()}`,
    );
    return calls.reverse();
  }

  /** Connects a client as this user. It is closed with the gateway. */
  async connect(user, { path = '/mcp', groups, ...options } = {}) {
    const client = await connect(this.url + path, {
      ...options,
      token: options.token ?? (await this.token(user, { groups })),
    });
    this.clients.push(client);
    return client;
  }

  /** Runs an admin command against this gateway. */
  cli(args, options = {}) {
    return gatehouse(args, {
      ...this.options,
      ...options,
      env: { ...this.options.env, GATEHOUSE_DATA: this.data, ...options.env },
    });
  }

  async stop(signal = 'SIGTERM') {
    if (this.run?.code === undefined) this.run?.child.kill(signal);
    return this.run?.closed;
  }

  async dispose() {
    await Promise.allSettled(this.clients.map((client) => client.close()));
    await this.stop();
    await rm(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
