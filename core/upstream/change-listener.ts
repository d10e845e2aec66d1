import pLimit from 'p-limit';
import { backoffMs } from '../async/backoff.js';
import { withDeadline } from '../async/deadline.js';
import { asArray, asObject, type JsonObject } from '../json/value.js';
import { ErrorCode, failure, type Reply } from '../protocol/jsonrpc.js';
import { CHANGE_KINDS, type ChangeKind, type ConnectionEvents } from './connection.js';

const ACKNOWLEDGE_DEADLINE_MS = 5000;
const STABLE_AFTER_MS = 30_000;

/** Keeps one `subscriptions/listen` request open to a modern server, for its lists and the watched resources. */
export class ChangeListener {
  private kinds: readonly ChangeKind[] = [];
  private readonly uris = new Set<string>();
  private stream: AbortController | undefined;
  private onAcknowledged: ((honoured: JsonObject) => void) | undefined;
  private readonly oneAtATime = pLimit(1);
  private retry: NodeJS.Timeout | undefined;
  private failures = 0;
  private stopped = false;

  constructor(
    private readonly listen: (filter: JsonObject, signal: AbortSignal) => Promise<Reply>,
    private readonly events: ConnectionEvents,
  ) {}

  async start(capabilities: JsonObject): Promise<void> {
    this.kinds = CHANGE_KINDS.filter((kind) => asObject(capabilities[kind])?.listChanged === true);
    await this.reopen(ACKNOWLEDGE_DEADLINE_MS);
  }

  async add(uri: string, timeoutMs: number): Promise<Reply> {
    this.uris.add(uri);
    const honoured = await this.reopen(timeoutMs);
    if (asArray(honoured?.resourceSubscriptions).includes(uri)) return { result: {} };
    this.uris.delete(uri);
    return failure(ErrorCode.invalidParams, 'The server did not accept a subscription to this resource.');
  }

  remove(uri: string): void {
    if (this.uris.delete(uri)) void this.reopen(ACKNOWLEDGE_DEADLINE_MS);
  }

  acknowledged(params: JsonObject): void {
    this.onAcknowledged?.(asObject(params.notifications) ?? {});
  }

  stop(): void {
    this.stopped = true;
    clearTimeout(this.retry);
  }

  /** A filter cannot be edited, so a new stream replaces the old one, which ends only once the new one stands. */
  private reopen(timeoutMs: number): Promise<JsonObject | undefined> {
    return this.oneAtATime(async () => {
      const previous = this.stream;
      this.stream = undefined;
      const wanted = !this.stopped && (this.kinds.length > 0 || this.uris.size > 0);
      const honoured = wanted ? await this.open(timeoutMs) : undefined;
      previous?.abort();
      return honoured;
    });
  }

  private async open(timeoutMs: number): Promise<JsonObject | undefined> {
    const stream = (this.stream = new AbortController());
    const openedAt = performance.now();
    const filter = {
      ...Object.fromEntries(this.kinds.map((kind) => [`${kind}ListChanged`, true])),
      resourceSubscriptions: this.uris.size > 0 ? [...this.uris] : undefined,
    };
    const acknowledgement = new Promise<JsonObject>((resolve) => (this.onAcknowledged = resolve));
    const ended = this.listen(filter, stream.signal)
      .catch(() => undefined)
      .then((reply) => {
        if (performance.now() - openedAt > STABLE_AFTER_MS) this.failures = 0;
        if (this.stream === stream && reply?.error?.code !== ErrorCode.methodNotFound) this.reopenLater();
        return undefined;
      });
    return withDeadline(Promise.race([acknowledgement, ended]), timeoutMs, '').catch(() => undefined);
  }

  private reopenLater(): void {
    clearTimeout(this.retry);
    if (this.stopped) return;
    this.retry = setTimeout(() => void this.catchUp(), backoffMs(++this.failures));
  }

  /** Notices sent while no stream was open are lost, so every list counts as changed. */
  private async catchUp(): Promise<void> {
    if (!(await this.reopen(ACKNOWLEDGE_DEADLINE_MS))) return;
    for (const kind of this.kinds) this.events.listChanged(kind);
  }
}
