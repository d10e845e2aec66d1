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

  /**
   * A socket cannot adopt another's connection, so it is sent to a listener that serves it alone. Its
   * look-up is where it waits for the tunnel, which makes a refusal an ordinary failure to connect.
   */
  function detour(socket: Net.Socket, host: string, port: number): Net.TcpSocketConnectOpts {
    const tunnel = openTunnel(host, port);
    const listener = net.createServer({ allowHalfOpen: true, noDelay: true }, (accepted) => {
      listener.close();
      void tunnel.then(
        (open) => splice(accepted.unref(), open.unref()),
        () => accepted.destroy(),
      );
    });
    function abandon(): void {
      listener.close();
      void tunnel.then(
        (open) => open.destroy(),
        () => {},
      );
    }
    socket.once('close', abandon).once('connect', () => socket.off('close', abandon));
    // With no host named it is bound at once, and the sandbox has no interface but loopback.
    listener.on('error', (error) => socket.destroy(error)).listen({ port: 0, exclusive: true });
    return {
      host: net.isIP(host) ? 'localhost' : host,
      port: (listener.address() as Net.AddressInfo).port,
      family: 4,
      autoSelectFamily: false,
      lookup: (_host, _options, answer) =>
        void tunnel.then(
          () => answer(null, address.host, 4),
          (error: Error) => answer(error, ''),
        ),
    };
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
    if (options.path || !(port > 0) || host.startsWith(address.prefix))
      return connectDirectly.apply(this, given);

    const onConnect = args.find((arg) => typeof arg === 'function');
    return connectDirectly.call(this, { ...options, ...detour(this, host, port) }, onConnect);
  };
}
