import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer as createHttpServer, type RequestListener } from 'node:http';
import { createServer as createHttpsServer } from 'node:https';
import { type AddressInfo, createServer, type Server, type Socket } from 'node:net';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { onTestFinished } from 'vitest';
import { findProgram } from '../../core/sandbox/paths.js';

export const opensslAvailable = (await findProgram('openssl', process.env.PATH ?? '')) !== undefined;

export interface Certificate {
  readonly key: string;
  readonly cert: string;
  readonly certFile: string;
}

/** Self-signed for `localhost`, so it is its own authority. */
export async function makeCertificate(folder: string): Promise<Certificate> {
  const [keyFile, certFile] = [join(folder, 'key.pem'), join(folder, 'cert.pem')];
  const request =
    'req -x509 -nodes -days 1 -newkey rsa:2048 -subj /CN=localhost -addext subjectAltName=DNS:localhost';
  await promisify(execFile)('openssl', [...request.split(' '), '-keyout', keyFile, '-out', certFile]);
  return { key: await readFile(keyFile, 'utf8'), cert: await readFile(certFile, 'utf8'), certFile };
}

async function onLoopback(server: Server) {
  const sockets: Socket[] = [];
  server.on('connection', (socket) => sockets.push(socket.on('error', () => {})));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => {
    server.close();
    for (const socket of sockets) socket.destroy();
  };
  onTestFinished(close);
  const { port } = server.address() as AddressInfo;
  return { port, address: `127.0.0.1:${port}`, sockets, close };
}

export async function webListener(
  answer: RequestListener = (_request, response) => response.end('hello'),
  tls?: Certificate,
) {
  const listener = await onLoopback(tls ? createHttpsServer(tls, answer) : createHttpServer(answer));
  return { ...listener, url: tls ? `https://localhost:${listener.port}/` : `http://${listener.address}/` };
}

/** Speaks first, as many databases do, then echoes. */
export function tcpListener() {
  return onLoopback(
    createServer({ allowHalfOpen: true }, (socket) => {
      socket.write('ready ');
      socket.pipe(socket);
    }),
  );
}
