import { once } from 'node:events';
import { createServer } from 'node:net';
import { Server as TlsServer } from 'node:tls';
import type { FastifyInstance, FastifyServerOptions } from 'fastify';
import type { Config, ListenAddress } from '../../core/config/schema.js';
import { codeOf, messageOf, OperatorError } from '../../core/model/errors.js';
import type { Certificate } from './certificate.js';

const PROBLEMS: Readonly<Record<string, string>> = {
  EADDRINUSE: 'that port is already in use',
  EACCES: 'this user may not use that port',
  EADDRNOTAVAIL: 'this machine has no such address',
  ENOTFOUND: 'that name is unknown',
};

const WILDCARDS: Readonly<Record<string, string>> = { '0.0.0.0': '127.0.0.1', '::': '::1' };

function textOf({ host, port }: ListenAddress): string {
  return host.includes(':') ? `[${host}]:${port}` : `${host}:${port}`;
}

export function urlOf({ host, port }: ListenAddress, scheme: 'http' | 'https' = 'http'): string {
  return `${scheme}://${textOf({ host: WILDCARDS[host] ?? host, port })}`;
}

function cannotListen(address: ListenAddress, error: unknown): OperatorError {
  const problem = PROBLEMS[codeOf(error) ?? ''] ?? messageOf(error);
  return new OperatorError(
    `Cannot listen on ${textOf(address)}: ${problem}; choose another with --listen HOST:PORT.`,
  );
}

/** Finds a taken port before a database is made or anything else starts. */
export async function checkAddressIsFree(address: ListenAddress): Promise<void> {
  const trial = createServer((socket) => socket.destroy());
  await once(trial.listen(address), 'listening').catch((error: unknown) =>
    Promise.reject(cannotListen(address, error)),
  );
  await once(trial.close(), 'close');
}

/** What Fastify must be told of TLS and of the proxies in front. */
export function transportOptions(
  { trustedProxies }: Config,
  certificate: Certificate | undefined,
): FastifyServerOptions {
  return {
    trustProxy: trustedProxies.length > 0 && trustedProxies,
    ...(certificate && { https: certificate.pair }),
  };
}

export async function listen(
  app: FastifyInstance,
  address: ListenAddress,
  certificate?: Certificate,
): Promise<void> {
  await app.ready();
  await app.listen({ ...address }).catch((error: unknown) => Promise.reject(cannotListen(address, error)));
  const { server } = app;
  if (!certificate || !(server instanceof TlsServer)) return;
  certificate.on('renewed', () => server.setSecureContext(certificate.pair));
}
