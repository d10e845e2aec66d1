import { createHash, randomBytes } from 'node:crypto';
import { query } from '../support/database.js';
import { MODERN, Wire } from '../support/wire.js';

export const REDIRECT_URI = 'http://127.0.0.1:9/callback';

/** A browser without pages: it keeps cookies, and follows no redirect by itself. */
export class Jar {
  cookies = new Map();

  constructor(gateway) {
    this.base = gateway.url;
  }

  async fetch(url, { headers, ...options } = {}) {
    const cookie = [...this.cookies.values()].join('; ');
    const response = await fetch(new URL(url, this.base), {
      redirect: 'manual',
      ...options,
      headers: { cookie, ...headers },
    });
    for (const [pair] of response.headers.getSetCookie().map((line) => line.split(';')))
      this.cookies.set(pair.split('=')[0], pair);
    const text = await response.text();
    const isJson = response.headers.get('content-type')?.includes('json');
    const { status, headers: answered } = response;
    return {
      status,
      headers: answered,
      location: answered.get('location'),
      text,
      body: isJson ? JSON.parse(text) : undefined,
    };
  }

  /** Answers the consent page to which the authorization endpoint has sent it. */
  decide({ location }, allow) {
    return this.api('POST', `${location.replace('/api/v1', '')}/decision`, { allow });
  }

  /** A request as the console makes it. */
  api(method, path, body) {
    const headers = { 'x-gatehouse-console': '1', ...(body && { 'content-type': 'application/json' }) };
    return this.fetch(`/api/v1${path}`, { method, headers, body: body && JSON.stringify(body) });
  }
}

export async function signedIn(gateway, name, details = {}) {
  if (!(await userNamed(gateway, name))) await gateway.api('POST', '/users', { name, ...details });
  const { link } = await gateway.api('POST', '/sign-in-links', { user: name });
  const jar = new Jar(gateway);
  await jar.api('POST', '/session', { code: link.split('code=')[1] });
  return jar;
}

export async function userNamed(gateway, name) {
  return (await gateway.api('GET', '/users')).find((user) => user.name === name);
}

export async function changeUser(gateway, name, change) {
  const { id, revision } = await userNamed(gateway, name);
  return gateway.api('PUT', `/users/${id}`, { revision, ...change });
}

export async function eventsOf(gateway, action) {
  return (await gateway.api('GET', `/audit/events?action=${action}`)).events;
}

export function sql({ databaseUrl }, text, values) {
  return query(databaseUrl, text, values);
}

/** For the rest of this test. Something must have been counted under `key` before. */
export async function useUpAttempts(gateway, key) {
  const set = (count) =>
    sql(gateway, `UPDATE attempts SET count = $1 WHERE key = encode(sha256($2), 'hex')`, [count, key]);
  (await import('vitest')).onTestFinished(() => set(0));
  await set(1_000_000);
}

export function ping(gateway, token, path = '/mcp') {
  return new Wire(gateway.url + path, token).modern('tools/list');
}

export async function sessionWith(gateway, token, path = '/mcp') {
  const wire = new Wire(gateway.url + path, token);
  await wire.initialize();
  return wire;
}

/** Opens a session's standing stream, or with no session a modern client's. `text` grows, and `ended` settles when it ends. */
export async function openStream({ url, token, headers }) {
  const common = { authorization: `Bearer ${token}`, accept: 'text/event-stream', ...headers };
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': MODERN,
    'io.modelcontextprotocol/clientCapabilities': {},
  };
  const listen = {
    method: 'POST',
    headers: {
      ...common,
      'content-type': 'application/json',
      'mcp-protocol-version': MODERN,
      'mcp-method': 'subscriptions/listen',
    },
    body: JSON.stringify({
      jsonrpc: '2.0',
      id: 1,
      method: 'subscriptions/listen',
      params: { notifications: { toolsListChanged: true }, _meta },
    }),
  };
  const response = await fetch(url, headers['mcp-session-id'] ? { headers: common } : listen);
  if (response.status !== 200) throw new Error(`No stream: ${response.status} ${await response.text()}`);
  const stream = { text: '', isOpen: true };
  const read = async () => {
    for await (const text of response.body.pipeThrough(new TextDecoderStream())) stream.text += text;
  };
  stream.ended = read()
    .catch(() => undefined)
    .finally(() => (stream.isOpen = false));
  return stream;
}

/** An OAuth client on the bare wire. */
export class OAuthClient {
  constructor(gateway, id) {
    Object.assign(this, { gateway, id });
  }

  static async register(gateway, metadata = {}) {
    const { status, body } = await new Jar(gateway).fetch('/oauth/register', {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({
        client_name: 'Test client',
        redirect_uris: [REDIRECT_URI],
        token_endpoint_auth_method: 'none',
        ...metadata,
      }),
    });
    return Object.assign(new OAuthClient(gateway, body.client_id), { status, body });
  }

  /** Resolves to the answer of the authorization endpoint. A parameter that is undefined is left out. */
  begin(jar, parameters = {}) {
    this.verifier = randomBytes(32).toString('base64url');
    const all = {
      client_id: this.id,
      response_type: 'code',
      redirect_uri: REDIRECT_URI,
      resource: `${this.gateway.url}/mcp`,
      state: 'the-state',
      code_challenge: createHash('sha256').update(this.verifier).digest('base64url'),
      code_challenge_method: 'S256',
      ...parameters,
    };
    const search = new URLSearchParams(Object.entries(all).filter(([, value]) => value !== undefined));
    return jar.fetch(`/oauth/authorize?${search.toString()}`, { headers: { accept: 'text/html' } });
  }

  /** Resolves to what the client is sent back with. */
  async authorize(jar, parameters, allow = true) {
    const { body } = await jar.decide(await this.begin(jar, parameters), allow);
    return Object.fromEntries(new URL((await jar.fetch(body.location)).location).searchParams);
  }

  async post(path, parameters) {
    const body = new URLSearchParams({ client_id: this.id, ...parameters });
    return (await new Jar(this.gateway).fetch(path, { method: 'POST', body })).body;
  }

  redeem(code, parameters) {
    const proof = { code, code_verifier: this.verifier, redirect_uri: REDIRECT_URI };
    return this.post('/oauth/token', { grant_type: 'authorization_code', ...proof, ...parameters });
  }

  refresh({ refresh_token }, parameters) {
    return this.post('/oauth/token', { grant_type: 'refresh_token', refresh_token, ...parameters });
  }

  async signIn(jar, parameters) {
    return this.redeem((await this.authorize(jar, parameters)).code);
  }
}
