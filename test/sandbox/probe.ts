import { createInterface } from 'node:readline';
import type { ServerProcess } from '../../core/sandbox/contract.js';

/** A stand-in for a server that does whatever it likes: it runs each line of its input and prints the result. */
export const PROBE_SOURCE = `
require('node:readline').createInterface({ input: process.stdin }).on('line', async (line) => {
  const result = await (async () => eval(JSON.parse(line)))().then(
    (value) => ({ value }),
    (error) => ({ error: [error.code, error.message, error.cause?.message].join(' ') }),
  );
  console.log(JSON.stringify(result));
});`;

export class Probe {
  stderr = '';
  readonly process: ServerProcess;
  readonly #lines: AsyncIterator<string>;

  constructor(process: ServerProcess) {
    this.process = process;
    this.#lines = createInterface({ input: process.stdout })[Symbol.asyncIterator]();
    process.stderr.on('data', (chunk) => (this.stderr += chunk));
  }

  /** Runs `work` inside the server. It travels as text, so it can use only its arguments and Node's globals. */
  run<Args extends unknown[], Result>(work: (...args: Args) => Result, ...args: Args) {
    return this.evaluate<Awaited<Result>>(`(${work.toString()})(...${JSON.stringify(args)})`);
  }

  async evaluate<Result>(code: string): Promise<Result> {
    this.process.stdin.write(`${JSON.stringify(code)}\n`);
    const line = await this.#lines.next();
    if (line.done) throw new Error(`The probe ${(await this.process.exited).description}: ${this.stderr}`);
    const { value, error } = JSON.parse(line.value);
    if (error !== undefined) throw new Error(error);
    return value;
  }

  read(path: string) {
    return this.run((file): string => require('node:fs').readFileSync(file, 'utf8'), path);
  }

  write(path: string, text: string) {
    return this.run((file, data): void => require('node:fs').writeFileSync(file, data), path, text);
  }

  fetch(url: string) {
    return this.run(async (address) => {
      const response = await fetch(address);
      return `${response.status} ${await response.text()}`;
    }, url);
  }

  /** Sends `text` over plain TCP, closes that direction, and gives all that comes back. */
  exchange(host: string, port: number, text: string) {
    return this.evaluate<string>(exchangeCode(host, port, text));
  }

  /** The same from a child that has none of the sandbox's variables, as a client that knows no proxies would. */
  exchangeUnaided(host: string, port: number, text: string) {
    const code = `${exchangeCode(host, port, text)}.catch((error) => error.code).then((reply) => process.stdout.write(reply))`;
    return this.run(
      (script): string =>
        require('node:child_process').execFileSync(process.execPath, ['-e', script], {
          env: {},
          encoding: 'utf8',
        }),
      code,
    );
  }
}

function exchangeCode(host: string, port: number, text: string) {
  const socket = `require('node:net').connect(${port}, ${JSON.stringify(host)}).end(${JSON.stringify(text)})`;
  return `require('node:stream/consumers').text(${socket})`;
}
