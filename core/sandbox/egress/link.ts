import type { Server } from 'node:http';
import { Duplex, type Readable, type Writable } from 'node:stream';
import { z } from 'zod';
import { withDeadline } from '../../async/deadline.js';
import { type Channel, openChannel } from '../inside/channel.js';
import type { Inbound, Outbound } from '../inside/messages.js';
import { splice } from '../inside/splice.js';
import { LOCALHOST } from './grants.js';
import type { Network } from './network.js';
import { checkedTarget, createProxy } from './proxy.js';

const outboundSchema: z.ZodType<Outbound> = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('proxy') }),
  z.object({ kind: z.literal('tcp'), host: z.string().max(255), port: z.int() }),
  z.object({ kind: z.literal('ports'), host: z.string().max(255) }),
]);

/** Forwarded for every name, listed or not, so that an attempt on the web or a database is seen and recorded. */
const USUAL_PORTS = [80, 443, 1433, 3306, 5432, 6379, 27_017];
const ANSWER_MS = 30_000;
const GRANT_POLL_MS = 500;

/** The gateway's end of the channel to one sandbox's forwarder. */
export class ForwarderLink {
  readonly #network: Network;
  readonly #channel: Channel;
  readonly #proxy: Server;
  #forwarded: string | undefined;

  constructor(input: Readable, output: Writable, network: Network) {
    this.#network = network;
    this.#proxy = createProxy((host, port) => this.#dial(host, port), network.mirror);
    this.#channel = openChannel({
      Duplex,
      input,
      output,
      firstId: 2,
      onStream: (stream, purpose) => void this.#accept(stream, purpose).catch(() => stream.destroy()),
    });
  }

  /** Resolves once the forwarder listens. */
  async start(): Promise<void> {
    await this.#forwardLoopback();
    // A connection to loopback follows no look-up, so nothing else would tell the forwarder of a new grant.
    const poll = setInterval(() => void this.#forwardLoopback().catch(() => {}), GRANT_POLL_MS).unref();
    void this.#channel.closed.then(() => clearInterval(poll));
  }

  async tell(request: Inbound): Promise<void> {
    (await this.#ask(request)).end().resume();
  }

  /** Reaches a listener inside the sandbox. */
  connect(port: number): Promise<Duplex> {
    return this.#ask({ kind: 'connect', port });
  }

  close(): void {
    this.#channel.close();
  }

  async #forwardLoopback(): Promise<void> {
    const loopbackPorts = this.#network.namedPorts('localhost');
    if (loopbackPorts.join() === this.#forwarded) return;
    this.#forwarded = loopbackPorts.join();
    await this.tell({ kind: 'forward', loopbackPorts });
  }

  async #ask(request: Inbound): Promise<Duplex> {
    const stream = this.#channel.open(request);
    const refusal =
      request.kind === 'connect' ? `nothing listens on port ${request.port}` : 'its forwarder failed';
    const acknowledged = new Promise<void>((resolve, reject) => {
      stream.once('readable', resolve).once('close', () => reject(new Error(refusal)));
    });
    try {
      await withDeadline(acknowledged, ANSWER_MS, 'its forwarder did not answer');
      stream.read(1);
      return stream;
    } catch (error) {
      stream.destroy();
      throw error;
    }
  }

  async #accept(stream: Duplex, purpose: unknown): Promise<void> {
    const request = outboundSchema.parse(purpose);
    if (request.kind === 'proxy') this.#proxy.emit('connection', stream);
    else if (request.kind === 'tcp')
      splice(stream, await this.#network.dial(...checkedTarget(request.host, request.port)));
    else
      stream
        .end(JSON.stringify([...new Set([...USUAL_PORTS, ...this.#network.namedPorts(request.host)])]))
        .resume();
  }

  /** Loopback means the sandbox's own wherever something there listens, and the host's otherwise. */
  async #dial(host: string, port: number): Promise<Duplex> {
    const own = [...LOCALHOST, 'localhost'].includes(host) && !this.#network.namedPorts(host).includes(port);
    const inside = own ? await this.connect(port).catch(() => undefined) : undefined;
    return inside ?? this.#network.dial(host, port);
  }
}
