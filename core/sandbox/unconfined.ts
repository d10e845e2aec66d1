import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { dirname, delimiter, isAbsolute } from 'node:path';
import { settlesWithin } from '../async/deadline.js';
import { OperatorError } from '../model/errors.js';
import { watchChild } from './child-program.js';
import type { Driver, SandboxPlan } from './driver.js';
import { proxyVariables, serveProxyOnLoopback } from './egress/proxy.js';
import { findProgram, isProgram } from './paths.js';
import type { RunningProgram } from './supervise.js';

/** What programs need in order to run at all. None of these holds a secret. */
const INHERITED = ['HOME', 'USER', 'LOGNAME', 'LANG', 'LC_ALL', 'TZ', 'TMPDIR'];

/**
 * Becomes the server, and leaves a watcher on descriptor 3. The gateway holds the other end, so however
 * the gateway ends, the watcher wakes and kills the server's descendants and its process group.
 */
const WATCHED = `
end_tree() { kill -STOP "$1"; for child in $(cat /proc/"$1"/task/*/children); do end_tree "$child"; done; kill -KILL "$1"; }
( (trap '' TERM; PATH=/usr/bin:/bin; read -r _ <&3; end_tree $$; kill -KILL 0) >/dev/null 2>&1 & )
exec "$@" 3<&-`;

const KILL_MS = 3_000;

/** `sandbox: none`: the program runs as the gateway does, but without the gateway's environment. */
export class UnconfinedDriver implements Driver {
  readonly kind = 'none';
  readonly mechanism = 'none';
  readonly protections = [];
  readonly #env: Readonly<Record<string, string>>;

  constructor(hostEnv: NodeJS.ProcessEnv) {
    const inherited = INHERITED.flatMap((name) => (hostEnv[name] ? [[name, hostEnv[name]]] : []));
    const PATH = [hostEnv.PATH ?? '/usr/bin:/bin', dirname(process.execPath)].join(delimiter);
    this.#env = { ...Object.fromEntries(inherited), PATH };
  }

  platform(): string {
    return `unconfined ${process.arch} ${process.versions.modules}`;
  }

  async start({ program, args, env, cwd, network }: SandboxPlan): Promise<RunningProgram> {
    if (process.platform === 'win32')
      throw new OperatorError('"sandbox: none" needs a POSIX system. On Windows, use Docker or WSL.');
    if ('image' in program) throw new Error('An image cannot run unconfined');
    const command = await locate(program.command, env.PATH ?? this.#env.PATH ?? '');
    if (cwd !== undefined && !existsSync(cwd))
      throw new OperatorError(`The working folder ${cwd} does not exist.`);
    // An install still goes through the gateway's mirror, which holds the registry's credentials.
    const proxy = network.mirror && (await serveProxyOnLoopback(network));
    const child = spawn('/bin/sh', ['-c', WATCHED, 'sh', command, ...args], {
      env: { ...this.#env, ...(proxy && proxyVariables(proxy.url)), ...env },
      stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
      cwd,
      detached: true,
    });
    const watched = watchChild(child);
    const lifeline = child.stdio[3]?.on('error', () => {});
    const allClosed = new Promise((resolve) => child.once('close', resolve));
    void watched.ended.then(() => lifeline?.destroy());
    return {
      ...watched,
      terminate: () => void child.kill('SIGTERM'),
      async dispose() {
        lifeline?.destroy();
        proxy?.close();
        if (await settlesWithin(allClosed, KILL_MS)) return;
        child.kill('SIGKILL');
        for (const pipe of child.stdio) pipe?.destroy();
      },
    };
  }
}

async function locate(command: string, searchPath: string): Promise<string> {
  if (isAbsolute(command)) {
    if (await isProgram(command)) return command;
    throw new OperatorError(`Cannot run ${command}: it does not exist or is not executable.`);
  }
  const found = await findProgram(command, searchPath);
  if (found !== undefined) return found;
  throw new OperatorError(`Cannot run "${command}": it is not on PATH. Install it, or give its full path.`);
}
