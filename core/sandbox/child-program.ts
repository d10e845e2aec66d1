import type { ChildProcess } from 'node:child_process';
import { PassThrough, type Readable } from 'node:stream';
import { messageOf } from '../model/errors.js';
import { exitWithCode, type ProgramExit, type RunningProgram } from './supervise.js';

/** The streams and the end of a child process that was spawned with pipes. */
export function watchChild(
  child: ChildProcess,
): Pick<RunningProgram, 'stdin' | 'stdout' | 'stderr' | 'ended'> {
  const ended = new Promise<ProgramExit>((resolve) => {
    child.on('error', (error) =>
      resolve({ cause: 'exited', description: `could not be run: ${messageOf(error)}` }),
    );
    child.once('exit', (code, signal) =>
      resolve(
        code === null ? { cause: 'exited', description: `was killed by ${signal}` } : exitWithCode(code),
      ),
    );
  });
  if (!child.stdin || !child.stdout || !child.stderr)
    throw new Error('No file descriptors are left for a server');
  return { stdin: child.stdin, stdout: retained(child.stdout), stderr: retained(child.stderr), ended };
}

/** Node discards the unread output of a child that has exited, and a server's last words explain its exit. */
function retained(pipe: Readable): Readable {
  const output = new PassThrough();
  pipe.on('error', () => {}).once('close', () => output.end());
  return pipe.pipe(output);
}

const TAIL_CHARACTERS = 4_000;

/** Reads the streams to their end, and keeps the last of what they said for an error message. */
export function keepTail(...outputs: Readable[]): () => string {
  let tail = '';
  for (const output of outputs)
    output.on('data', (chunk: Buffer) => (tail = (tail + chunk.toString()).slice(-TAIL_CHARACTERS)));
  return () => tail.replace(/[^\P{Cc}\n]/gu, ' ').trim();
}
