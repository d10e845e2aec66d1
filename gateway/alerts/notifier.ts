import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { Logger } from 'pino';
import type { Dispatcher } from 'undici';
import { backoffMs } from '../../core/async/backoff.js';
import type { Delivery, PrismaClient } from '../../core/db/generated/client.js';
import { codeOf, messageOf, OperatorError } from '../../core/model/errors.js';
import type { NotificationTopic, Webhook } from '../../core/model/notifications.js';
import type { Backlog } from '../../core/model/targets.js';
import { secureUrl } from '../../core/model/urls.js';
import type { SecretStore } from '../../core/secrets/secret-store.js';
import { bodyOf, signatureHeaders } from './webhook.js';

const SEND_DEADLINE_MS = 10_000;
const LEASE_MS = SEND_DEADLINE_MS + 2000;
/** With waits that double up to an hour, about a day. */
const MAX_ATTEMPTS = 36;
const MAX_WAIT_MS = 3_600_000;
const MAX_WAITING_PER_WEBHOOK = 10_000;
const DATABASE_RETRY_MS = 5000;

type Message = Pick<Delivery, 'id' | 'target' | 'body'>;

export interface NotifierOptions {
  readonly webhooks: Readonly<Record<string, Webhook>>;
  readonly prisma: PrismaClient;
  readonly secrets: SecretStore;
  readonly dispatcher: () => Promise<Dispatcher>;
  readonly consoleLink: (page: string) => string;
  readonly log: Logger;
}

/** Sends alerts and approvals to webhooks, at least once. What is unsent waits in the database. */
export class Notifier {
  private readonly running = new Map<string, Promise<void>>();
  private readonly timers = new Map<string, NodeJS.Timeout>();
  private readonly lifetime = new AbortController();
  private readonly problems = new Map<string, string>();
  private webhooks: ReadonlyMap<string, Webhook>;
  private hasStarted = false;

  constructor(private readonly options: NotifierOptions) {
    this.webhooks = new Map(Object.entries(options.webhooks));
  }

  start(): void {
    this.hasStarted = true;
    for (const name of this.webhooks.keys()) this.wake(name);
  }

  /** What waits for a webhook whose settings have changed is tried at once. */
  async use(webhooks: Readonly<Record<string, Webhook>>): Promise<void> {
    const changed = Object.keys(webhooks).filter(
      (name) => !isDeepStrictEqual(webhooks[name], this.webhooks.get(name)),
    );
    this.webhooks = new Map(Object.entries(webhooks));
    if (!this.hasStarted) return;
    const where = { target: { in: changed } };
    await this.options.prisma.delivery.updateMany({ where, data: { dueAt: new Date() } });
    for (const name of changed) {
      this.problems.delete(name);
      this.wake(name);
    }
  }

  async forget(target: string): Promise<void> {
    this.problems.delete(target);
    await this.options.prisma.delivery.deleteMany({ where: { target } });
  }

  async backlog(target: string): Promise<Backlog> {
    const waiting = await this.options.prisma.delivery.count({ where: { target } });
    return { waiting, error: this.problems.get(target) ?? null };
  }

  /** Sends a message now, and only once. Returns what went wrong, if anything did. */
  test(target: string): Promise<string | undefined> {
    const text = 'This is a test. Notifications from Gatehouse arrive here.';
    const notice = { type: 'test', text, data: {}, link: this.options.consoleLink('/targets') };
    const body = bodyOf(notice, this.webhooks.get(target)?.format ?? 'generic', new Date());
    return this.attempt({ id: randomUUID(), target, body });
  }

