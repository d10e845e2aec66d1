import { existsSync } from 'node:fs';
import { appendFile, mkdir, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import type pg from 'pg';
import type { Logger } from 'pino';
import { type PublicKey, readCheckpoint } from '../../../core/audit/checkpoint.js';
import { collectCheckpoints } from '../../../core/audit/earlier.js';
import { linesOf } from '../../../core/audit/lines.js';
import type { AuditSettings } from '../../../core/model/audit.js';
import { messageOf } from '../../../core/model/errors.js';
import { frontierAt, latestCheckpoint } from '../sealing/stored-tree.js';
import { withinDeadline } from './deadline.js';
import { type Outbound, post } from './http.js';

export interface PublisherParts extends Outbound {
  readonly pool: pg.Pool;
  readonly key: PublicKey;
  readonly redact: (text: string) => string;
  readonly log: Logger;
}

/** Puts checkpoints where the database's owner cannot take them back, which is what shows a rollback. */
export class CheckpointPublisher {
  /** What stands in the way, for each of the two places. */
  readonly problems = new Map<string, string>();
  private readonly published = new Map<string, string>();

  constructor(
    private readonly settings: AuditSettings['checkpoints'],
    private readonly parts: PublisherParts,
  ) {}

  async publish(stopping: AbortSignal): Promise<void> {
    const { file, url, headers } = this.settings;
    if (file) await this.publishTo('file', (note) => this.append(file, note));
    if (url) {
      await this.publishTo('webhook', (text) =>
        withinDeadline(stopping, (signal) =>
          post({ url, headers }, { type: 'text/plain; charset=utf-8', text }, this.parts, signal),
        ),
      );
    }
  }

  private async publishTo(place: string, send: (note: string) => Promise<void>): Promise<void> {
    try {
      const note = await latestCheckpoint(this.parts.pool);
      if (note === undefined || note === this.published.get(place)) return;
      if (!this.parts.key.open(note)) throw new Error('the last one has no valid signature');
      await send(note);
      this.published.set(place, note);
      this.problems.delete(place);
    } catch (error) {
      const problem = `Checkpoints are not reaching their ${place}: ${this.parts.redact(messageOf(error))}.`;
      if (problem !== this.problems.get(place)) this.parts.log.error(problem);
      this.problems.set(place, problem);
    }
  }

  /** Each checkpoint in the file extends those before it, so the last one speaks for all. */
  private async append(file: string, note: string): Promise<void> {
    const earlier = readCheckpoint(this.published.get('file') ?? (await longestIn(file)));
    const size = readCheckpoint(note)?.size ?? 0;
    if (
      earlier &&
      (earlier.size > size || (await frontierAt(this.parts.pool, earlier.size)).root !== earlier.root)
    ) {
      throw new Error(
        `the log does not extend the last one in ${file}, so it was rolled back or replaced; keep that file as evidence, and move it away to start a new one`,
      );
    }
    await mkdir(dirname(file), { recursive: true });
    await appendFile(file, `${note}\n`, { flush: true });
  }
}

async function longestIn(file: string): Promise<string> {
  if (!existsSync(file) || (await stat(file)).size === 0) return '';
  const [longest = ''] = await collectCheckpoints(linesOf(file), file);
  return longest;
}
