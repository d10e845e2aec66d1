import { isDeepStrictEqual } from 'node:util';
import pLimit from 'p-limit';
import type { SinkSettings } from '../../../core/model/audit.js';
import { repeat } from '../repeat.js';
import type { SinkParts } from './sink.js';

interface Running {
  readonly settings: SinkSettings;
  readonly stopping: AbortController;
  readonly loop: Promise<void>;
}

/** Keeps one loop of delivery running for each sink, as sinks are added, changed and removed. */
export class RunningSinks {
  private readonly running = new Map<string, Running>();
  private readonly oneAtATime = pLimit(1);
  private isOn = false;

  constructor(
    public settings: Readonly<Record<string, SinkSettings>>,
    private readonly parts: SinkParts,
  ) {}

  start(): Promise<void> {
    this.isOn = true;
    return this.align();
  }

  stop(): Promise<void> {
    this.isOn = false;
    return this.align();
  }

  /** A sink whose settings have changed goes on from where it was. */
  use(settings: Readonly<Record<string, SinkSettings>>): Promise<void> {
    this.settings = settings;
    return this.align();
  }

  /** So that a later sink of that name gets the log from its start. */
  async forget(name: string): Promise<void> {
    await this.parts.pool.query('DELETE FROM audit_cursors WHERE name = $1', [`sink:${name}`]);
  }

  private align(): Promise<void> {
    return this.oneAtATime(async () => {
      const wanted = new Map(this.isOn ? Object.entries(this.settings) : []);
      const outdated = [...this.running].filter(
        ([name, { settings }]) => !isDeepStrictEqual(settings, wanted.get(name)),
      );
      for (const [name, { stopping }] of outdated) {
        stopping.abort();
        this.running.delete(name);
      }
      await Promise.all(outdated.map(([, { loop }]) => loop));

      for (const [name, settings] of wanted) {
        if (this.running.has(name)) continue;
        const { Sink } = await import('./sink.js');
        const [sink, stopping] = [new Sink(name, settings, this.parts), new AbortController()];
        const loop = repeat(stopping.signal, () => sink.step(stopping.signal));
        this.running.set(name, { settings, stopping, loop });
      }
    });
  }
}
