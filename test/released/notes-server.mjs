// The server whose tools the kept databases have pinned, so its definitions must not change.
import { createInterface } from 'node:readline';

const { KEY = '', WORDING = 'Reads a note.' } = process.env;
const tool = (name, description) => ({ name, description, inputSchema: { type: 'object' } });
const tools = [
  tool('read', WORDING),
  tool('publish', 'Publishes a note.'),
  tool('wipe', 'Deletes every note.'),
  tool('check', 'Says whether its key is the given text, read backwards.'),
];

const handlers = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'notes', version: '1.0.0' },
  }),
  ping: () => ({}),
  'tools/list': () => ({ tools }),
  'tools/call'({ name, arguments: { text } }) {
    const answer = name === 'check' ? KEY === text.split('').reverse().join('') : text;
    return { content: [{ type: 'text', text: name + ': ' + answer }] };
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  const reply = handlers[method]
    ? { result: handlers[method](params) }
    : { error: { code: -32601, message: 'Method not found' } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...reply }));
}
