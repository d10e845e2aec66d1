import { asString } from '../../core/json/value.js';
import { isAtLeast } from '../../core/protocol/revisions.js';
import type { CallContext } from '../../core/upstream/connection.js';
import type { Exchange } from './exchange.js';
import type { QuestionRelay } from './questions.js';

/** The caller as a server may reach it: questions policed, and logs only at the level it asked for. */
export function contextFor(exchange: Exchange, questions: QuestionRelay, target: string): CallContext {
  const { caller, signal, progress } = exchange;
  return {
    userId: caller.user.id,
    target,
    facets: caller.facets,
    logLevel: caller.logLevel,
    wantsLogs: caller.era === 'legacy' || caller.logLevel !== undefined,
    signal,
    progress,
    ask: (asked, withdrawal) => questions.ask(asked, withdrawal),
    notify(method, params) {
      const { era, logLevel } = exchange.caller;
      const isLog = method === 'notifications/message';
      const wanted =
        isLog && logLevel !== undefined
          ? isAtLeast(asString(params.level) ?? '', logLevel)
          : era === 'legacy';
      if (wanted) exchange.notify(method, params);
    },
  };
}
