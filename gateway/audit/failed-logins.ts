import { shorten } from '../../core/text/printable.js';
import type { FailedLogin } from './events.js';

const WINDOW_MS = 60_000;
const LISTED_PER_SOURCE = 5;
const SOURCES_PER_WINDOW = 20;
/** Stands for the address in the count of a flood that came from too many to list. */
const MANY_ADDRESSES = '*';

export interface CountedLogin extends FailedLogin {
  readonly count: number;
}

/** Anybody can fail a login, so what that writes is capped: a few at once, and the rest as counts each minute. */
export class FailedLogins {
  private readonly sources = new Map<string, FailedLogin & { listed: number; unlisted: number }>();
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly report: (login: CountedLogin) => void) {}

  add({ address: given, route }: FailedLogin): void {
    this.timer ??= setTimeout(() => this.flush(), WINDOW_MS).unref();
    const name = shorten(given, 100);
    const isListed = this.sources.has(`${route} ${name}`) || this.sources.size < SOURCES_PER_WINDOW;
    const address = isListed ? name : MANY_ADDRESSES;
    const source = this.sources.get(`${route} ${address}`) ?? { address, route, listed: 0, unlisted: 0 };
    this.sources.set(`${route} ${address}`, source);
    if (isListed && source.listed++ < LISTED_PER_SOURCE) this.report({ address, route, count: 1 });
    else source.unlisted++;
  }

  flush(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    for (const { address, route, unlisted } of this.sources.values()) {
      if (unlisted > 0) this.report({ address, route, count: unlisted });
    }
    this.sources.clear();
  }
}
