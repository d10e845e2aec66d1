import type { Command } from 'commander';
import { type DataFolder, locateDataFolder, readFileIfPresent } from '../core/config/data-folder.js';
import { isLockHeld } from '../core/config/folder-lock.js';
import type { ApiError } from '../core/model/api.js';
import { codeOf, InputError, OperatorError } from '../core/model/errors.js';

/** For a whole exchange, which may be the export of a large log. The client itself gives up on five silent minutes. */
const DEADLINE_MS = 12 * 3_600_000;
const READY_MS = 5000;
const TOKEN_ADVICE = ' The token came from GATEHOUSE_TOKEN.';

/** What a running gateway leaves in its data folder for commands on the same machine. */
export interface LocalAccess {
  readonly url: string;
  readonly token: string;
  /** That of its certificate, where it speaks TLS. */
  readonly fingerprint?: string;
}

export interface AdminOptions {
  readonly data?: string;
  readonly json?: boolean;
}

/** Declares a command that talks to a running gateway. */
export function adminCommand(parent: Command, usage: string, description: string): Command {
  return parent
    .command(usage)
    .description(description)
    .option('--data <dir>', "the local gateway's data folder (or set GATEHOUSE_URL and GATEHOUSE_TOKEN)")
    .option('--json', 'print one JSON value');
}

/** Runs a command's action with a connection to the gateway. */
export function withApi<Options extends object = object>(
  command: Command,
  run: (api: AdminApi, args: string[], options: Options & AdminOptions) => Promise<void>,
): void {
  command.action(async () => {
    const options = command.opts() as Options & AdminOptions;
    await run(await AdminApi.connect(options), command.args, options);
  });
}

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** Joins a path, with every inserted value kept as one segment. */
export function path(parts: TemplateStringsArray, ...values: string[]): string {
  const dots = values.find((value) => /^\.{0,2}$/.test(value));
  if (dots !== undefined) throw new InputError(`"${dots}" is not a valid name.`);
  return String.raw(parts, ...values.map((value) => encodeURIComponent(value.toWellFormed())));
}

async function readLocalAccess(folder: DataFolder): Promise<string | undefined> {
  try {
    // After a crash the file remains, and its port may be someone else's by now.
    return (await isLockHeld(folder)) ? await readFileIfPresent(folder.localAccess) : undefined;
  } catch (error) {
    if (!(error instanceof OperatorError)) throw error;
    throw new OperatorError(
      `${error.message} Run this as the gateway's own user, or set GATEHOUSE_URL and GATEHOUSE_TOKEN.`,
    );
  }
}

export class AdminApi {
  private constructor(
    private readonly access: LocalAccess,
    private readonly adviceOnRefusal = '',
  ) {}

  static async connect({ data }: AdminOptions): Promise<AdminApi> {
    const { GATEHOUSE_URL: url, GATEHOUSE_TOKEN: token } = process.env;
    if (url && data === undefined) {
      if (!/^https?:\/\//.test(url) || !URL.canParse(url))
        throw new InputError('GATEHOUSE_URL must be an http or https URL.');
      if (!token) throw new InputError('GATEHOUSE_URL is set, so GATEHOUSE_TOKEN must hold an api token.');
      return new AdminApi({ url: new URL(url).origin, token: token.trim() }, TOKEN_ADVICE);
    }
    const folder = locateDataFolder(data, process.env);
    const text = await readLocalAccess(folder);
    if (text === undefined) {
      throw new OperatorError(
        `No gateway is running on the data folder ${folder.root}; start one with "gatehouse serve", or name another with --data or GATEHOUSE_URL.`,
      );
    }
    const local = JSON.parse(text) as LocalAccess;
    if (!token || url) return new AdminApi(local);
    return new AdminApi(
      { ...local, token: token.trim() },
      `${TOKEN_ADVICE} Unset it to act as the local admin.`,
    );
  }

  get<T>(route: string, query: Readonly<Record<string, string | number | undefined>> = {}): Promise<T> {
    const given = Object.entries(query).flatMap(([key, value]): [string, string][] =>
      value === undefined ? [] : [[key, String(value)]],
    );
    return this.send('GET', `${route}?${new URLSearchParams(given).toString()}`);
  }

  async send<T>(method: string, route: string, body?: unknown): Promise<T> {
    const response = await this.fetch(method, route, body);
    return (
      response.status === 204
        ? undefined
        : await response.json().catch(() => Promise.reject(this.notGatehouse(response)))
    ) as T;
  }

  /** The successful response itself, for a body that is streamed. */
  async fetch(method: string, route: string, body?: unknown): Promise<Response> {
    const response = await this.request(method, `/api/v1${route}`, body, DEADLINE_MS);
    if (response.ok) return response;
    const failure = (await response.json().catch(() => undefined)) as Partial<ApiError> | undefined;
    if (typeof failure?.error?.message !== 'string') throw this.notGatehouse(response);
    if (response.status === 401) throw new OperatorError(failure.error.message + this.adviceOnRefusal);
    throw new (response.status === 400 ? InputError : OperatorError)(failure.error.message);
  }

  async checkReady(): Promise<void> {
    const { ok, status } = await this.request('GET', '/readyz', undefined, READY_MS);
    if (!ok) throw new OperatorError(`${this.access.url} is not ready (HTTP ${status}).`);
  }

  private async request(method: string, route: string, body: unknown, deadlineMs: number): Promise<Response> {
    const { url, token, fingerprint } = this.access;
    const dispatcher =
      fingerprint &&
      (await import('../core/net/pinned-dispatcher.js')).pinnedDispatcher(async () => fingerprint);
    return fetch(url + route, {
      method,
      headers: {
        authorization: `Bearer ${token}`,
        ...(body === undefined ? {} : { 'content-type': 'application/json' }),
      },
      body: body === undefined ? undefined : JSON.stringify(body),
      ...(dispatcher && { dispatcher: dispatcher as unknown as RequestInit['dispatcher'] }),
      redirect: 'error',
      signal: AbortSignal.timeout(deadlineMs),
    }).catch((error: Error) => {
      throw new OperatorError(`Cannot reach the gateway at ${url} (${codeOf(error.cause) ?? error.name}).`);
    });
  }

  private notGatehouse({ status }: Response): OperatorError {
    return new OperatorError(`${this.access.url} answered HTTP ${status}, but not as a Gatehouse does.`);
  }
}
