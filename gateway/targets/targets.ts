import type { Config } from '../../core/config/schema.js';
import { OperatorError } from '../../core/model/errors.js';
import type { TargetStatus } from '../../core/model/targets.js';
import type { Notifier } from '../alerts/notifier.js';
import { type StoreParts, TargetStore } from './target-store.js';

/** Where notifications and the audit trail are sent, and how each of those places is doing. */
export class Targets {
  readonly notifications: TargetStore<'notification'>;
  readonly exports: TargetStore<'export'>;

  constructor(
    config: Config,
    private readonly notifier: Notifier,
    private readonly parts: StoreParts,
  ) {
    this.notifications = new TargetStore('notification', config.notifications, notifier, parts);
    this.exports = new TargetStore('export', config.audit.sinks, parts.audit.background.sinks, parts);
  }

  /** Before the audit trail starts: retention must know every sink that it waits for. */
  async load(): Promise<void> {
    await Promise.all([this.notifications.load(), this.exports.load()]);
  }

  async reseal(): Promise<void> {
    await Promise.all([this.notifications.reseal(), this.exports.reseal()]);
  }

  usingSecret(secret: string): string[] {
    return [...this.notifications.usingSecret(secret), ...this.exports.usingSecret(secret)];
  }

  notificationStatus(): Promise<TargetStatus<'notification'>[]> {
    return Promise.all(
      this.notifications
        .list()
        .map(async (target) => ({ ...target, ...(await this.notifier.backlog(target.name)) })),
    );
  }

  async exportStatus(): Promise<TargetStatus<'export'>[]> {
    const { sinks } = await this.parts.audit.background.status();
    return this.exports.list().map((target) => {
      const sink = sinks.find(({ name }) => name === target.name);
      return { ...target, waiting: sink?.behind ?? 0, error: sink?.error ?? null };
    });
  }

  async sendTest(name: string): Promise<void> {
    const problem = await this.notifier.test(this.notifications.find(name).name);
    if (problem)
      throw new OperatorError(`The test message was not delivered: ${problem.replace(/\.$/, '')}.`);
  }
}
