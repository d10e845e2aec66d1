import type { Readable } from 'node:stream';
import type { Limits } from '../../core/config/schema.js';
import { MAX_MESSAGE_BYTES, MAX_MESSAGE_SIZE } from '../../core/protocol/jsonrpc.js';

const MEBIBYTE = 1024 * 1024;
/** Room for cancellations and answers, and for the calls that are being refused on record. */
const SPARE_REQUESTS = 200;

/** Turned away before it was read, and so with no record. */
export class IntakeError extends Error {
  constructor(
    readonly statusCode: 413 | 429 | 503,
    message: string,
  ) {
    super(message);
  }
}

interface Load {
  requests: number;
  bytes: number;
}

/** Caps the requests that are held in memory, so that one user's flood fills no queue that the others need. */
export class Intake {
  readonly total: Load = { requests: 0, bytes: 0 };
  turnedAway = 0;
  private readonly byUser = new Map<string, Load>();

  constructor(private readonly limits: Limits) {}

  /** Adds to a user's load, or with negative numbers takes from it. Throws, and adds nothing, beyond a cap. */
  add(userId: string, requests: number, bytes: number): void {
    const load = this.byUser.get(userId) ?? { requests: 0, bytes: 0 };
    const excess = this.excessOf(load, requests, bytes);
    if (excess) {
      this.turnedAway++;
      throw excess;
    }
    for (const sum of [load, this.total]) {
      sum.requests += requests;
      sum.bytes += bytes;
    }
    if (load.requests > 0) this.byUser.set(userId, load);
    else this.byUser.delete(userId);
  }

  private excessOf(load: Load, requests: number, bytes: number): IntakeError | undefined {
    const { callsPerUser, requestMbPerUser, requestMb } = this.limits;
    if (requests > 0 && load.requests + requests > callsPerUser + SPARE_REQUESTS)
      return new IntakeError(
        429,
        `You already have ${load.requests} requests under way. Try again when some have ended.`,
      );
    if (bytes > 0 && load.bytes + bytes > requestMbPerUser * MEBIBYTE)
      return new IntakeError(
        429,
        `Your requests under way would exceed ${requestMbPerUser} MiB. Try again when some have ended.`,
      );
    if (bytes > 0 && this.total.bytes + bytes > requestMb * MEBIBYTE)
      return new IntakeError(
        503,
        'The gateway is holding as many large requests as it can. Try again shortly.',
      );
    return undefined;
  }
}

/** One request's part of its user's load. */
export class Share {
  private requests = 0;
  private bytes = 0;

  constructor(
    private readonly intake: Intake,
    private readonly userId: string,
  ) {}

  /** A batch counts as its messages. */
  add(requests: number, bytes = 0): void {
    this.intake.add(this.userId, requests, bytes);
    this.requests += requests;
    this.bytes += bytes;
  }

  release(): void {
    if (this.requests > 0) this.add(-this.requests, -this.bytes);
  }

  /** A body that states its length is refused before it is sent. */
  read(body: Readable, statedBytes: number, done: (error: Error | null, body?: Buffer) => void): void {
    const chunks: Buffer[] = [];
    let size = 0;
    const finish = (error?: Error): void => {
      body.off('data', take).off('end', finish).off('error', finish);
      if (error) done(error);
      else done(null, chunks.length === 1 ? chunks[0] : Buffer.concat(chunks));
    };
    const makeRoom = (requests: number, bytes: number): boolean => {
      try {
        if (bytes > MAX_MESSAGE_BYTES)
          throw new IntakeError(413, `The request is larger than the limit of ${MAX_MESSAGE_SIZE}.`);
        this.add(requests, bytes - this.bytes);
        return true;
      } catch (error) {
        finish(error as Error);
        return false;
      }
    };
    const take = (chunk: Buffer): void => {
      size += chunk.length;
      if (size <= this.bytes || makeRoom(0, size)) chunks.push(chunk);
    };
    if (body.destroyed) finish(new Error('The client has gone'));
    else if (makeRoom(1, statedBytes)) body.on('data', take).on('end', finish).on('error', finish);
  }
}
