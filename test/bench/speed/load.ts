// A closed loop of calls. Every reply must hold the unique payload of its own request.
import http from 'node:http';

const REVISION = '2025-06-18';
const TIMEOUT_MS = 60_000;

/** The JSON-RPC messages in a run of complete server-sent events. */
function sseMessages(text) {
  return text
    .split('\n')
    .filter((line) => /^data: ?\{/.test(line))
    .map((line) => JSON.parse(line.slice('data:'.length)));
}

/** One MCP session over Streamable HTTP. */
class Session {
  agent = new http.Agent({ keepAlive: true, maxSockets: 1, timeout: TIMEOUT_MS });
  nextId = 0;

  constructor({ url, token }) {
    this.url = new URL(url);
    this.headers = {
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
      ...(token && { authorization: `Bearer ${token}` }),
    };
  }

  async open() {
    const { protocolVersion } = await this.request('initialize', {
      protocolVersion: REVISION,
      capabilities: {},
      clientInfo: { name: 'load', version: '1.0.0' },
    });
    this.headers['mcp-protocol-version'] = protocolVersion;
    await this.send('POST', { jsonrpc: '2.0', method: 'notifications/initialized' });

    let cursor;
    do {
      const page = await this.request('tools/list', { cursor });
      this.tool = page.tools.find((tool) => tool.name.endsWith('echo'))?.name;
      cursor = page.nextCursor;
    } while (!this.tool && cursor);
    if (!this.tool) throw new Error('no tool name ends in "echo"');
    return this;
  }

  async close() {
    await this.send('DELETE').catch(() => {}); // servers need not support it
    this.agent.destroy();
  }

  async request(method, params) {
    const reply = await this.exchange({ jsonrpc: '2.0', id: ++this.nextId, method, params });
    if (!reply?.result) throw new Error(`${method}: ${JSON.stringify(reply?.error ?? 'no reply')}`);
    return reply.result;
  }

  /** Sends a request and returns the message that answers it. */
  async exchange(message) {
    const { type, body } = await this.send('POST', message);
    const replies = type.startsWith('text/event-stream') ? sseMessages(body) : [JSON.parse(body)];
    return replies.find((reply) => reply.id === message.id && !reply.method);
  }

  send(method, message) {
    return new Promise((resolve, reject) => {
      const { url, agent, headers } = this;
      const request = http.request(url, { method, agent, headers }, (response) => {
        const sessionId = response.headers['mcp-session-id'];
        if (sessionId) headers['mcp-session-id'] = sessionId;
        let body = '';
        response.setEncoding('utf8');
        response.on('data', (chunk) => (body += chunk));
        response.on('error', reject);
        response.on('end', () => {
          if (response.statusCode < 300) resolve({ type: response.headers['content-type'] ?? '', body });
          else reject(new Error(`HTTP ${response.statusCode}: ${body.slice(0, 200)}`));
        });
      });
      request.on('timeout', () => request.destroy(new Error('timed out')));
      request.on('error', reject);
      request.end(message && JSON.stringify(message));
    });
  }
}

/** One MCP session over the 2024-11-05 transport, where replies arrive on a GET stream. */
class LegacySseSession extends Session {
  async open() {
    const endpoint = this.url;
    this.url = await new Promise((resolve, reject) => {
      const headers = { accept: 'text/event-stream' };
      this.stream = http.get(endpoint, { headers, agent: false }, (response) => {
        if (response.statusCode !== 200) reject(new Error(`HTTP ${response.statusCode}`));
        let buffered = '';
        response.setEncoding('utf8');
        response.on('data', (chunk) => {
          const events = (buffered + chunk).split('\n\n');
          buffered = events.pop();
          for (const event of events) {
            const postTo = event.match(/^event: ?endpoint\ndata: ?(.*)/)?.[1];
            if (postTo) resolve(new URL(postTo, endpoint));
            else for (const message of sseMessages(event)) this.onMessage?.(message);
          }
        });
      });
      this.stream.on('error', reject);
    });
    return super.open();
  }

  async close() {
    this.stream.destroy();
    this.agent.destroy();
  }

  exchange(message) {
    let timer;
    return new Promise((resolve, reject) => {
      timer = setTimeout(() => reject(new Error('timed out')), TIMEOUT_MS);
      this.onMessage = (reply) => reply.id === message.id && !reply.method && resolve(reply);
      this.send('POST', message).catch(reject);
    }).finally(() => clearTimeout(timer));
  }
}

export function openSessions(contender, count) {
  const Kind = contender.isOldTransport ? LegacySseSession : Session;
  return Promise.all(Array.from({ length: count }, () => new Kind(contender).open()));
}

let payloadsSent = 0;

/** Keeps one call in flight on every session for `seconds`. Throws at the first wrong reply. */
export async function callFor(sessions, seconds, bytes) {
  const latencies = [];
  const start = performance.now();
  const loop = async (session) => {
    while (performance.now() < start + seconds * 1000) {
      const message = `<${++payloadsSent}>`.padEnd(bytes, 'the quick brown fox ');
      const sent = performance.now();
      const result = await session.request('tools/call', { name: session.tool, arguments: { message } });
      if (result.isError || result.content?.[0]?.text !== message)
        throw new Error(`A wrong reply: ${JSON.stringify(result).slice(0, 200)}`);
      latencies.push(performance.now() - sent);
    }
  };
  await Promise.all(sessions.map(loop));
  return { latencies: Float64Array.from(latencies).sort(), seconds: (performance.now() - start) / 1000 };
}
