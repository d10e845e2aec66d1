// The thinnest HTTP-to-stdio MCP relay: the practical limit for a gateway on node:http.
// No policy, audit, authentication, validation or streaming. All clients share one
// upstream process, so the one job it has is to keep their request ids apart.
//
// Usage: node bare-relay.mjs PORT COMMAND [ARG...]
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { createInterface } from 'node:readline';

const [port, command, ...args] = process.argv.slice(2);
if (!command) {
  console.error('Usage: node bare-relay.mjs PORT COMMAND [ARG...]');
  process.exit(2);
}

const upstream = spawn(command, args, { stdio: ['pipe', 'pipe', 'inherit'] });
upstream.on('exit', (code) => process.exit(code ?? 1));

const pending = new Map(); // upstream request id -> { clientId, response }
let nextId = 0;

createInterface({ input: upstream.stdout }).on('line', (line) => {
  const message = JSON.parse(line);
  const waiting = pending.get(message.id);
  if (!waiting) return;
  pending.delete(message.id);
  message.id = waiting.clientId;
  waiting.response.setHeader('content-type', 'application/json');
  waiting.response.end(JSON.stringify(message));
});

function relay(body, response) {
  let message;
  try {
    message = JSON.parse(body);
  } catch {
    return response.writeHead(400).end();
  }
  if (message?.id === undefined) {
    response.writeHead(202).end(); // a notification: nothing to wait for
  } else {
    if (message.method === 'initialize') response.setHeader('mcp-session-id', randomUUID());
    pending.set(++nextId, { clientId: message.id, response });
    message.id = nextId;
  }
  upstream.stdin.write(`${JSON.stringify(message)}\n`);
}

createServer((request, response) => {
  if (request.method !== 'POST') return response.writeHead(405).end();
  const chunks = [];
  request.on('data', (chunk) => chunks.push(chunk));
  request.on('end', () => relay(Buffer.concat(chunks).toString(), response));
}).listen(Number(port), '127.0.0.1');
