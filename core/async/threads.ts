import { on } from 'node:events';
import { parentPort, Worker } from 'node:worker_threads';
import { messageOf } from '../model/errors.js';
import { settlesWithin, withDeadline } from './deadline.js';

const ANSWER_DEADLINE_MS = 120_000;
const END_DEADLINE_MS = 2000;

type Answer = { readonly result: unknown } | { readonly failure: string };

interface Thread {
  readonly worker: Worker;
  readonly answers: AsyncIterator<[Answer]>;
  readonly ended: Promise<unknown>;
}

/** Threads that share one long run of tasks. Unlike those of a pool, each may hold a connection throughout. */
export class Threads<Task, Result> {
  private readonly threads: Thread[] = [];

  private constructor() {}

  /** `program` finds `settings` as its `workerData`, and calls `serveTasks`. Resolves once all have. */
  static async start<Task, Result>(
    program: URL,
    count: number,
    settings?: unknown,
  ): Promise<Threads<Task, Result>> {
    const started = new Threads<Task, Result>();
    try {
      while (started.threads.length < count) started.threads.push(threadOf(program, settings));
      await Promise.all(started.threads.map(answerOf));
      return started;
    } catch (error) {
      await started.end();
      throw error;
    }
  }

  /**
   * The results, in the order of the tasks. The threads end with the loop over them, however that ends.
   * Each is given `ahead` tasks at a time, so that it is not idle while another is held up.
   */
  async *map(tasks: Iterable<Task> | AsyncIterable<Task>, ahead: number): AsyncGenerator<Result> {
    const turns = Array.from({ length: ahead }, () => this.threads).flat();
    const owing: Thread[] = [];
    try {
      for await (const task of tasks) {
        const unused = turns.shift();
        const thread = unused ?? (owing.shift() as Thread);
        thread.worker.postMessage({ task });
        owing.push(thread);
        if (!unused) yield (await answerOf(thread)) as Result;
      }
      for (const thread of owing) yield (await answerOf(thread)) as Result;
    } finally {
      await this.end();
    }
  }

  /** Each is given time to close what it holds. */
  private async end(): Promise<void> {
    const endOne = async ({ worker, ended }: Thread): Promise<void> => {
      worker.postMessage('end');
      if (!(await settlesWithin(ended, END_DEADLINE_MS))) await worker.terminate();
    };
    await Promise.all(this.threads.map(endOne));
  }
}

/** The thread's side. Resolves when there are no more tasks. What `work` throws, `map` throws. */
export async function serveTasks<Task>(work: (task: Task) => unknown): Promise<void> {
  if (!parentPort) throw new Error('This program runs only as a thread');
  parentPort.postMessage({ result: 'ready' });
  for await (const [message] of on(parentPort, 'message') as AsyncIterable<[{ task: Task } | 'end']>) {
    if (message === 'end') return;
    try {
      parentPort.postMessage({ result: await work(message.task) });
    } catch (error) {
      // Left uncaught, it would overtake the results before it.
      parentPort.postMessage({ failure: messageOf(error) });
    }
  }
}

function threadOf(program: URL, workerData: unknown): Thread {
  const worker = new Worker(program, { workerData });
  const ended = new Promise((resolve) => worker.once('exit', resolve));
  return { worker, answers: on(worker, 'message', { close: ['exit'] }) as Thread['answers'], ended };
}

async function answerOf({ answers }: Thread): Promise<unknown> {
  const { done, value } = await withDeadline(
    answers.next(),
    ANSWER_DEADLINE_MS,
    'A thread did not answer in time',
  );
  if (done) throw new Error('A thread ended before its work was done');
  const [answer] = value;
  if ('failure' in answer) throw new Error(answer.failure);
  return answer.result;
}
