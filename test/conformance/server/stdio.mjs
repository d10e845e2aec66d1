// Usage: node stdio.mjs [--era legacy|modern]
import { serveStdio, StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { parseEra } from './era-option.mjs';
import { createFixture } from './fixture.mjs';

const onlyEra = parseEra(process.argv.slice(2));
const fixture = createFixture();

if (onlyEra === 'legacy') {
  // Connected directly, a server knows only the `initialize` handshake.
  await fixture.serverForConnection().connect(new StdioServerTransport());
} else {
  serveStdio(() => fixture.serverForConnection(), { legacy: onlyEra === 'modern' ? 'reject' : 'serve' });
}
