import type { RequestListener } from 'node:http';
import { text } from 'node:stream/consumers';

export const tool = (name: string, description = `Does ${name}.`) => ({
  name,
  description,
  inputSchema: { type: 'object' },
});

/** What a small server answers, by method. A method that is absent is unknown to it. */
export function repliesWith(tools: object[], more: Record<string, object | undefined> = {}) {
  const serverInfo = { name: 'small', version: '1.0.0' };
  return {
    initialize: { result: { protocolVersion: '2025-06-18', capabilities: { tools: {} }, serverInfo } },
    'tools/list': { result: { tools } },
    ...more,
  } as Record<string, object | undefined>;
}

const UNKNOWN = { error: { code: -32601, message: 'Method not found' } };

/** The source of a stdio server. `prelude` runs first, and may change `replies`. */
export function stdioServer(replies: object, prelude = '') {
  return `
    const replies = ${JSON.stringify(replies)};
    ${prelude}
    require('node:readline').createInterface({ input: process.stdin }).on('line', (line) => {
      const { id, method } = JSON.parse(line);
      const reply = replies[method] ?? ${JSON.stringify(UNKNOWN)};
      if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...reply }));
    });`;
}

/** The same over Streamable HTTP. Each method that it hears is added to `heard`. */
export function httpServer(
  replies: Record<string, object | undefined>,
  heard: string[] = [],
): RequestListener {
  return (request, response) =>
    void text(request).then((body) => {
      if (request.method !== 'POST') return response.writeHead(405).end();
      const { id, method } = JSON.parse(body);
      heard.push(method);
      if (id === undefined) return response.writeHead(202).end();
      response.writeHead(200, { 'content-type': 'application/json' });
      return response.end(JSON.stringify({ jsonrpc: '2.0', id, ...(replies[method] ?? UNKNOWN) }));
    });
}
