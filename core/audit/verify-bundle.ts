import { stat } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { Threads } from '../async/threads.js';
import { InputError } from '../model/errors.js';
import type { Verification } from '../model/audit.js';
import { BUNDLE_FORMAT, type BundleHeader, bundleHeaderSchema } from './bundle.js';
import { type InspectedLine, inspectLines, readLine } from './bundle-lines.js';
import { checkEvent, hasPayload } from './check-event.js';
import { PublicKey } from './checkpoint.js';
import { DamageError, type Tally, verification } from './damage.js';
import { openEarlier } from './earlier.js';
import { parsePart } from './leaf.js';
import { blocksOf, linesIn } from './lines.js';
import { type LogClaims, LogVerifier, openHead } from './log-verifier.js';
import { rootFromProof } from './merkle.js';

/** A smaller file is checked in about the time that threads take to start. */
const MOST_BYTES_WITHOUT_THREADS = 16 << 20;
/** More would wait for the one that reads the file and builds the tree. */
const MAX_THREADS = 3;
const BLOCKS_AHEAD = 12;

/** What the person who verifies got from somewhere other than the log. */
export interface Trusted {
  readonly key?: PublicKey;
  readonly checkpoints: readonly string[];
}

/** Needs nothing but the file. */
export async function verifyBundle(path: string, trusted: Trusted): Promise<Verification> {
  const blocks = blocksOf(path);
  try {
    const header = readHeader((await blocks.next()).value as string, path);
    const { checkpoint, erasures, payloads, only } = header;
    const key = trusted.key ?? PublicKey.parse(header.key);
    const about = { key: key.text, checkpoint, earlierCheckpoints: trusted.checkpoints.length };
    return await verification(about, (tally) => {
      const earlier = openEarlier(key, trusted.checkpoints);
      const claims = { key, checkpoint, earlier, erasures, withholdsPayloads: !payloads };
      return only
        ? checkProofs(blocks, only, claims, tally)
        : checkWholeLog(inspectBlocks(path, blocks), claims, tally);
    });
  } finally {
    await blocks.return(undefined);
  }
}

async function* inspectBlocks(path: string, blocks: AsyncIterable<string>): AsyncGenerator<InspectedLine[]> {
  if ((await stat(path)).size <= MOST_BYTES_WITHOUT_THREADS) {
    for await (const block of blocks) yield inspectLines(block);
    return;
  }
  const count = Math.min(availableParallelism(), MAX_THREADS);
  const threads = await Threads.start<string, InspectedLine[]>(
    new URL('bundle-thread.js', import.meta.url),
    count,
  );
  yield* threads.map(blocks, BLOCKS_AHEAD);
}

async function checkWholeLog(
  blocks: AsyncIterable<InspectedLine[]>,
  claims: LogClaims,
  tally: Tally,
): Promise<void> {
  const verifier = new LogVerifier(claims, tally);
  for await (const lines of blocks) {
    for (const line of lines) {
      if (line === undefined) throw unreadable(tally.events);
      if (typeof line === 'string') verifier.passCheckpoint(line);
      else verifier.add(line);
    }
  }
  verifier.finish();
}

async function checkProofs(
  blocks: AsyncIterable<string>,
  positions: readonly number[],
  { key, checkpoint, earlier }: LogClaims,
  tally: Tally,
): Promise<void> {
  const { size, root } = openHead(key, checkpoint);
  if (earlier.length > 0) {
    throw new InputError('Only a bundle of the whole log can be held against an earlier checkpoint.');
  }
  for await (const block of blocks) {
    for (const text of linesIn(block)) {
      const position = positions[tally.events] ?? size;
      const event = readLine(text);
      if (!event) throw unreadable(position);
      if ('checkpoint' in event || event.position !== position) throw absent(position);
      const leaf = checkEvent(event);
      if (rootFromProof(position, size, event.hash, event.proof ?? []) !== root) throw unproven(position);
      tally.events++;
      if (leaf.payload !== undefined && !hasPayload(event)) tally.withheldPayloads++;
    }
  }
  const left = positions[tally.events];
  if (left !== undefined) throw absent(left);
}

function absent(position: number): DamageError {
  return new DamageError('missing', position, `Event ${position} is missing or out of place.`);
}

function unreadable(position: number): DamageError {
  return new DamageError(
    'edited',
    position,
    `The line where event ${position} should be is cut short or altered.`,
  );
}

function unproven(position: number): DamageError {
  return new DamageError(
    'edited',
    position,
    `The proof of event ${position} does not lead to the signed root.`,
  );
}

function readHeader(text: string, path: string): BundleHeader {
  const value = parsePart<{ format?: unknown; version?: unknown }>(text.trim());
  const { data } = bundleHeaderSchema.safeParse(value);
  if (data) return data;
  if (value?.format === BUNDLE_FORMAT && typeof value.version === 'number' && value.version > 1) {
    throw new InputError(`${path} was written by a newer Gatehouse; verify it with that release.`);
  }
  throw new InputError(
    `${path} is not an audit bundle: its first line is not the header that "gatehouse audit export" writes. A bundle has one JSON object on each line.`,
  );
}
