// An MCP server that notes each call in a file before it answers, as a witness of what reached it.
import { appendFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const [witnessFile] = process.argv.slice(2);
const tool = (name) => ({ name, inputSchema: { type: 'object' }, annotations: { readOnlyHint: true } });

const handlers = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'witness', version: '1.0.0' },
  }),
  ping: () => ({}),
  'tools/list': () => ({ tools: ['echo', 'fail', 'forbidden', 'leak'].map(tool) }),
  'tools/call'({ name, arguments: args }) {
    if (witnessFile) appendFileSync(witnessFile, `${args.mark}\n`);
    const text = name === 'leak' ? `I hold ${process.env.HELD}` : JSON.stringify(args);
    return { content: [{ type: 'text', text }], isError: name === 'fail' };
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  const reply = handlers[method]
    ? { result: handlers[method](params) }
    : { error: { code: -32601, message: 'Method not found' } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...reply }));
}
