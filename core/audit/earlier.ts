import { InputError } from '../model/errors.js';
import { type Checkpoint, type PublicKey, readCheckpoint } from './checkpoint.js';
import { DamageError } from './damage.js';

export const MAX_EARLIER_CHECKPOINTS = 1000;

/** A note that the log's key did not sign is from another log, or this log has been replaced. */
export function openEarlier(key: PublicKey, notes: readonly string[]): Checkpoint[] {
  return notes.map((note) => {
    const checkpoint = key.open(note);
    if (checkpoint) return checkpoint;
    throw new DamageError(
      'signature',
      null,
      `An earlier checkpoint is not signed by this log's key, ${key.text}.`,
    );
  });
}

/** The last checkpoints in a file of them, and the one that covers most. */
export async function collectCheckpoints(lines: AsyncIterable<string>, file: string): Promise<string[]> {
  const notes: string[] = [];
  let longest = { size: -1, note: '' };
  const recent: string[] = [];
  for await (const line of lines) {
    // An editor may have replaced the dash that opens a signature.
    const signature = /^\S+ (\S+ [A-Za-z0-9+/]{91}=)$/.exec(line)?.[1];
    if (signature === undefined) {
      if (recent.push(line) > 3) recent.shift();
      continue;
    }
    const note = `${recent.join('\n')}\n\n— ${signature}\n`;
    const checkpoint = readCheckpoint(note);
    // A witness's signature follows the log's own.
    if (!checkpoint || !signature.startsWith(`${checkpoint.origin} `)) continue;
    if (checkpoint.size >= longest.size) longest = { size: checkpoint.size, note };
    if (notes.push(note) >= MAX_EARLIER_CHECKPOINTS) notes.shift();
  }
  if (notes.length > 0) return [...new Set([longest.note, ...notes])];
  throw new InputError(`${file} holds no checkpoint; "gatehouse audit checkpoint" prints one.`);
}
