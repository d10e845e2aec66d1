import type { TLSSocket } from 'node:tls';
import { callbackify, promisify } from 'node:util';
import { Agent, buildConnector, type Dispatcher } from 'undici';

/**
 * Trusts one certificate, whatever its names and issuer. A gateway's is made out to its public name, and local
 * commands reach it by its listen address. `expected` is asked at each connection, since certificates are renewed.
 */
export function pinnedDispatcher(expected: () => Promise<string | undefined>): Dispatcher {
  // A resumed session shows no certificate.
  const connect = promisify(buildConnector({ rejectUnauthorized: false, maxCachedSessions: 0 }));
  const connectPinned = async (options: buildConnector.Options): Promise<TLSSocket> => {
    const fingerprint = await expected();
    const socket = (await connect(options)) as TLSSocket;
    if (fingerprint && socket.getPeerX509Certificate()?.fingerprint256 === fingerprint) return socket;
    socket.destroy();
    throw Object.assign(new Error('Another certificate'), { code: 'CERTIFICATE_NOT_OURS' });
  };
  return new Agent({ connect: callbackify(connectPinned) as unknown as buildConnector.connector });
}
