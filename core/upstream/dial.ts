import { setTimeout as sleep } from 'node:timers/promises';
import type { Dispatcher } from 'undici';
import { untilAborted } from '../async/deadline.js';
import { dispatcherOver } from '../net/dispatchers.js';
import type { Facet } from '../protocol/capabilities.js';
import type { Era } from '../protocol/revisions.js';
import type { ServerProcess } from '../sandbox/contract.js';
import type { Connection, ConnectionEvents } from './connection.js';
import { HttpStatusError, UpstreamError } from './errors.js';
import { LegacyConnection } from './legacy-connection.js';
import { ModernConnection } from './modern-connection.js';
import type { ServerLog } from './server-log.js';
import { type Bearer, HttpEndpoint } from './transports/http-endpoint.js';
import { OldSseTransport } from './transports/old-sse.js';
import { StdioTransport } from './transports/stdio.js';
import { StreamableHttpTransport } from './transports/streamable-http.js';
import type { Transport } from './transports/transport.js';
import { WatchedProcess } from './watched-process.js';

const LISTEN_POLL_MS = 50;

/** How we present ourselves to a server. A legacy connection's capabilities are fixed when it opens. */
export interface Profile {
  readonly era: Era;
  readonly facets: readonly Facet[];
}

type Headers = Readonly<Record<string, string>>;

export type Address =
  | {
      readonly kind: 'remote';
      readonly url: URL;
      readonly headers: Headers;
      readonly dispatcher: Dispatcher;
      readonly bearer?: Bearer;
    }
  | {
      readonly kind: 'local';
      readonly launch: (signal: AbortSignal) => Promise<ServerProcess>;
      /** Set where the server speaks HTTP inside its sandbox. */
      readonly http?: { readonly url: URL; readonly headers: Headers };
    };

export interface DialOptions {
  readonly profile: Profile;
  readonly events: ConnectionEvents;
  readonly log: ServerLog;
  readonly signal: AbortSignal;
}

/** Starts or reaches a server and greets it. Whatever fails, nothing is left running. */
export async function dial(address: Address, options: DialOptions): Promise<Connection> {
  if (address.kind === 'remote') {
    const { url, headers, dispatcher, bearer } = address;
    return greetOverHttp(new HttpEndpoint(url, headers, dispatcher, bearer), options);
  }
  const server = new WatchedProcess(await address.launch(options.signal), options.log);
  if (!address.http) return greet(new StdioTransport(server), options);
  return dialInside(server, address.http.url, address.http.headers, options);
}

async function greet(transport: Transport, { profile, events, signal }: DialOptions): Promise<Connection> {
  const connection =
    profile.era === 'modern'
      ? new ModernConnection(transport, events)
      : new LegacyConnection(transport, profile.facets, events);
  try {
    await untilAborted(connection.open(signal), signal);
    return connection;
  } catch (error) {
    await connection.close();
    throw error;
  }
}

async function greetOverHttp(endpoint: HttpEndpoint, options: DialOptions): Promise<Connection> {
  try {
    return await greet(new StreamableHttpTransport(endpoint), options);
  } catch (error) {
    const mayBeOldSse = error instanceof HttpStatusError && [400, 404, 405].includes(error.status);
    if (!mayBeOldSse || options.profile.era === 'modern') throw error;
    return greet(new OldSseTransport(endpoint), options).catch((second: unknown) => {
      throw second instanceof HttpStatusError ? error : second;
    });
  }
}

async function dialInside(
  server: WatchedProcess,
  url: URL,
  headers: Headers,
  options: DialOptions,
): Promise<Connection> {
  const { connect, stdout } = server.process;
  server.logOutput(stdout);
  const died = server.ended.then((reason) => Promise.reject(reason));
  died.catch(() => undefined);
  try {
    if (!connect) throw new UpstreamError('unavailable', 'cannot be reached over HTTP in this sandbox');
    const isListening = (): Promise<boolean> =>
      connect().then(
        (socket) => Boolean(socket.destroy()),
        () => false,
      );
    while (!(await untilAborted(Promise.race([died, isListening()]), options.signal)))
      await sleep(LISTEN_POLL_MS);
    const dispatcher = await dispatcherOver(connect);
    const connection = await greetOverHttp(new HttpEndpoint(url, headers, dispatcher), options);
    void server.ended.then((reason) => connection.close(reason)).then(() => dispatcher.destroy());
    void connection.closed.then(() => server.process.stop());
    return connection;
  } catch (error) {
    await server.process.stop();
    throw error;
  }
}
