import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdtemp, realpath, rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import pg from 'pg';
import type { Logger } from 'pino';
import { settlesWithin } from '../async/deadline.js';
import { messageOf, OperatorError } from '../model/errors.js';
import { findPostgresRunner, type PostgresRunner } from './postgres-binaries.js';

const USER = 'gatehouse';
/** Recovery after a crash replays the log first. */
const START_DEADLINE_MS = 120_000;
const STOP_DEADLINE_MS = 15_000;
const RESTART_DELAY_MS = 1000;
/** The kernel allows about 104 bytes, of which the socket's own name takes 14. */
const MAX_SOCKET_FOLDER_BYTES = 85;
const OUTPUT_KEPT = 2000;

/** Stops PostgreSQL when our end of its stdin closes, which even `kill -9` of the gateway brings about. */
const STOP_WITH_PARENT = 'exec 3<&0; (read _ <&3; kill -INT $$) >/dev/null 2>&1 & exec "$@"';

/** No TCP port: the only way in is a socket in a private folder, which is what makes trust authentication safe. */
const SETTINGS = [
  'listen_addresses=',
  'io_method=sync',
  // Left alone, it would be no larger than one segment.
  'wal_buffers=4MB',
  'max_logical_replication_workers=0',
  'log_min_error_statement=panic',
  'log_error_verbosity=terse',
];

/** Commits wait while a new segment of the log is filled with zeros, which takes 60 ms at the usual 16 MB. */
const SMALL_SEGMENTS = '--wal-segsize=1';

export function connectionAt(socketFolder: string): pg.ClientConfig {
  return { host: socketFolder, port: 5432, user: USER, database: 'postgres', ssl: false };
}

/** A real PostgreSQL server in the data folder, restarted if it dies. */
export class EmbeddedPostgres {
  private child: ChildProcess | undefined;
  private output = '';
  private stopping = false;

  private constructor(
    private readonly runner: PostgresRunner,
    private readonly folder: string,
    private readonly socketFolder: string,
    private readonly log: Logger,
  ) {}

  static async start(folder: string, log: Logger): Promise<EmbeddedPostgres> {
    const runner = await findPostgresRunner(await realpath(dirname(folder)));
    if (!existsSync(folder)) {
      log.info('Creating the database');
      await initialise(runner, folder);
    }
    // PostgreSQL reads a comma in the socket setting as the end of a name.
    const fits = Buffer.byteLength(folder) <= MAX_SOCKET_FOLDER_BYTES && !folder.includes(',');
    const socketFolder = fits ? folder : await mkdtemp('/tmp/gatehouse-db-');
    await runner.ownFolder(folder);
    await runner.ownFolder(socketFolder);

    const postgres = new EmbeddedPostgres(runner, folder, socketFolder, log);
    await postgres.launch().catch(async (error: unknown) => {
      await postgres.stop();
      throw error;
    });
    return postgres;
  }

  get connection(): pg.ClientConfig {
    return connectionAt(this.socketFolder);
  }

  async stop(): Promise<void> {
    this.stopping = true;
    const { child } = this;
    if (child && isRunning(child)) {
      child.kill('SIGINT');
      if (!(await settlesWithin(once(child, 'exit'), STOP_DEADLINE_MS))) child.kill('SIGQUIT');
    }
    if (this.socketFolder !== this.folder) await rm(this.socketFolder, { recursive: true, force: true });
  }

  private async launch(): Promise<void> {
    const deadline = Date.now() + START_DEADLINE_MS;
    let child = this.spawn();
    while (!((await this.answers()) && isRunning(child))) {
      if (this.stopping) return;
      // The server of a gateway that was just killed may still be shutting down.
      const waitsForPredecessor = /lock file .* already exists|still in use/.test(this.output);
      if (Date.now() > deadline || (child.stderr?.closed && !waitsForPredecessor)) {
        const lastLine = this.output.trim().split('\n').at(-1) || 'it did not answer';
        throw new OperatorError(`The embedded PostgreSQL in ${this.folder} did not start: ${lastLine}`);
      }
      await sleep(isRunning(child) ? 15 : 200);
      if (!isRunning(child) && waitsForPredecessor) child = this.spawn();
    }
    child.once('exit', () => void this.restart());
  }

  private spawn(): ChildProcess {
    const options = [
      '-D',
      this.folder,
      '-k',
      this.socketFolder,
      ...SETTINGS.flatMap((setting) => ['-c', setting]),
    ];
    const child = spawn(
      '/bin/sh',
      ['-c', STOP_WITH_PARENT, 'sh', ...this.runner.argv('postgres'), ...options],
      {
        ...processOptions(this.runner),
        // Its own process group keeps Ctrl-C from stopping it before the last records are written.
        detached: true,
        stdio: ['pipe', 'ignore', 'pipe'],
      },
    );
    this.output = '';
    const keep = (text: string): void => {
      this.output = (this.output + text).slice(-OUTPUT_KEPT);
    };
    child.stderr.setEncoding('utf8').on('data', keep);
    child.on('error', (error) => keep(error.message));
    this.child = child;
    return child;
  }

  private async answers(): Promise<boolean> {
    const client = new pg.Client({ ...this.connection, connectionTimeoutMillis: 2000 });
    client.on('error', () => undefined);
    return client.connect().then(
      () => client.end().then(() => true),
      () => false,
    );
  }

  private async restart(): Promise<void> {
    while (!this.stopping) {
      this.log.error('The embedded PostgreSQL stopped; calls are refused until it is back');
      await sleep(RESTART_DELAY_MS);
      if (this.stopping) return;
      try {
        return await this.launch();
      } catch (error) {
        this.log.error(messageOf(error));
      }
    }
  }
}

function isRunning(child: ChildProcess): boolean {
  return child.exitCode === null && child.signalCode === null;
}

function processOptions({
  user,
}: PostgresRunner): PostgresRunner['user'] & { cwd: string; env: NodeJS.ProcessEnv } {
  return { ...user, cwd: '/', env: { PATH: '/usr/bin:/bin', LC_ALL: 'C' } };
}

/** Builds the cluster aside and renames it, so that an interrupted first start leaves nothing half made. */
async function initialise(runner: PostgresRunner, folder: string): Promise<void> {
  const draft = `${folder}.partial`;
  await rm(draft, { recursive: true, force: true });
  await runner.ownFolder(draft);
  const [program = '', ...prefix] = runner.argv('initdb');
  const locale = process.platform === 'linux' ? 'C.UTF-8' : 'en_US.UTF-8';
  const options = ['-D', draft, '-U', USER, '-A', 'trust', '-E', 'UTF8', `--locale=${locale}`];
  try {
    await promisify(execFile)(program, [...prefix, ...options, SMALL_SEGMENTS], {
      ...processOptions(runner),
      timeout: START_DEADLINE_MS,
    });
  } catch (error) {
    const lastLine = messageOf(error).trim().split('\n').at(-1);
    throw new OperatorError(`Cannot create the database in ${folder}: ${lastLine}`);
  }
  await rename(draft, folder);
}
