import { once } from 'node:events';
import { InputError } from '../../core/model/errors.js';
import { trustedDispatcher } from '../../core/net/dispatchers.js';
import { pinnedDispatcher } from '../../core/net/pinned-dispatcher.js';
import { MAX_MESSAGE_BYTES } from '../../core/protocol/jsonrpc.js';
import { LineReader } from '../../core/upstream/transports/line-reader.js';
import { localFingerprint, localMcpUrl, mcpUrlOf } from '../mcp-url.js';
import { note } from '../output.js';
import { Bridge } from './bridge.js';
import { GatewayLink } from './gateway-link.js';

/** Written to the client and not yet read by it. */
const MAX_BACKLOG_BYTES = 4 * MAX_MESSAGE_BYTES;

export async function runBridge(): Promise<void> {
  const { env, stdin, stdout } = process;
  const url = env.GATEHOUSE_URL ? mcpUrlOf(env.GATEHOUSE_URL, 'GATEHOUSE_URL') : await localMcpUrl();
  const token = env.GATEHOUSE_TOKEN?.trim().replace(/^Bearer +/i, '') ?? '';
  if (!/^[!-~]+$/.test(token))
    throw new InputError(
      'GATEHOUSE_TOKEN must hold an mcp token. An admin makes one with: gatehouse token create USER',
    );

  const isLocalTls = !env.GATEHOUSE_URL && url.protocol === 'https:';
  const dispatcher = isLocalTls ? pinnedDispatcher(localFingerprint) : await trustedDispatcher(env);
  const bridge = new Bridge(new GatewayLink(url, token, dispatcher), (text) => {
    if (stdout.writableLength > MAX_BACKLOG_BYTES)
      return void stdout.destroy(new Error('The client does not read.'));
    // In JSON a line break can only be white space.
    stdout.write(`${text.replaceAll(/[\r\n]/g, ' ')}\n`);
  });
  const lines = new LineReader(MAX_MESSAGE_BYTES, {
    line: (text) => bridge.receive(text.trim()),
    oversized: (excerpt) => bridge.refuseOversized(excerpt),
  });
  if (stdin.isTTY)
    note(`Bridging this terminal to ${url.href}. A client starts this command; see "gatehouse connect".`);
  lines.follow(stdin);

  const inputEnded = once(stdin, 'end').then(() => {
    lines.end();
    return bridge.settled();
  });
  await Promise.race([inputEnded, once(process, 'SIGTERM'), once(process, 'SIGINT')]);
  stdin.destroy();
  await bridge.close();
  await dispatcher.destroy();
}
