// The SDK's own HTTP handler serves legacy clients statelessly, and so cannot put questions to them.
import { randomUUID } from 'node:crypto';
import { WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/server';

/** A fetch handler that gives each legacy session its own server. */
export function createLegacyHandler(createServer) {
  const transports = new Map();

  async function open(request) {
    const server = createServer();
    const transport = new WebStandardStreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id) => void transports.set(id, transport),
      onsessionclosed: (id) => void transports.delete(id),
    });
    await server.connect(transport);
    const response = await transport.handleRequest(request);
    // The transport refuses anything but `initialize`, which leaves this server without a client.
    if (transport.sessionId === undefined) await server.close();
    return response;
  }

  return {
    async fetch(request) {
      const id = request.headers.get('mcp-session-id');
      if (id === null) return open(request);
      return transports.get(id)?.handleRequest(request) ?? unknownSession();
    },
  };
}

function unknownSession() {
  return Response.json(
    { jsonrpc: '2.0', error: { code: -32001, message: 'Session not found' } },
    { status: 404 },
  );
}
