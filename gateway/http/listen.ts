import { once } from 'node:events';
import { createServer } from 'node:net';
import type { FastifyInstance } from 'fastify';
import type { ListenAddress } from '../../core/config/schema.js';
import { codeOf, messageOf, OperatorError } from '../../core/model/errors.js';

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

export function urlOf({ host, port }: ListenAddress): string {
  return `http://${textOf({ host: WILDCARDS[host] ?? host, port })}`;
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

export async function listen(app: FastifyInstance, address: ListenAddress): Promise<void> {
  await app.ready();
  await app.listen({ ...address }).catch((error: unknown) => Promise.reject(cannotListen(address, error)));
}
