import {
  commitmentTo,
  type Payload,
  readPayload,
  storedDigestOf,
  writePayload,
} from '../../core/audit/leaf.js';
import type { Keys } from '../../core/secrets/keys.js';
import { freshSalt } from '../../core/secrets/random-pool.js';

export interface SealedPayload {
  readonly commitment: string;
  readonly stored: string;
  readonly ciphertext: Buffer;
}

/** Encrypts payloads, each bound to its commitment, so that none can stand in for another. */
export class PayloadCipher {
  /** The keyring is replaced when the master key is rotated. */
  constructor(private readonly keys: Pick<Keys, 'keyring'>) {}

  seal(payload: Payload): SealedPayload {
    const part = writePayload(freshSalt(), payload);
    const commitment = commitmentTo(part);
    const ciphertext = this.keys.keyring.seal(part, `payload ${commitment}`);
    return { commitment, ciphertext, stored: storedDigestOf(ciphertext) };
  }

  /** The part that the leaf commits to. Undefined if the ciphertext was altered. */
  openPart(ciphertext: Buffer, commitment: string | undefined): string | undefined {
    return this.keys.keyring.open(ciphertext, `payload ${commitment}`)?.toString();
  }

  open(ciphertext: Buffer | null, commitment: string | undefined): Payload | undefined {
    const part = ciphertext ? this.openPart(ciphertext, commitment) : undefined;
    return part === undefined ? undefined : readPayload(part);
  }
}
