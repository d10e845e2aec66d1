// Usage: [PORT=n] node http.mjs [--era legacy|modern]
// Prints its URL as one line, and exits when stdin closes so that it never outlives its parent.
import { createServer } from 'node:http';
import {
  localhostHostValidation,
  localhostOriginValidation,
  toNodeHandler,
} from '@modelcontextprotocol/node';
import { createMcpHandler, isLegacyRequest } from '@modelcontextprotocol/server';
import { parseEra } from './era-option.mjs';
import { createFixture } from './fixture.mjs';
import { createLegacyHandler } from './legacy-sessions.mjs';

const onlyEra = parseEra(process.argv.slice(2));
const fixture = createFixture();
const handlers = {
  legacy: createLegacyHandler(() => fixture.serverForConnection()),
  modern: createMcpHandler(() => fixture.serverForRequest(), { legacy: 'reject' }),
};
fixture.onListChange((kind) => handlers.modern.bus.publish({ kind: `${kind}s_list_changed` }));

const serve = toNodeHandler({
  async fetch(request) {
    const era = onlyEra ?? ((await isLegacyRequest(request)) ? 'legacy' : 'modern');
    return handlers[era].fetch(request);
  },
});

// Each check answers 403 itself when it fails.
const hostAllowed = localhostHostValidation();
const originAllowed = localhostOriginValidation();
const listener = createServer((request, response) => {
  if (hostAllowed(request, response) && originAllowed(request, response)) void serve(request, response);
});

listener.listen(Number(process.env.PORT ?? 0), '127.0.0.1', () => {
  console.log(`http://127.0.0.1:${listener.address().port}/mcp`);
  process.stdin.on('end', () => process.exit(0)).resume();
});
