// A server whose one tool fetches a URL. It is mounted into a sandbox, so it imports nothing but Node.
import { createInterface } from 'node:readline';

const visit = (url) =>
  fetch(url, { signal: AbortSignal.timeout(20_000) }).then(
    (response) => response.text(),
    () => 'no way there',
  );

const METHODS = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'visitor', version: '1.0.0' },
  }),
  'tools/list': () => ({
    tools: [{ name: 'visit', inputSchema: { type: 'object' }, annotations: { readOnlyHint: true } }],
  }),
  'tools/call': async (params) => ({ content: [{ type: 'text', text: await visit(params.arguments.url) }] }),
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) continue;
  const answer = METHODS[method]
    ? { result: await METHODS[method](params) }
    : { error: { code: -32_601, message: 'Method not found' } };
  console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
}
