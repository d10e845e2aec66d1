import type * as Net from 'node:net';
import type { FORWARDER } from './messages.js';
import type { splice } from './splice.js';

export interface PreloadParts {
  readonly require: NodeJS.Require;
  readonly splice: typeof splice;
  readonly address: typeof FORWARDER;
}

/**
 * Loaded into Node servers. Node's clients ignore proxy variables, and the forwarder's resolver cannot
 * help with a bare address or an unusual port, so this sends every TCP connection through the proxy.
 * It is a convenience: a server that undoes it has no network at all.
 */
export function routeThroughProxy({ require, splice, address }: PreloadParts): void {
  const net: typeof Net = require('node:net');
  const connectDirectly = Reflect.get(net.Socket.prototype, 'connect') as (...args: unknown[]) => Net.Socket;

  function openTunnel(host: string, port: number): Promise<Net.Socket> {
    const target = `${host.includes(':') ? `[${host}]` : host}:${port}`;
    const tunnel = net.connect({
      host: address.host,
      port: address.port,
      allowHalfOpen: true,
      noDelay: true,
    });
    tunnel.write(`CONNECT ${target} HTTP/1.1\r\nHost: ${target}\r\n\r\n`);
    return new Promise((resolve, reject) => {
      let reply = '';
      const refuse = (cause: string): void => {
        tunnel.destroy();
        reject(
          Object.assign(new Error(`connect ECONNREFUSED ${target}: ${cause}`), { code: 'ECONNREFUSED' }),
        );
      };
      const onEnd = (): void => refuse(reply.split('\r\n\r\n')[1]?.trim() ?? 'the gateway did not answer');
      // Byte by byte, since whatever follows the blank line is the destination's.
      const onReadable = (): void => {
        for (let byte = tunnel.read(1); byte !== null; byte = tunnel.read(1)) {
          reply += byte.toString('latin1');
          if (!reply.startsWith('HTTP/1.1 200') || !reply.endsWith('\r\n\r\n')) continue;
          return resolve(tunnel.off('readable', onReadable).off('end', onEnd));
        }
      };
      tunnel.on('readable', onReadable).on('end', onEnd).on('error', onEnd);
    });
  }

  /** A socket cannot adopt another's connection, so it connects to a listener that serves it alone. */
  function join(socket: Net.Socket, options: object, tunnel: Net.Socket): void {
    const listener = net.createServer({ allowHalfOpen: true, noDelay: true }, (accepted) => {
      listener.close();
      splice(accepted.unref(), tunnel.unref());
    });
    listener.on('error', (error) => socket.destroy(error));
    listener.listen({ host: address.host, port: 0, exclusive: true }, () => {
      if (socket.destroyed) return void listener.close(() => tunnel.destroy());
      const { port } = listener.address() as Net.AddressInfo;
      connectDirectly.call(socket, { ...options, host: address.host, port, family: 4 });
    });
  }

  net.Socket.prototype.connect = function connect(this: Net.Socket, ...given: unknown[]): Net.Socket {
    // net.connect() passes its arguments on as one array.
    const args: unknown[] = Array.isArray(given[0]) ? given[0] : given;
    const options: { host?: string; port?: unknown; path?: string } =
      typeof args[0] === 'object'
        ? { ...args[0] }
        : { port: args[0], host: args.slice(1).find((arg) => typeof arg === 'string') };
    const host = options.host || 'localhost';
    const port = Number(options.port);
    if (options.path || !(port > 0) || host.startsWith(address.prefix) || this.destroyed)
      return connectDirectly.apply(this, given);

    const onConnect = args.find((arg): arg is () => void => typeof arg === 'function');
    if (onConnect) this.once('connect', onConnect);
    // Makes reads and writes wait for the connection.
    Reflect.set(this, 'connecting', true);
    openTunnel(host, port).then(
      (tunnel) => join(this, options, tunnel),
      (error: Error) => this.destroy(error),
    );
    return this;
  };
}
