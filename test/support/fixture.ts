import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { createServer as createHttpServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { createServer } from '../fixtures/scriptable.mjs';
import { ROOT } from './gateway.js';

/** The scriptable server, with a journal of all that it received and a script that the test can change. */
export class Fixture {
  constructor({ era = 'legacy', name = 'fixture', script = {} } = {}) {
    const folder = mkdtempSync(join(process.env.TEST_SCRATCH, 'fixture-'));
    Object.assign(this, {
      era,
      name,
      journal: join(folder, 'journal'),
      scriptPath: join(folder, 'script.json'),
    });
    this.script(script);
  }

  script(script) {
    writeFileSync(`${this.scriptPath}.next`, JSON.stringify(script));
    renameSync(`${this.scriptPath}.next`, this.scriptPath);
  }

  /** Its entry in a config file, over stdio. */
  entry(more = {}) {
    const args = [join(ROOT, 'test/fixtures/stdio.mjs'), this.era, this.name, this.journal, this.scriptPath];
    return { command: process.execPath, args, sandbox: 'none', ...more };
  }

  received(method) {
    const lines = existsSync(this.journal) ? readFileSync(this.journal, 'utf8').split('\n').slice(0, -1) : [];
    return lines
      .map((line) => /^(\d+) (.*)$/.exec(line))
      .map(([, pid, raw]) => ({ pid: Number(pid), raw, ...JSON.parse(raw) }))
      .filter((message) => method === undefined || message.method === method);
  }

  callsTo(tool) {
    return this.received('tools/call').filter(({ params }) => params.name === tool);
  }

  /** The processes that it was started as, and that are still there. */
  livePids() {
    return this.received('(start)')
      .map(({ pid }) => pid)
      .filter(isAlive);
  }

  /** Serves it over Streamable HTTP on loopback, with sessions in the legacy era. `intercept` may answer first. */
  async listen(intercept = () => false) {
    const { era, name, journal, scriptPath } = this;
    const sessions = new Map();
    const requests = [];
    const open = (response, headers) =>
      response.writeHead(200, { 'content-type': 'text/event-stream', ...headers });
    const newSession = () => {
      const session = { id: randomUUID() };
      session.receive = createServer({
        era,
        name,
        journal,
        scriptPath,
        sendUnasked: (line) => session.stream?.write(`data: ${line}\n\n`),
      });
      return session;
    };
    const stateless = this.era === 'modern' ? newSession() : undefined;

    const serve = async (request, response) => {
      const body = await text(request);
      const message = body ? JSON.parse(body) : {};
      requests.push({
        method: request.method,
        url: request.url,
        headers: request.headers,
        message,
        response,
      });
      if (intercept(requests.at(-1))) return undefined;
      const opens = !stateless && message.method === 'initialize';
      const session = stateless ?? (opens ? newSession() : sessions.get(request.headers['mcp-session-id']));
      if (!session) return response.writeHead(request.headers['mcp-session-id'] ? 404 : 400).end();
      if (opens) sessions.set(session.id, session);
      if (request.method === 'DELETE') return sessions.delete(session.id) && response.end();
      if (request.method === 'GET') return (session.stream = open(response)).flushHeaders();
      if (message.id === undefined || message.method === undefined)
        return session.receive(body).then(() => response.writeHead(202).end());
      open(response, opens ? { 'mcp-session-id': session.id } : {});
      await session.receive(body, (line) => response.write(`data: ${line}\n\n`));
      return response.end();
    };
    const server = createHttpServer(
      (request, response) => void serve(request, response).catch(() => response.destroy()),
    );
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const close = () => server.close().closeAllConnections();
    return { url: `http://127.0.0.1:${server.address().port}/mcp`, sessions, requests, close };
  }
}

export function isAlive(pid) {
  try {
    // A process that has ended but was not yet collected still answers a signal.
    return existsSync('/proc')
      ? !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'))
      : process.kill(pid, 0);
  } catch {
    return false;
  }
}
