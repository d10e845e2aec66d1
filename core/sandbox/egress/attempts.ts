import { type EgressAttempt, MANY_HOSTS } from '../../model/egress.js';

export type Attempt = Omit<EgressAttempt, 'count'>;

const WINDOW_MS = 5_000;
const LISTED_PER_WINDOW = 32;

interface Window {
  readonly repeats: Map<string, EgressAttempt>;
  readonly timer: NodeJS.Timeout;
}

/** Reports the first attempt at each destination at once, and the rest as counts a few seconds later. */
export class AttemptCounter {
  readonly #report: (attempt: EgressAttempt) => void;
  readonly #windows = new Map<string, Window>();

  constructor(report: (attempt: EgressAttempt) => void) {
    this.#report = report;
  }

  add(attempt: Attempt): void {
    const { repeats } = this.#windowOf(attempt.serverId);
    const listable = repeats.has(keyOf(attempt)) || repeats.size < LISTED_PER_WINDOW;
    const entry = listable ? attempt : { ...attempt, host: MANY_HOSTS, port: 0, address: undefined };
    const earlier = repeats.get(keyOf(entry));
    if (listable && !earlier) {
      this.#report({ ...entry, count: 1 });
      repeats.set(keyOf(entry), { ...entry, count: 0 });
    } else repeats.set(keyOf(entry), { ...entry, count: (earlier?.count ?? 0) + 1 });
  }

  flush(): void {
    for (const serverId of this.#windows.keys()) this.#end(serverId);
  }

  #windowOf(serverId: string): Window {
    const window = this.#windows.get(serverId) ?? {
      repeats: new Map(),
      timer: setTimeout(() => this.#end(serverId), WINDOW_MS).unref(),
    };
    this.#windows.set(serverId, window);
    return window;
  }

  #end(serverId: string): void {
    const window = this.#windows.get(serverId);
    this.#windows.delete(serverId);
    clearTimeout(window?.timer);
    for (const entry of window?.repeats.values() ?? []) if (entry.count > 0) this.#report(entry);
  }
}

function keyOf({ host, port, reason }: Attempt): string {
  return `${host} ${port} ${reason}`;
}
