import { copyFile, mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { Agent, fetch } from 'undici';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { readSettings } from '../../cli/serve/settings.js';
import { pinnedDispatcher } from '../../core/net/pinned-dispatcher.js';
import { makeCertificate, opensslAvailable } from '../sandbox/listeners.js';
import { connect, textOf } from '../support/clients.js';
import { Fixture } from '../support/fixture.js';
import { ALLOW_ALL, ROOT, scratchFolder, startGateway } from '../support/gateway.js';

const TLS = { cert: 'cert.pem', key: 'key.pem' };

describe.runIf(opensslAvailable)('transport', () => {
  let folder, first, second, gateway, url;

  /** Reads the settings only. Nothing listens. */
  async function settingsOf(config) {
    await writeFile(join(folder, 'trial.yaml'), stringify(config));
    return readSettings({ config: join(folder, 'trial.yaml'), data: folder }, {});
  }

  function ask(path, { trusting = first, localAddress = '127.0.0.1', ...options } = {}) {
    const dispatcher = new Agent({ localAddress, connect: { ca: trusting.cert, servername: 'localhost' } });
    return fetch(gateway.url + path, { dispatcher, ...options });
  }

  const run = async (...args) => JSON.parse((await gateway.cli([...args, '--json'])).stdout);

  beforeAll(async () => {
    folder = await scratchFolder();
    await mkdir(join(folder, 'next'));
    [first, second] = await Promise.all([folder, join(folder, 'next')].map(makeCertificate));
    const servers = { fixture: new Fixture().entry() };
    const config = { tls: TLS, trustedProxies: ['127.0.0.2'], policy: ALLOW_ALL, servers };
    gateway = await startGateway({ folder, config, settle: false });
    url = gateway.url;
  });
  afterAll(() => gateway?.dispose());

  test('listening beyond loopback with neither TLS nor a proxy is refused', async () => {
    for (const more of [{}, { publicUrl: 'http://gateway.example.com' }, { trustedProxies: ['10.0.0.1'] }])
      await expect(settingsOf({ listen: '0.0.0.0:8787', ...more })).rejects.toThrow(
        /"tls".*"publicUrl".*"insecureHttp: true"/,
      );
  });

  test.each([{ tls: TLS }, { publicUrl: 'https://gateway.example.com' }, { insecureHttp: true }])(
    'listening beyond loopback is accepted with %j',
    async (more) => {
      expect((await settingsOf({ listen: '0.0.0.0:8787', ...more })).config.listen.host).toBe('0.0.0.0');
    },
  );

  test.each([
    [{ tls: { ...TLS, key: 'next/key.pem' } }, 'is not the key of the first certificate'],
    [{ tls: { cert: 'key.pem', key: 'cert.pem' } }, 'key.pem holds no PEM certificate'],
    [{ tls: { ...TLS, key: 'cert.pem' } }, 'cert.pem holds no PEM private key'],
    [{ tls: { ...TLS, cert: 'absent.pem' } }, 'absent.pem'],
    [{ tls: TLS, publicUrl: 'http://gateway.example.com' }, 'must begin with https://'],
    [{ trustedProxies: ['0.0.0.0/0'] }, 'any client choose its own address'],
    [{ trustedProxies: ['proxy.example.com'] }, 'expected an address or a range'],
  ])('%j is refused with its cause', async (config, cause) => {
    await expect(settingsOf(config)).rejects.toThrow(cause);
  });

  test('one file may hold both, however it was saved', async () => {
    const text = `\uFEFF${first.key}${first.cert}`.replaceAll('\n', '\r\n');
    for (const encoding of ['utf8', 'utf16le'] as const) {
      await writeFile(join(folder, 'both.pem'), text, encoding);
      const { certificate } = await settingsOf({ tls: { cert: 'both.pem', key: 'both.pem' } });
      expect(certificate.pair.cert).toContain(first.cert);
    }
  });

  test('a client calls a tool over TLS, with a token from a local command, and plain http gets no answer', async () => {
    const { token } = await run('token', 'create', 'dev');
    const client = new Client({ name: 'test', version: '1' });
    const requestInit = { headers: { authorization: `Bearer ${token}` } };
    await client.connect(
      new StreamableHTTPClientTransport(new URL(`${url}/mcp`), {
        requestInit,
        fetch: (_url, options) => ask('/mcp', options),
      }),
    );
    gateway.clients.push(client);
    expect(textOf(await client.callTool({ name: 'fixture__echo', arguments: { text: 'hello' } }))).toContain(
      'hello',
    );
    await expect(fetch(`${url.replace('https', 'http')}/healthz`)).rejects.toThrow('fetch failed');
  });

  test('the stdio bridge finds the gateway through its data folder, over TLS', async () => {
    const env = {
      GATEHOUSE_DATA: gateway.data,
      GATEHOUSE_TOKEN: (await run('token', 'create', 'dev')).token,
    };
    const client = await connect({
      command: process.execPath,
      args: [join(ROOT, 'dist/cli/main.js'), 'stdio'],
      env,
    });
    gateway.clients.push(client);
    expect(textOf(await client.call('fixture__echo', { text: 'hello' }))).toContain('hello');
  });

  test("only a trusted proxy can name the client's address, and cookies are Secure", async () => {
    const signIn = async (localAddress) => {
      const json = { 'content-type': 'application/json' };
      const admin = { ...json, authorization: `Bearer ${gateway.adminToken}` };
      const { link } = await (
        await ask('/api/v1/sign-in-links', { method: 'POST', headers: admin, body: '{}' })
      ).json();
      const body = JSON.stringify({ code: /code=(.*)/.exec(link)[1] });
      const headers = { ...json, origin: url, 'x-forwarded-for': '192.0.2.1, 198.51.100.7' };
      return (await ask('/api/v1/session', { localAddress, method: 'POST', headers, body })).headers.get(
        'set-cookie',
      );
    };
    expect(await signIn('127.0.0.1')).toContain('Secure');
    await signIn('127.0.0.2');
    const addresses = async () => {
      const headers = { authorization: `Bearer ${gateway.adminToken}` };
      const { events } = await (await ask('/api/v1/audit/events?action=login.succeeded', { headers })).json();
      return events.map(({ details: { address } }) => address);
    };
    await expect.poll(addresses).toEqual(['198.51.100.7', '127.0.0.1']);
  });

  test('a renewed certificate is served without a restart, and local commands follow it and trust no other', async () => {
    const pinned = async () =>
      JSON.parse(await readFile(join(gateway.data, 'local-access.json'), 'utf8')).fingerprint;
    const old = await pinned();
    for (const file of Object.values(TLS)) await copyFile(join(folder, 'next', file), join(folder, file));
    await expect.poll(pinned).not.toBe(old);
    expect((await ask('/healthz', { trusting: second })).status).toBe(200);
    expect(await run('server', 'list')).toMatchObject([{ name: 'fixture' }]);
    await expect(
      fetch(`${url}/healthz`, { dispatcher: pinnedDispatcher(async () => old) }),
    ).rejects.toMatchObject({
      cause: { code: 'CERTIFICATE_NOT_OURS' },
    });
  });
});
