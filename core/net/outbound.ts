import type { Dispatcher } from 'undici';
import type { Reach } from './guarded-dispatcher.js';

/** The guarded dispatchers, each made on first use, since undici is costly to load. */
export class Outbound {
  private readonly made: Partial<Record<Reach, Promise<Dispatcher>>> = {};

  constructor(private readonly env: NodeJS.ProcessEnv) {}

  dispatcher(reach: Reach): Promise<Dispatcher> {
    return (this.made[reach] ??= import('./guarded-dispatcher.js').then(({ guardedDispatcher }) =>
      guardedDispatcher(reach, this.env),
    ));
  }
}
