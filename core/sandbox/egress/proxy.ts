import { once } from 'node:events';
import {
  createServer,
  type IncomingMessage,
  request as sendRequest,
  type Server,
  type ServerResponse,
  STATUS_CODES,
} from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Duplex } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { connect as connectTls } from 'node:tls';
import { canonicalHost, isAddress } from '../../model/egress.js';
import { InputError, messageOf } from '../../model/errors.js';
import { splice } from '../inside/splice.js';
import { BlockedError, type Mirror, type Network } from './network.js';

export type Dial = (host: string, port: number) => Promise<Duplex>;

const HOP_BY_HOP = ['connection', 'keep-alive', 'proxy-authorization', 'proxy-connection', 'te', 'upgrade'];
const MAX_HEADER_BYTES = 64 * 1024;

export function proxyVariables(url: string): Record<string, string> {
  return { HTTP_PROXY: url, HTTPS_PROXY: url, http_proxy: url, https_proxy: url };
}

/** An HTTP proxy that listens nowhere: connections are handed to it. It follows no redirect. */
export function createProxy(dial: Dial, mirror: Mirror | undefined): Server {
  const proxy = createServer({ maxHeaderSize: MAX_HEADER_BYTES, requestTimeout: 0 }, (request, response) => {
    relay(request, response, dial, mirror).catch((error: unknown) => {
      if (response.headersSent) response.destroy();
      else response.writeHead(statusOf(error), { 'content-type': 'text/plain' }).end(`${messageOf(error)}\n`);
    });
  });
  return proxy.on('connect', (request: IncomingMessage, client: Duplex, head: Buffer) => {
    client.on('error', () => {});
    tunnel(request.url ?? '', client, head, dial).catch((error: unknown) => {
      const status = statusOf(error);
      client
        .end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n${messageOf(error)}\n`)
        .resume();
    });
  });
}

/** For an unconfined install, which has no forwarder. */
export async function serveProxyOnLoopback(network: Network): Promise<{ url: string; close(): void }> {
  const proxy = createProxy((host, port) => network.dial(host, port), network.mirror);
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`,
    close: () => proxy.close().closeAllConnections(),
  };
}

async function tunnel(target: string, client: Duplex, head: Buffer, dial: Dial): Promise<void> {
  const [, name = '', port] = /^(.+):(\d{1,5})$/.exec(target) ?? [];
  const destination = await dial(...checkedTarget(name, Number(port)));
  client.write('HTTP/1.1 200 Connection Established\r\n\r\n');
  if (head.length > 0) destination.write(head);
  splice(client, destination);
}

async function relay(
  request: IncomingMessage,
  response: ServerResponse,
  dial: Dial,
  mirror?: Mirror,
): Promise<void> {
  if (!/^https?:\/\//i.test(request.url ?? '') || !URL.canParse(request.url ?? ''))
    throw new InputError('This is a proxy: send an absolute http or https URL.');
  const url = new URL(request.url ?? '');
  const secure = url.protocol === 'https:';
  const [host, port] = checkedTarget(url.hostname, Number(url.port || (secure ? 443 : 80)));
  if (host === mirror?.host) return mirror.serve(url.pathname, request, response);

  const socket = await dial(host, port);
  try {
    if (request.socket.destroyed) return;
    response.once('close', () => socket.destroy());
    const outgoing = sendRequest({
      method: request.method,
      path: url.pathname + url.search,
      // The judged host, so that a shared front end cannot be asked for another site.
      headers: { ...endToEnd(request), host: url.host },
      maxHeaderSize: MAX_HEADER_BYTES,
      // Some clients send an https URL to the proxy as it is, in place of CONNECT.
      createConnection: () =>
        secure ? connectTls({ socket, host, ...(!isAddress(host) && { servername: host }) }) : socket,
    });
    const answer = await new Promise<IncomingMessage>((resolve, reject) => {
      request.pipe(outgoing.on('response', resolve).on('error', reject));
    });
    response.writeHead(answer.statusCode ?? 502, endToEnd(answer)).flushHeaders();
    await pipeline(answer, response);
  } finally {
    socket.destroy();
  }
}

export function checkedTarget(name: string, port: number): [host: string, port: number] {
  const host = canonicalHost(name);
  if (host === undefined || !(port >= 1 && port <= 65_535))
    throw new InputError('That is not a host and port.');
  return [host, port];
}

function endToEnd({ headers }: IncomingMessage): IncomingMessage['headers'] {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !HOP_BY_HOP.includes(name)));
}

function statusOf(error: unknown): number {
  if (error instanceof BlockedError) return 403;
  return error instanceof InputError ? 400 : 502;
}
