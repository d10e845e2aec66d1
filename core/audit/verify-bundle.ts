import { InputError } from '../model/errors.js';
import type { Verification } from '../model/audit.js';
import {
  BUNDLE_FORMAT,
  type BundleEvent,
  type BundleHeader,
  bundleHeaderSchema,
  type BundleLine,
} from './bundle.js';
import { checkEvent, hasPayload } from './check-event.js';
import { PublicKey } from './checkpoint.js';
import { DamageError, type Tally, verification } from './damage.js';
import { openEarlier } from './earlier.js';
import { parsePart } from './leaf.js';
import { linesOf } from './lines.js';
import { type LogClaims, LogVerifier, openHead } from './log-verifier.js';
import { rootFromProof } from './merkle.js';

const HASH = /^[\da-f]{64}$/;

/** What the person who verifies got from somewhere other than the log. */
export interface Trusted {
  readonly key?: PublicKey;
  readonly checkpoints: readonly string[];
}

/** Needs nothing but the file. */
export async function verifyBundle(path: string, trusted: Trusted): Promise<Verification> {
  const lines = linesOf(path);
  try {
    const header = readHeader((await lines.next()).value as string | undefined, path);
    const { checkpoint, erasures, payloads, only } = header;
    const key = trusted.key ?? PublicKey.parse(header.key);
    const about = { key: key.text, checkpoint, earlierCheckpoints: trusted.checkpoints.length };
    return await verification(about, (tally) => {
      const earlier = openEarlier(key, trusted.checkpoints);
      const claims = { key, checkpoint, earlier, erasures, withholdsPayloads: !payloads };
      return only ? checkProofs(lines, only, claims, tally) : checkWholeLog(lines, claims, tally);
    });
  } finally {
    await lines.return(undefined);
  }
}

async function checkWholeLog(lines: AsyncIterable<string>, claims: LogClaims, tally: Tally): Promise<void> {
  const verifier = new LogVerifier(claims, tally);
  for await (const text of lines) {
    const line = readLine(text, tally.events);
    if ('checkpoint' in line) verifier.passCheckpoint(line.checkpoint);
    else verifier.add(line);
  }
  verifier.finish();
}

async function checkProofs(
  lines: AsyncIterable<string>,
  positions: readonly number[],
  { key, checkpoint, earlier }: LogClaims,
  tally: Tally,
): Promise<void> {
  const { size, root } = openHead(key, checkpoint);
  if (earlier.length > 0) {
    throw new InputError('Only a bundle of the whole log can be held against an earlier checkpoint.');
  }
  for await (const text of lines) {
    const position = positions[tally.events] ?? size;
    const event = readLine(text, position);
    if ('checkpoint' in event || event.position !== position) throw absent(position);
    const leaf = checkEvent(event);
    if (rootFromProof(position, size, event.hash, event.proof ?? []) !== root) {
      throw new DamageError(
        'edited',
        position,
        `The proof of event ${position} does not lead to the signed root.`,
      );
    }
    tally.events++;
    if (leaf.payload !== undefined && !hasPayload(event)) tally.withheldPayloads++;
  }
  const left = positions[tally.events];
  if (left !== undefined) throw absent(left);
}

function absent(position: number): DamageError {
  return new DamageError('missing', position, `Event ${position} is missing or out of place.`);
}

function readHeader(text: string | undefined, path: string): BundleHeader {
  const value = parsePart<{ format?: unknown; version?: unknown }>(text ?? null);
  const { data } = bundleHeaderSchema.safeParse(value);
  if (data) return data;
  if (value?.format === BUNDLE_FORMAT && typeof value.version === 'number' && value.version > 1) {
    throw new InputError(`${path} was written by a newer Gatehouse; verify it with that release.`);
  }
  throw new InputError(
    `${path} is not an audit bundle: its first line is not the header that "gatehouse audit export" writes. A bundle has one JSON object on each line.`,
  );
}

/** Checked by hand, since a schema would cost as much as the hashing. Members that nothing vouches for are refused. */
function readLine(text: string, expected: number): BundleLine {
  const line = parsePart<Record<string, unknown>>(text) ?? {};
  const { checkpoint, position, hash, leaf, details, payload, proof } = line;
  const members = Object.keys(line).length;
  if (typeof checkpoint === 'string' && members === 1) return { checkpoint };
  const isEvent =
    members === (proof === undefined ? 5 : 6) &&
    typeof position === 'number' &&
    isHash(hash) &&
    [leaf, details, payload].every((part) => part === null || typeof part === 'string') &&
    (proof === undefined || (Array.isArray(proof) && proof.every(isHash)));
  if (isEvent) return line as unknown as BundleEvent;
  throw new DamageError(
    'edited',
    expected,
    `The line where event ${expected} should be is cut short or altered.`,
  );
}

function isHash(value: unknown): boolean {
  return typeof value === 'string' && HASH.test(value);
}
