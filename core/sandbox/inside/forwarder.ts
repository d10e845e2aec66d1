import type * as ChildProcesses from 'node:child_process';
import type * as Datagrams from 'node:dgram';
import type * as Net from 'node:net';
import type * as Os from 'node:os';
import type { Duplex } from 'node:stream';
import type { openChannel } from './channel.js';
import type { answerQuery } from './dns.js';
import type { FORWARDER, Inbound, Outbound } from './messages.js';
import type { splice } from './splice.js';

export interface ForwarderParts {
  readonly require: NodeJS.Require;
  readonly openChannel: typeof openChannel;
  readonly answerQuery: typeof answerQuery;
  readonly splice: typeof splice;
  readonly address: typeof FORWARDER;
  /** The descriptor that leads to the gateway. Unset: stdin and stdout. */
  readonly fd?: number;
}

/**
 * The only way out of a sandbox's network. It carries each connection to the gateway and decides
 * nothing. Clients that know of proxies use its proxy port. The others look a name up, receive a
 * loopback address that stands for it, and connect to that.
 */
export function runForwarder({
  require,
  openChannel,
  answerQuery,
  splice,
  address,
  fd,
}: ForwarderParts): void {
  const net: typeof Net = require('node:net');
  const datagrams: typeof Datagrams = require('node:dgram');
  const MAX_NAMES = 500;
  const sites = new Map<string, { readonly ip: string; readonly listeners: Map<number, Net.Server> }>();
  const loopbackListeners = new Map<number, Net.Server>();
  let server: ChildProcesses.ChildProcess | undefined;

  process.title = 'gatehouse-forwarder';
  // Node would answer this signal by opening its debugger to the server.
  process.on('SIGUSR1', () => {});
  const pipe = fd === undefined ? undefined : new net.Socket({ fd });
  const channel = openChannel({
    Duplex: require('node:stream').Duplex,
    input: pipe ?? process.stdin,
    output: pipe ?? process.stdout,
    firstId: 1,
    onStream: (stream, request) => void obey(stream, request as Inbound).catch(() => stream.destroy()),
  });
  void channel.closed.then(() => process.exit(1));

  /** Undefined where the port is the server's own, or one that this process may not bind. */
  function listen(host: string, port: number, purpose: Outbound): Promise<Net.Server | undefined> {
    const listener = net.createServer({ allowHalfOpen: true, noDelay: true }, (socket) => {
      try {
        splice(socket, channel.open(purpose));
      } catch {
        socket.destroy();
      }
    });
    return new Promise((resolve) =>
      listener.on('error', () => resolve(undefined)).listen(port, host, () => resolve(listener)),
    );
  }

  async function forward(
    listeners: Map<number, Net.Server>,
    ip: string,
    host: string,
    ports: readonly number[],
  ): Promise<void> {
    for (const port of ports.filter((wanted) => !listeners.has(wanted))) {
      const listener = await listen(ip, port, { kind: 'tcp', host, port });
      if (listener) listeners.set(port, listener);
    }
  }

  async function addressOf(host: string): Promise<string> {
    if (host === 'localhost') return '127.0.0.1';
    const site = sites.get(host) ?? { ip: freeAddress(), listeners: new Map() };
    sites.delete(host);
    sites.set(host, site);
    const reply = await channel
      .open({ kind: 'ports', host } satisfies Outbound)
      .end()
      .toArray();
    await forward(site.listeners, site.ip, host, JSON.parse(Buffer.concat(reply).toString()));
    return site.ip;
  }

  /** Once all are taken, the name that was looked up longest ago gives up its address. */
  function freeAddress(): string {
    const [oldest] = sites;
    if (!oldest || sites.size < MAX_NAMES)
      return `${address.prefix}${1 + Math.floor(sites.size / 250)}.${1 + (sites.size % 250)}`;
    for (const listener of oldest[1].listeners.values()) listener.close();
    sites.delete(oldest[0]);
    return oldest[1].ip;
  }

  function run([command = '', ...args]: readonly string[], env: NodeJS.ProcessEnv): void {
    const { spawn }: typeof ChildProcesses = require('node:child_process');
    const { constants }: typeof Os = require('node:os');
    process.umask(0o022);
    server = spawn(command, args, { env, stdio: 'inherit' });
    server.on('exit', (code, signal) => process.exit(signal ? 128 + constants.signals[signal] : code));
  }

  const resolver = datagrams.createSocket('udp4').on('message', (query, sender) => {
    answerQuery(query, addressOf).then(
      (answer) => resolver.send(answer, sender.port, sender.address),
      () => {},
    );
  });
  const listening = Promise.all([
    listen(address.host, address.port, { kind: 'proxy' }),
    new Promise<unknown>((resolve) =>
      resolver.on('error', resolve).bind(53, address.host, () => resolve(null)),
    ),
  ]);

  async function obey(stream: Duplex, request: Inbound): Promise<void> {
    if (!(await listening)[0]) throw new Error('The sandbox has no loopback interface');
    if (request.kind === 'connect') {
      const socket = net.connect({
        host: 'localhost',
        port: request.port,
        allowHalfOpen: true,
        noDelay: true,
      });
      await new Promise((resolve, reject) => socket.on('connect', resolve).on('error', reject));
      stream.write('+');
      return splice(stream, socket);
    }
    if (request.kind === 'forward')
      await forward(loopbackListeners, '127.0.0.1', 'localhost', request.loopbackPorts);
    else if (request.kind === 'run') run(request.argv, request.env);
    else server?.kill('SIGTERM');
    stream.end('+').resume();
  }
}
