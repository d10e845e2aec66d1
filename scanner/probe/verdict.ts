import type { Listed, StartOutcome } from '../../core/model/scan.js';
import { MODERN_REVISION } from '../../core/protocol/revisions.js';
import { printable, shorten } from '../../core/text/printable.js';
import type { UpstreamError } from '../../core/upstream/errors.js';

export interface Verdict {
  readonly outcome: StartOutcome;
  readonly reason: string;
  readonly listed?: Listed;
}

const MAX_QUOTED_LENGTH = 300;

// A server says what it lacks only in prose, so these read its words. A parser's "unexpected token" is no credential.
const CREDENTIAL =
  /api[ _-]?key|access[ _-]?key|(?<!unexpected |[a-z])tokens?\b|secrets?\b|password|credential|connection string|database UR[LI]|environment variable|\benv vars?\b/i;
const SETTING = /\b[A-Z][A-Z\d]*_[A-Z\d_]*(?:KEY|URL|URI|DSN|PAT|USER|USERNAME|ID)\b/;
const LACKING =
  /missing|required|requires|not (?:been )?(?:set|found|provided|configured|defined)|must|please|provide|\bneeds?\b|\bno |unset|invalid|empty|KeyError/i;
/** A server that only warns has gone on without it, so something else has stopped it. */
const WARNING = /\bwarn(?:ing)?\b|optional/i;
const DEMAND =
  /unauthori[sz]ed|unauthenticated|not (?:authenticated|logged in)|(?:authentication|authorization|login|payment) (?:is )?(?:required|failed)|please (?:log ?in|sign in|authenticate|authori[sz]e)/i;
const NO_NETWORK =
  /\b(?:ENOTFOUND|EAI_AGAIN|ENETUNREACH)\b|Temporary failure in name resolution|Network is unreachable/;
const OTHER_SYSTEM =
  /\bEBADPLATFORM\b|unsupported (?:platform|operating system)|matching platform tag|(?:requires|only (?:runs|works|supported|available) on|only supports) (?:macOS|Windows)/i;
const COMPLAINT = /error|fatal|exception|cannot|failed/i;
const STACK_FRAME = /^\s+at |^\s*File "/;

export function unsupported(reason: string): Verdict {
  return { outcome: 'unsupported', reason };
}

function excerpt(line: string): string {
  return `"${printable(shorten(line.trim(), MAX_QUOTED_LENGTH))}"`;
}

function asksForCredentials(line: string): boolean {
  if (WARNING.test(line)) return false;
  return DEMAND.test(line) || ((CREDENTIAL.test(line) || SETTING.test(line)) && LACKING.test(line));
}

export function needsAnotherSystem(lines: readonly string[]): Verdict | undefined {
  const line = lines.find((text) => OTHER_SYSTEM.test(text));
  return line === undefined ? undefined : unsupported(`It needs another system: ${excerpt(line)}`);
}

/** A revision that is later than ours is our gap. One that never existed is the server's. */
function isAheadOfUs({ fault }: UpstreamError, message: string): boolean {
  const revisions = fault === 'wrong-era' ? (message.match(/\b2\d{3}-\d\d-\d\d\b/g) ?? []) : [];
  return revisions.some((revision) => revision > MODERN_REVISION) || message.startsWith('speaks no protocol');
}

/** What a failure to list means. `output` is what the server wrote, oldest line first. */
export function judgeFailure(error: UpstreamError, output: readonly string[]): Verdict {
  const said = output.filter((line) => !STACK_FRAME.test(line) && !line.startsWith('[gateway]'));
  // An answer's own words stand in `detail`. For a process that ended, that only repeats its output.
  const answer = error.fault === 'wrong-era' || error.fault === 'protocol' ? error.detail : undefined;
  const message = answer === undefined ? error.message : `${error.message}: ${excerpt(answer)}`;
  const what = `The server ${printable(message)}.`;
  if (isAheadOfUs(error, message)) return unsupported(what);
  if (asksForCredentials(message)) return { outcome: 'needs-credentials', reason: what };

  const demand = said.findLast(asksForCredentials);
  if (demand)
    return {
      outcome: 'needs-credentials',
      reason: `It asks for what the test withholds: ${excerpt(demand)}`,
    };
  const offline = said.findLast((line) => NO_NETWORK.test(line));
  if (offline)
    return unsupported(`It needs the network to start, and the test gives it none: ${excerpt(offline)}`);
  const last = said.findLast((line) => COMPLAINT.test(line)) ?? said.at(-1);
  return (
    needsAnotherSystem(said) ?? {
      outcome: 'failed',
      reason: last ? `${what} It said: ${excerpt(last)}` : what,
    }
  );
}
