import {
  BUNDLE_FORMAT,
  type BundleEvent,
  type BundleHeader,
  writeBundleLine,
} from '../../../core/audit/bundle.js';
import { readCheckpoint } from '../../../core/audit/checkpoint.js';
import { type Leaf, parsePart } from '../../../core/audit/leaf.js';
import { NotFoundError } from '../../../core/model/errors.js';
import type { PayloadCipher } from '../payloads.js';
import { readEvents, type StoredEvent } from '../reading/stored-events.js';
import { inclusionProof } from '../sealing/stored-tree.js';
import type { Queryable } from '../transaction.js';
import { checkpointsOver, erasuresIn } from './snapshot.js';

const PAGE = { events: 500, bytes: 2 << 20 };

export type BundleRequest = Pick<BundleHeader, 'key' | 'checkpoint' | 'only' | 'payloads'>;

/** A bundle, a page at a time. It shows what is stored, damage included: judging it is for its reader. */
export async function* bundleOf(
  db: Queryable,
  cipher: PayloadCipher,
  request: BundleRequest,
): AsyncGenerator<string> {
  const { checkpoint, only, payloads } = request;
  const size = readCheckpoint(checkpoint)?.size ?? 0;
  const header = { format: BUNDLE_FORMAT, version: 1, ...request } as const;
  if (only) {
    let lines = writeBundleLine({ ...header, erasures: [] });
    for (const position of only) {
      const [event] = await readEvents(db, [position, Math.min(position + 1, size)], { ...PAGE, payloads });
      if (!event?.leaf)
        throw new NotFoundError(`There is no event ${position}, or retention has removed it.`);
      lines += writeBundleLine({
        ...disclosed(event, cipher),
        proof: await inclusionProof(db, position, size),
      });
    }
    yield lines;
    return;
  }

  yield writeBundleLine({ ...header, erasures: await erasuresIn(db) });
  for (let from = 0; ;) {
    const events = await readEvents(db, [from, Number.MAX_SAFE_INTEGER], { ...PAGE, payloads });
    if (events.length === 0) return;
    const checkpoints = await checkpointsOver(db, events);
    let lines = '';
    for (const event of events) {
      from = event.position + 1;
      const note = checkpoints.get(from);
      lines += writeBundleLine(disclosed(event, cipher));
      if (note !== undefined) lines += writeBundleLine({ checkpoint: note });
    }
    yield lines;
  }
}

/** A payload that does not decrypt is exported empty, so that it reads as edited and not as erased. */
function disclosed(
  { position, hash, leaf, details, payload }: StoredEvent,
  cipher: PayloadCipher,
): BundleEvent {
  const part = payload ? (cipher.openPart(payload, parsePart<Leaf>(leaf)?.payload) ?? '') : null;
  return { position, hash, leaf, details, payload: part };
}
