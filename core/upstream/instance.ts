import { setTimeout as sleep } from 'node:timers/promises';
import { backoffMs } from '../async/backoff.js';
import type { Signal } from '../async/cancellation.js';
import { untilAborted } from '../async/deadline.js';
import type { Reply } from '../protocol/jsonrpc.js';
import {
  type CallContext,
  type ChangeKind,
  type Connection,
  type ConnectionEvents,
  DEFINITION_KINDS,
} from './connection.js';
import { UpstreamError } from './errors.js';
import type { Listing } from './listing.js';
import { LiveListing, type OnRelisted } from './live-listing.js';
import { Subscriptions, type Watcher } from './subscriptions.js';
import { Visitors } from './visitors.js';

/** A call waits out a short backoff, and is told of a longer one at once. */
const MAX_BACKOFF_WAIT_MS = 2000;
/** An end after this long is no crash loop. */
const STABLE_AFTER_MS = 30_000;

export interface Opened {
  readonly connection: Connection;
  readonly listing: Listing;
}

export interface InstanceOptions {
  /** Undefined for an instance that all users share. */
  readonly ownerId: string | undefined;
  readonly idleMs: number;
  open(events: ConnectionEvents, signal: AbortSignal): Promise<Opened>;
  /** Awaited before any call goes on, so that definitions are compared first. */
  readonly onRelisted: OnRelisted;
  log(text: string): void;
}

interface Running {
  readonly connection: Connection;
  readonly live: LiveListing;
}

/** One process or remote session: started on first use, started again after it ends, stopped when idle. */
export class Instance {
  lastUsedAt = performance.now();
  private running: Running | undefined;
  private starting: Promise<Running> | undefined;
  private readonly visitors: Visitors;
  private readonly subscriptions = new Subscriptions();
  private readonly lifetime = new AbortController();
  private readonly idleTimer: NodeJS.Timeout;
  private failures = 0;
  private lastFailure = { at: 0, message: '' };

  constructor(
    readonly options: InstanceOptions,
    private readonly onStopped: () => void,
  ) {
    this.visitors = new Visitors(options.ownerId === undefined);
    this.idleTimer = setTimeout(
      () => (this.isBusy ? this.idleTimer.refresh() : void this.stop()),
      options.idleMs,
    );
  }

  get isBusy(): boolean {
    return this.visitors.count > 0 || !this.subscriptions.isEmpty;
  }

  get live(): LiveListing | undefined {
    return this.running?.live;
  }

  /** Runs `work` on an open connection whose listing has no unread change notice. */
  async use<T>(context: CallContext, work: (opened: Opened) => Promise<T>): Promise<T> {
    const visit = this.visitors.enter(context);
    try {
      return await this.useAside(context.signal, work);
    } finally {
      this.visitors.leave(visit);
    }
  }

  /** The same, for work that is no caller's. */
  async useAside<T>(signal: Signal, work: (opened: Opened) => Promise<T>): Promise<T> {
    try {
      const { connection, live } = await this.ensureRunning(signal);
      const pending = live.pending(DEFINITION_KINDS);
      if (pending) await untilAborted(pending, signal);
      const result = await work({ connection, listing: live.current });
      this.failures = 0;
      return result;
    } finally {
      this.lastUsedAt = performance.now();
      if (!this.lifetime.signal.aborted) this.idleTimer.refresh();
    }
  }

  watch(connection: Connection, uri: string, watcher: Watcher): Promise<Reply> {
    return this.subscriptions.add(connection, uri, watcher);
  }

  unwatch(uri: string, watcher: Watcher): void {
    this.subscriptions.remove(this.running?.connection, uri, watcher);
  }

  rootsChanged(context: CallContext): void {
    this.visitors.remember(context);
    this.running?.connection.rootsChanged();
  }

  /** Ends the connection but keeps the subscriptions, which the next one takes over. */
  async restart(): Promise<void> {
    await this.starting?.catch(() => undefined);
    this.failures = 0;
    await this.running?.connection.close(new UpstreamError('closed', 'was restarted'));
  }

  async stop(): Promise<void> {
    if (this.lifetime.signal.aborted) return;
    this.lifetime.abort(new UpstreamError('closed', 'was stopped'));
    clearTimeout(this.idleTimer);
    this.onStopped();
    await this.starting?.catch(() => undefined);
    await this.running?.connection.close();
  }

  private async ensureRunning(signal: Signal): Promise<Running> {
    const { running } = this;
    if (running && (await running.connection.isAlive())) return running;
    if (running && this.running === running) {
      this.running = undefined;
      void running.connection.close(new UpstreamError('closed', 'ended its session'));
    }
    if (this.running) return this.running;
    const wait = this.backoffLeft();
    if (wait > MAX_BACKOFF_WAIT_MS) {
      const retry = `It will not be started again for ${Math.ceil(wait / 1000)} s`;
      throw new UpstreamError('unavailable', `${this.lastFailure.message}. ${retry}`);
    }
    return untilAborted(this.startOnce(), signal);
  }

  private backoffLeft(): number {
    return Math.max(this.lastFailure.at + backoffMs(this.failures) - performance.now(), 0);
  }

  private startOnce(): Promise<Running> {
    return (this.starting ??= this.start().finally(() => (this.starting = undefined)));
  }

  private async start(): Promise<Running> {
    const { signal } = this.lifetime;
    const earlyNotices = new Set<ChangeKind>();
    let live: LiveListing | undefined;
    try {
      await untilAborted(sleep(this.backoffLeft()), signal);
      this.visitors.startAfresh();
      const { connection, listing } = await this.options.open(
        {
          attribute: (needs) => this.visitors.attribute(needs),
          listChanged: (kind) => (live ? live.noticeChange(kind) : void earlyNotices.add(kind)),
          resourceUpdated: (params) => this.subscriptions.deliver(params),
          log: (text) => this.options.log(text),
        },
        signal,
      );
      live = new LiveListing(connection, listing, this.options.onRelisted);
      for (const kind of earlyNotices) live.reread(kind);
      const running = (this.running = { connection, live });
      void this.awaitEnd(running);
      await this.subscriptions.renew(connection);
      return running;
    } catch (error) {
      this.recordFailure(error);
      throw error;
    }
  }

  private async awaitEnd(running: Running): Promise<void> {
    const startedAt = performance.now();
    const reason = await running.connection.closed;
    if (this.running !== running) return;
    this.running = undefined;
    if (performance.now() - startedAt > STABLE_AFTER_MS) this.failures = 0;
    this.recordFailure(reason);
    // Someone waits for updates, and will make no call that would start it again.
    while (!this.running && !this.subscriptions.isEmpty && !this.lifetime.signal.aborted) {
      await this.startOnce().catch(() => undefined);
    }
  }

  private recordFailure(reason: unknown): void {
    this.failures++;
    this.lastFailure = {
      at: performance.now(),
      message: reason instanceof UpstreamError ? reason.message : 'could not be started',
    };
  }
}
