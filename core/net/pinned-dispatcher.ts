import type { TLSSocket } from 'node:tls';
import { Agent, buildConnector, type Dispatcher } from 'undici';

/**
 * Trusts one certificate, whatever its names and issuer. A gateway's is made out to its public name,
 * and local commands reach it by its listen address.
 */
export function pinnedDispatcher(fingerprint: string): Dispatcher {
  // A resumed session shows no certificate.
  const connect = buildConnector({ rejectUnauthorized: false, maxCachedSessions: 0 });
  return new Agent({
    connect: (options, done) =>
      connect(options, (error, socket) => {
        if (error) return done(error, null);
        if ((socket as TLSSocket).getPeerX509Certificate()?.fingerprint256 === fingerprint)
          return done(null, socket);
        socket.destroy();
        return done(Object.assign(new Error('Another certificate'), { code: 'CERTIFICATE_NOT_OURS' }), null);
      }),
  });
}
