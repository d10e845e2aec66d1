import type { Signal } from '../../core/async/cancellation.js';
import type { Outcome } from '../../core/model/api.js';
import { OperatorError } from '../../core/model/errors.js';
import type { RefusalReason } from '../../core/model/refusals.js';
import { UpstreamError } from '../../core/upstream/errors.js';
import { UnrecordedError } from './trail.js';

const MAY_HAVE_RUN =
  'The request may have run and was not sent again; check its effect before you repeat it.';

/** A call that was sent may not go on to its next round. */
export class InterruptedError extends Error {}

/** What the caller is told of a fault, and what is recorded: `reason` if nothing was sent, else `outcome`. */
export interface Fault {
  readonly reason: RefusalReason;
  readonly outcome: Outcome;
  readonly cause: string;
  /** For a request that was sent. */
  readonly advice: string;
}

/** Only our own words reach a caller. An operator's problem or a server's own text is for admins. */
export function explainFault(error: unknown, server: string, signal: Signal): Fault {
  const fault = (reason: RefusalReason, outcome: Outcome, cause: string, advice = MAY_HAVE_RUN): Fault => ({
    reason,
    outcome,
    cause,
    advice,
  });

  if (signal.aborted) return fault('cancelled', 'cancelled', 'The request was cancelled.');
  if (error instanceof InterruptedError) {
    return fault(
      'policy',
      'error',
      'Gatehouse stopped this request between two rounds, because the policy or its definition changed.',
    );
  }
  if (error instanceof UpstreamError) {
    const outcome = ['closed', 'engine-lost', 'timeout'].includes(error.fault) ? 'unknown' : 'error';
    const advice =
      error.fault === 'session-lost' ? 'The request did not run, and may be made again.' : undefined;
    const reason = error.fault === 'not-connected' ? error.fault : 'unavailable';
    return fault(reason, outcome, `The server "${server}" ${error.message}.`, advice);
  }
  if (error instanceof OperatorError) {
    return fault(
      'unavailable',
      'error',
      `The server "${server}" could not be started; an admin can see why with "gatehouse server list".`,
    );
  }
  const trouble =
    error instanceof UnrecordedError ? 'cannot write its audit record' : 'met an internal fault';
  return fault('fault', 'unknown', `Gatehouse ${trouble}.`);
}
