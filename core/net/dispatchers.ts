import type { Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import type { Dispatcher } from 'undici';

const CONNECT_DEADLINE_MS = 10_000;
const LOOPBACK_NAMES = 'localhost,127.0.0.1,[::1]';

// undici is loaded on first use: a gateway with only local servers never pays for it.

/** For addresses that an admin chose, which may well be private. Honours the usual proxy variables. */
export async function trustedDispatcher(env: NodeJS.ProcessEnv): Promise<Dispatcher> {
  const { EnvHttpProxyAgent } = await import('undici');
  const noProxy = env.no_proxy ?? env.NO_PROXY ?? '';
  return new EnvHttpProxyAgent({
    httpProxy: env.http_proxy ?? env.HTTP_PROXY ?? '',
    httpsProxy: env.https_proxy ?? env.HTTPS_PROXY ?? '',
    noProxy: noProxy === '*' ? noProxy : `${noProxy},${LOOPBACK_NAMES}`,
    connectTimeout: CONNECT_DEADLINE_MS,
  });
}

/** HTTP over streams that something else opens, such as a channel into a sandbox. */
export async function dispatcherOver(open: () => Promise<Duplex>): Promise<Dispatcher> {
  const { Agent } = await import('undici');
  return new Agent({
    connect: (_options, connected) => {
      void open().then(
        (stream) => connected(null, stream as Socket),
        (error: Error) => connected(error, null),
      );
    },
  });
}
