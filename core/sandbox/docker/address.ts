import { readFile } from 'node:fs/promises';
import { Agent } from 'node:http';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { DockerOptions } from 'dockerode';
import { plainText } from '../../text/read-text-file.js';
import { exists } from '../paths.js';

function usualSockets({ HOME = homedir(), XDG_RUNTIME_DIR }: NodeJS.ProcessEnv): string[] {
  return [
    '/var/run/docker.sock',
    join(HOME, '.docker', 'run', 'docker.sock'),
    ...(XDG_RUNTIME_DIR ? [join(XDG_RUNTIME_DIR, 'docker.sock')] : []),
  ];
}

/** Every socket that could hand a server an engine, whichever one the gateway uses. */
export function engineSockets(hostEnv: NodeJS.ProcessEnv): string[] {
  const configured = /^unix:\/\/(.+)/.exec(hostEnv.DOCKER_HOST ?? '')?.slice(1) ?? [];
  const others = ['/run/containerd/containerd.sock', '/run/podman/podman.sock'];
  return [...configured, ...usualSockets(hostEnv), ...others];
}

/** Where the engine should be. Rejects where its socket is absent, which spares loading the client. */
export async function engineAddress(hostEnv: NodeJS.ProcessEnv): Promise<DockerOptions> {
  const host = hostEnv.DOCKER_HOST || (process.platform === 'win32' ? 'npipe:////./pipe/docker_engine' : '');
  if (host.startsWith('npipe://')) return onSocket(host.slice('npipe://'.length));
  if (host !== '' && !host.startsWith('unix://')) return onNetwork(host, hostEnv);
  const sockets = host === '' ? usualSockets(hostEnv) : [host.slice('unix://'.length)];
  for (const socket of sockets) if (await exists(socket)) return onSocket(socket);
  throw new Error(`there is no socket at ${sockets[0]}`);
}

function onSocket(socketPath: string): DockerOptions & { agent: Agent } {
  // `host` overrides what the client reads from the process's environment. The agent keeps no
  // connection open, so an engine that is shutting down is noticed at the next request.
  return { socketPath, host: undefined, protocol: 'http', agent: new Agent() };
}

async function onNetwork(host: string, hostEnv: NodeJS.ProcessEnv): Promise<DockerOptions> {
  if (!host.startsWith('tcp://') || !URL.canParse(host))
    throw new Error('DOCKER_HOST must begin with unix://, npipe:// or tcp://');
  const { hostname, port } = new URL(host);
  if (!hostEnv.DOCKER_TLS_VERIFY) return { host: hostname, port: port || 2375, protocol: 'http' };
  const folder = hostEnv.DOCKER_CERT_PATH ?? join(hostEnv.HOME ?? homedir(), '.docker');
  const [ca, cert, key] = await Promise.all(
    ['ca', 'cert', 'key'].map((name) => readFile(join(folder, `${name}.pem`)).then(plainText)),
  );
  return { host: hostname, port: port || 2376, protocol: 'https', ca, cert, key };
}
