import { untilAborted } from '../../core/async/deadline.js';
import { asObject, asString, isArray } from '../../core/json/value.js';
import { toPlain } from '../../core/json/write.js';
import type { Listed } from '../../core/model/scan.js';
import type { Era } from '../../core/protocol/revisions.js';
import { quoted } from '../../core/text/printable.js';
import type { Connection, ConnectionEvents } from '../../core/upstream/connection.js';
import { type Address, dial } from '../../core/upstream/dial.js';
import { UpstreamError } from '../../core/upstream/errors.js';
import { type Listing, readListing } from '../../core/upstream/listing.js';
import { ServerLog } from '../../core/upstream/server-log.js';
import { judgeFailure, type Verdict } from './verdict.js';

/** A server's questions belong to no caller, so each is refused. */
const NO_CALLER: Omit<ConnectionEvents, 'log'> = {
  attribute: () => undefined,
  listChanged: () => undefined,
  resourceUpdated: () => undefined,
};

/** Greets a server and reads its lists, in either era, within `seconds` in all. It sends nothing else. */
export async function listOnce(address: Address, seconds: number, stop: AbortSignal): Promise<Verdict> {
  const clock = new AbortController();
  const late = new UpstreamError('timeout', `did not list its tools within ${seconds} s`);
  const timer = setTimeout(() => clock.abort(late), seconds * 1000);
  const signal = AbortSignal.any([stop, clock.signal]);

  const attempt = async (era: Era): Promise<Verdict> => {
    const log = new ServerLog((text) => text);
    try {
      return {
        outcome: 'verified',
        reason: 'It listed its tools.',
        listed: await list(address, era, log, signal),
      };
    } catch (thrown) {
      stop.throwIfAborted();
      const error: unknown = clock.signal.aborted ? late : thrown;
      if (!(error instanceof UpstreamError)) throw error;
      const output = log.linesAfter(0).map(({ text }) => text);
      const verdict = judgeFailure(error, output);
      const mayBeModern = era === 'legacy' && verdict.outcome === 'failed' && isRefusedGreeting(error);
      const second = mayBeModern ? await attempt('modern') : verdict;
      return second.outcome === 'failed' ? verdict : second;
    }
  };
  return attempt('legacy').finally(() => clearTimeout(timer));
}

function isRefusedGreeting({ fault }: UpstreamError): boolean {
  return fault === 'wrong-era' || fault === 'http';
}

async function list(address: Address, era: Era, log: ServerLog, signal: AbortSignal): Promise<Listed> {
  const events = { ...NO_CALLER, log: (text: string) => void log.append(text) };
  const connection = await dial(address, { profile: { era, facets: [] }, events, log, signal });
  try {
    const listing = await untilAborted(readListing(connection), signal);
    await untilAborted(checkTools(connection, listing), signal);
    return {
      tools: listing.tools.items.map(toPlain),
      prompts: listing.prompts.items.map(toPlain),
      resources: listing.resources.items.length + listing.resourceTemplates.items.length,
      instructions: asString(listing.hello.instructions),
    };
  } finally {
    await connection.close();
  }
}

/** The gateway makes the best of a broken tool list. A standard client does not, and that is what is tested. */
async function checkTools(connection: Connection, { hello, tools }: Listing): Promise<void> {
  const fault = tools.faults.find((text) => !text.endsWith('it was listed before.'));
  if (fault)
    throw new UpstreamError('protocol', `has a tool list that clients refuse. ${fault.replace(/\.$/, '')}`);
  if (tools.items.length > 0 || asObject(hello.capabilities)?.tools === undefined) return;
  const { result, error } = await connection.query('tools/list', undefined, 10_000);
  if (error || !isArray(result.tools)) {
    const answer = error ? quoted(error.message) : 'its answer holds no list';
    throw new UpstreamError('protocol', `advertises tools but cannot list them: ${answer}`);
  }
}
