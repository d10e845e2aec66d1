import type Docker from 'dockerode';
import { z } from 'zod';
import { withDeadline } from '../../async/deadline.js';
import { codeOf, messageOf } from '../../model/errors.js';
import { engineAddress } from './address.js';

const HELLO_MS = 5_000;
const REQUEST_MS = 60_000;

const infoSchema = z.object({
  ServerVersion: z.string(),
  OSType: z.string(),
  NCPU: z.number(),
  MemoryLimit: z.boolean().optional(),
  CpuCfsQuota: z.boolean().optional(),
  PidsLimit: z.boolean().optional(),
  SecurityOptions: z.array(z.string()).nullish(),
  Runtimes: z.record(z.string(), z.unknown()).nullish(),
});

export interface Engine {
  readonly client: Docker;
  readonly info: z.output<typeof infoSchema>;
}

/** The engine may well be running. */
export class SocketDenied extends Error {}

/** Rejects with a clause that says why there is no engine. */
export async function connectEngine(hostEnv: NodeJS.ProcessEnv): Promise<Engine> {
  const address = await engineAddress(hostEnv);
  const { default: Client } = await import('dockerode');
  const client = new Client(address);
  const answer: unknown = await withDeadline(client.info(), HELLO_MS, 'the engine did not answer').catch(
    (error: unknown) => {
      if (codeOf(error) === 'EACCES') throw new SocketDenied(`this user may not open ${address.socketPath}`);
      throw new Error(engineMessage(error));
    },
  );
  const info = infoSchema.safeParse(answer).data;
  if (info?.OSType !== 'linux') throw new Error('the engine does not run Linux containers');
  return { client, info };
}

export function request<T>(pending: Promise<T>, ms: number = REQUEST_MS): Promise<T> {
  return withDeadline(pending, ms, 'the engine did not answer');
}

/** The HTTP status of a refusal. Undefined where the engine was not reached at all. */
export function statusOf(error: unknown): number | undefined {
  return error instanceof Error && 'statusCode' in error ? Number(error.statusCode) : undefined;
}

/** The engine's own words, without the client's guess at what the status means. */
export function engineMessage(error: unknown): string {
  return messageOf(error)
    .replace(/^\(HTTP code \d+\) .*? - /, '')
    .trim();
}
