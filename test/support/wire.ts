// A client on the bare wire, for what the SDK's clients would round, drop or refuse to send.

const PREFIX = 'io.modelcontextprotocol/';
export const MODERN = '2026-07-28';

export class Wire {
  headers = {};
  count = 0;

  constructor(url, token) {
    Object.assign(this, { url, token });
  }

  async post(body, headers = {}, signal) {
    const response = await fetch(this.url, {
      method: 'POST',
      signal,
      body: typeof body === 'string' || body instanceof Uint8Array ? body : JSON.stringify(body),
      headers: {
        authorization: `Bearer ${this.token}`,
        'content-type': 'application/json',
        accept: 'application/json, text/event-stream',
        ...this.headers,
        ...headers,
      },
    });
    const text = await response.text();
    const isStream = response.headers.get('content-type') === 'text/event-stream';
    const texts = isStream
      ? [...text.matchAll(/^data: (.*)$/gm)].map(([, data]) => data)
      : [text].filter(Boolean);
    const messages = texts.map((each) => JSON.parse(each));
    return {
      status: response.status,
      headers: response.headers,
      text,
      messages,
      body: messages.at(-1),
      ...messages.at(-1),
    };
  }

  /** Opens a legacy session, which later requests use. */
  async initialize(protocolVersion = '2025-11-25', capabilities = {}) {
    const reply = await this.request('initialize', {
      protocolVersion,
      capabilities,
      clientInfo: { name: 'wire', version: '1' },
    });
    if (!reply.result) throw new Error(`No session was opened. HTTP ${reply.status}: ${reply.text}`);
    this.headers = {
      'mcp-session-id': reply.headers.get('mcp-session-id'),
      'mcp-protocol-version': reply.result.protocolVersion,
    };
    await this.post({ jsonrpc: '2.0', method: 'notifications/initialized' });
    return reply.result;
  }

  request(method, params, signal) {
    return this.post({ jsonrpc: '2.0', id: ++this.count, method, params }, {}, signal);
  }

  call(name, args = {}) {
    return this.request('tools/call', { name, arguments: args });
  }

  modern(method, params = {}, { capabilities = {}, headers = {}, signal } = {}) {
    const _meta = {
      [`${PREFIX}protocolVersion`]: MODERN,
      [`${PREFIX}clientCapabilities`]: capabilities,
      ...params._meta,
    };
    const name = params.name ?? params.uri;
    const mirrored = {
      'mcp-protocol-version': MODERN,
      'mcp-method': method,
      ...(name && { 'mcp-name': name }),
    };
    return this.post(
      { jsonrpc: '2.0', id: ++this.count, method, params: { ...params, _meta } },
      { ...mirrored, ...headers },
      signal,
    );
  }
}

/** A wire client with a legacy session already open. */
export async function openSession(gateway, user, { path = '/mcp', revision, capabilities } = {}) {
  const wire = new Wire(gateway.url + path, await gateway.token(user));
  wire.hello = await wire.initialize(revision, capabilities);
  return wire;
}
