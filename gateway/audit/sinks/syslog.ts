import { once } from 'node:events';
import { connect, isIP } from 'node:net';
import { hostname } from 'node:os';
import { addAbortSignal } from 'node:stream';
import { connect as connectTls } from 'node:tls';
import { readTextFile } from '../../../core/text/read-text-file.js';
import type { Message } from './formats.js';

/** The facility "log audit", and the severities "warning" and "informational" (RFC 5424, section 6.2.1). */
const FACILITY = 13;
const [WARNING, INFORMATIONAL] = [4, 6];

/** RFC 5424, framed by its length (RFC 5425, RFC 6587). The message is ASCII on one line. */
function syslogFrame({ event, json, isWarning }: Message, host: string): string {
  const priority = FACILITY * 8 + (isWarning ? WARNING : INFORMATIONAL);
  const name = host.replaceAll(/[^!-~]/g, '').slice(0, 255) || '-';
  const line = `<${priority}>1 ${event.time} ${name} gatehouse - ${event.action} - ${json}`;
  return `${line.length} ${line}`;
}

/** The config file names a file, and the API holds the text itself. */
async function pemOf(ca: string): Promise<string | Buffer> {
  return ca.includes('-----BEGIN ') ? ca : readTextFile(ca);
}

/**
 * Syslog has no acknowledgement. So each batch has its own connection, and counts as delivered once the
 * receiver has closed its side in good order: one that dies with bytes unread resets it instead.
 */
export async function sendSyslog(
  { url, ca }: { readonly url: string; readonly ca?: string },
  messages: readonly Message[],
  signal: AbortSignal,
): Promise<void> {
  const address = new URL(url);
  const [host, port] = [address.hostname.replace(/^\[|\]$/g, ''), Number(address.port)];
  const socket =
    address.protocol === 'tls:'
      ? connectTls({ host, port, servername: isIP(host) ? undefined : host, ca: ca && (await pemOf(ca)) })
      : connect({ host, port });
  const own = hostname();
  addAbortSignal(signal, socket).resume();
  socket.end(messages.map((message) => syslogFrame(message, own)).join(''));
  try {
    await Promise.all([once(socket, 'finish', { signal }), once(socket, 'end', { signal })]);
  } finally {
    socket.on('error', () => undefined).destroy();
  }
}
