import { constants } from 'node:os';
import type { Duplex, Readable, Writable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { settlesWithin } from '../async/deadline.js';
import type { ProcessExit, ServerProcess } from './contract.js';

export interface ProgramExit extends ProcessExit {
  /** Set when the program ended by itself. */
  readonly code?: number;
}

/** What a driver has started. */
export interface RunningProgram {
  readonly stdin: Writable;
  readonly stdout: Readable;
  readonly stderr: Readable;
  /** Never rejects. Settles at the latest when `dispose` does. */
  readonly ended: Promise<ProgramExit>;
  readonly connect?: (port: number) => Promise<Duplex>;
  /** Sends SIGTERM. */
  terminate(): void;
  /** Kills whatever is left and frees what the program held, in bounded time. Never rejects. */
  dispose(): Promise<void>;
}

export interface SupervisedProcess extends ServerProcess {
  readonly exited: Promise<ProgramExit>;
}

const END_OF_INPUT_GRACE_MS = 500;
const SIGTERM_GRACE_MS = 1_500;
const DELIVERY_MS = 2_000;

/** Gives every driver the shutdown that MCP describes for stdio: end of input, then SIGTERM, then SIGKILL. */
export function supervise(program: RunningProgram, httpPort?: number): SupervisedProcess {
  const { stdin, stdout, stderr, connect } = program;
  let stopping: Promise<void> | undefined;
  let disposal: Promise<void> | undefined;
  const dispose = (): Promise<void> => (disposal ??= program.dispose());
  // A write that races the program's end fails; `exited` is what reports that.
  stdin.on('error', () => {});

  const exited = program.ended.then(async (exit): Promise<ProgramExit> => {
    const asked = stopping !== undefined;
    const beingRead = [stdout, stderr].filter((output) => output.readableFlowing !== null);
    await settlesWithin(Promise.allSettled(beingRead.map((output) => finished(output))), DELIVERY_MS);
    void dispose();
    return asked ? { cause: 'stopped', description: 'was stopped' } : exit;
  });

  async function stop(): Promise<void> {
    stdin.end();
    if (!(await settlesWithin(program.ended, END_OF_INPUT_GRACE_MS))) program.terminate();
    if (await settlesWithin(program.ended, SIGTERM_GRACE_MS)) await exited;
    await dispose();
  }

  return {
    stdin,
    stdout,
    stderr,
    exited,
    stop: () => (stopping ??= stop()),
    ...(connect && httpPort !== undefined && { connect: () => connect(httpPort) }),
  };
}

/** An init process passes a fatal signal on as 128 plus its number. */
export function exitWithCode(code: number): ProgramExit {
  const signal = Object.entries(constants.signals).find(([, number]) => number === code - 128)?.[0];
  return { cause: 'exited', code, description: `exited with code ${code}${signal ? ` (${signal})` : ''}` };
}