  /** Never rejects, and never waits for a webhook. */
  async send(
    topic: NotificationTopic,
    type: string,
    text: string,
    page: string,
    data: object,
  ): Promise<void> {
    const { prisma, consoleLink, log } = this.options;
    for (const [target, { topics, format }] of this.webhooks) {
      if (!topics.includes(topic)) continue;
      try {
        if ((await prisma.delivery.count({ where: { target } })) >= MAX_WAITING_PER_WEBHOOK)
          throw new Error('too many are waiting');
        const body = bodyOf({ type, text, data, link: consoleLink(page) }, format, new Date());
        await prisma.delivery.create({ data: { target, body, dueAt: new Date() } });
        this.wake(target);
      } catch (error) {
        log.error({ webhook: target }, `A notification was dropped: ${messageOf(error)}`);
      }
    }
  }

  async stop(): Promise<void> {
    this.lifetime.abort();
    await Promise.all(this.running.values());
    for (const timer of this.timers.values()) clearTimeout(timer);
  }

  /** Each webhook has its own loop, so one that hangs delays no other. */
  private wake(target: string): void {
    const run = async (): Promise<void> => {
      const wait = await this.deliverDue(target).catch(() => DATABASE_RETRY_MS);
      clearTimeout(this.timers.get(target));
      if (wait !== undefined)
        this.timers.set(
          target,
          setTimeout(() => this.wake(target), wait),
        );
    };
    this.running.set(target, (this.running.get(target) ?? Promise.resolve()).then(run));
  }

  /** Returns how long until the next one is due. */
  private async deliverDue(target: string): Promise<number | undefined> {
    const { prisma, log } = this.options;
    while (!this.lifetime.signal.aborted && this.webhooks.has(target)) {
      const next = await prisma.delivery.findFirst({ where: { target }, orderBy: { dueAt: 'asc' } });
      if (!next) return undefined;
      if (next.dueAt > new Date()) return next.dueAt.getTime() - Date.now();

      // Putting it off is how one replica takes it from the others.
      const taken = {
        where: { id: next.id, dueAt: next.dueAt },
        data: { dueAt: new Date(Date.now() + LEASE_MS) },
      };
      if ((await prisma.delivery.updateMany(taken)).count === 0) continue;
      const problem = await this.attempt(next);
      const attempts = next.attempts + 1;
      if (problem) log.warn({ webhook: target, attempts }, `A notification was not delivered: ${problem}`);
      const where = { id: next.id };
      const dueAt = new Date(Date.now() + backoffMs(attempts + 2, MAX_WAIT_MS));
      if (problem && attempts < MAX_ATTEMPTS)
        await prisma.delivery.updateMany({ where, data: { attempts, dueAt } });
      else await prisma.delivery.deleteMany({ where });
    }
    return undefined;
  }

  private async attempt(message: Message): Promise<string | undefined> {
    const problem = await this.post(message).catch((error: unknown) =>
      error instanceof OperatorError
        ? error.message
        : `it cannot be reached (${codeOf(error) ?? 'no answer'})`,
    );
    if (problem) this.problems.set(message.target, problem);
    else this.problems.delete(message.target);
    return problem;
  }

  /** Returns what went wrong, if anything did. Redirects are not followed. */
  private async post({ id, target, body }: Message): Promise<string | undefined> {
    const { secrets, dispatcher } = this.options;
    const webhook = this.webhooks.get(target);
    const { url = '', secret } = secrets.fill({ url: webhook?.url ?? '', secret: webhook?.secret ?? '' });
    if (!secureUrl.safeParse(url).success) return 'its URL is not an https URL';
    const { origin, pathname, search } = new URL(url);
    const response = await (
      await dispatcher()
    ).request({
      origin,
      path: pathname + search,
      method: 'POST',
      headers: {
        'content-type': 'application/json',
        ...(secret && signatureHeaders(secret, id, body, new Date())),
      },
      body,
      signal: AbortSignal.any([this.lifetime.signal, AbortSignal.timeout(SEND_DEADLINE_MS)]),
      headersTimeout: SEND_DEADLINE_MS,
      bodyTimeout: SEND_DEADLINE_MS,
    });
    await response.body.dump();
    return response.statusCode < 300 ? undefined : `it answered HTTP ${response.statusCode}`;
  }
}
