import pLimit from 'p-limit';
import type { Dispatcher } from 'undici';
import { OperatorError } from '../../core/model/errors.js';
import type { ServerSpec } from '../../core/model/server.js';
import type { PreparedServer } from '../../core/sandbox/contract.js';
import type { SecretStore } from '../../core/secrets/secret-store.js';
import type { ConnectionEvents } from '../../core/upstream/connection.js';
import type { Address, DialOptions, Profile } from '../../core/upstream/dial.js';
import { AccessError, UpstreamError } from '../../core/upstream/errors.js';
import type { Opened } from '../../core/upstream/instance.js';
import type { Listing } from '../../core/upstream/listing.js';
import { openAndList } from '../../core/upstream/open.js';
import type { ServerLog } from '../../core/upstream/server-log.js';
import type { Bearer } from '../../core/upstream/transports/http-endpoint.js';
import { filledArgs, filledUrl } from './inline-secrets.js';

/** A remote session costs this machine next to nothing, so several may open at once. */
const REMOTE_OPENS_AT_ONCE = 16;
/** How many start timeouts a start may spend behind others. */
const QUEUE_PATIENCE = 2;

export interface LauncherOptions {
  readonly spec: ServerSpec;
  readonly log: ServerLog;
  readonly secrets: SecretStore;
  readonly dispatcher: () => Promise<Dispatcher>;
  readonly egress: () => readonly string[];
}

/** Opens connections to one server, starting one process at a time. */
export class Launcher {
  private readonly inTurn;

  constructor(
    private readonly options: LauncherOptions,
    /** Absent for a remote server. */
    readonly prepared: PreparedServer | undefined,
  ) {
    this.inTurn = pLimit(prepared ? 1 : REMOTE_OPENS_AT_ONCE);
  }

  open(
    profile: Profile,
    events: ConnectionEvents,
    signal: AbortSignal,
    bearer: Bearer | undefined,
  ): Promise<Opened> {
    const queuedAt = performance.now();
    return this.inTurn(() => {
      if (performance.now() - queuedAt > QUEUE_PATIENCE * this.startMs) {
        throw new UpstreamError('unavailable', 'has too many starts waiting');
      }
      return this.openNow({ profile, events, signal }, bearer, this.startMs);
    });
  }

  /** Lists through a connection of its own, which is closed before the next start. */
  probe(
    profile: Profile,
    signal: AbortSignal,
    bearer: Bearer | undefined,
    timeoutMs = Infinity,
  ): Promise<Listing> {
    const events: ConnectionEvents = {
      attribute: () => undefined,
      listChanged: () => undefined,
      resourceUpdated: () => undefined,
      log: (text) => void this.options.log.append(text),
    };
    return this.inTurn(async () => {
      const { connection, listing } = await this.openNow(
        { profile, events, signal },
        bearer,
        Math.min(timeoutMs, this.startMs),
      );
      await connection.close();
      return listing;
    });
  }

  private get startMs(): number {
    return this.options.spec.timeouts.startSeconds * 1000;
  }

  private async openNow(
    dialling: Omit<DialOptions, 'log'>,
    bearer: Bearer | undefined,
    timeoutMs: number,
  ): Promise<Opened> {
    const address = await this.address(bearer);
    const open = (): Promise<Opened> =>
      openAndList(address, { ...dialling, log: this.options.log }, timeoutMs);
    // Greeting and listing change nothing, so unlike a call they may be tried again with a new token.
    return open().catch((error: unknown) =>
      error instanceof AccessError && error.fault === 'token-refused' ? open() : Promise.reject(error),
    );
  }

  /** References are filled in at each start, so a changed secret needs nothing more. */
  private async address(bearer: Bearer | undefined): Promise<Address> {
    const { spec, secrets, dispatcher, egress } = this.options;
    const { prepared } = this;
    const headers = headerValues(secrets.fill(spec.headers));
    if (!prepared)
      return {
        kind: 'remote',
        url: filledUrl(spec, secrets),
        headers,
        dispatcher: await dispatcher(),
        bearer,
      };
    const env = secrets.fill(spec.env);
    const args = filledArgs(spec, secrets);
    const http = spec.http && {
      url: new URL(`http://127.0.0.1:${spec.http.port}${spec.http.path}`),
      headers,
    };
    return { kind: 'local', http, launch: (signal) => prepared.launch({ env, args, egress, signal }) };
  }
}

function headerValues(headers: Readonly<Record<string, string>>): Record<string, string> {
  return Object.fromEntries(
    Object.entries(headers).map(([name, value]) => {
      if (/[^\t -~\u0080-\u00FF]/.test(value)) {
        throw new OperatorError(
          `The value of the header ${name} holds a character that a header cannot carry.`,
        );
      }
      return [name.toLowerCase(), value];
    }),
  );
}
