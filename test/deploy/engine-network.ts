import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { type AddressInfo, connect, createServer, type Server, type Socket } from 'node:net';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream';
import { fileURLToPath } from 'node:url';

const RELAY = fileURLToPath(new URL('relay.mjs', import.meta.url));

/** An engine from .ci/docker-engine has a network of its own, with no route in or out. This makes the few that tests need. */
export async function engineNetwork(dockerHost = '') {
  const pidFile = join(dirname(dockerHost.replace('unix://', '')), 'pid');
  const pid = dockerHost === '' ? '' : await readFile(pidFile, 'utf8').catch(() => '');
  const [command, ...args] = [
    ...(pid ? ['nsenter', '--target', pid.trim(), '--net'] : []),
    process.execPath,
    RELAY,
  ];
  const relay = spawn(command, args, { stdio: ['ignore', 'inherit', 'inherit', 'ipc'] });
  const servers: Server[] = [];
  const answer = () => once(relay, 'message', { signal: AbortSignal.timeout(30_000) });

  async function listen(host: string, port: number, onConnection: (socket: Socket) => void) {
    relay.send({ host, port });
    const [, server] = await answer();
    servers.push(server.on('connection', onConnection));
  }

  return {
    /** Takes the connections that containers make to one of the engine's own addresses. */
    listen,
    /** Gives containers a way to one server outside. */
    forward: (host: string, port: number, to: string) =>
      listen(host, port, (socket) => pipeline(socket, connect(port, to), socket, () => {})),
    /** Gives a port on loopback that leads to a published one. */
    async reach(port: number) {
      const server = createServer();
      await once(server.listen(0, '127.0.0.1'), 'listening');
      const local = (server.address() as AddressInfo).port;
      relay.send({ host: '127.0.0.1', port }, server);
      await answer();
      server.close();
      return local;
    },
    close() {
      relay.kill();
      for (const server of servers) server.close();
    },
  };
}
