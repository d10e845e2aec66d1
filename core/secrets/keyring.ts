import { randomBytes } from 'node:crypto';
import { decrypt, encrypt, KEY_BYTES } from './cipher.js';

const WRAP_CONTEXT = 'gatehouse keyring';
const GENERATION_BYTES = 2;

/**
 * The keys that encrypt stored data, one for each master key there has been. The database holds them
 * wrapped by the current master key, so a rotation is one small write however much was encrypted.
 */
export class Keyring {
  private readonly newest = Buffer.alloc(GENERATION_BYTES);

  private constructor(private readonly generations: readonly Buffer[]) {
    this.newest.writeUInt16BE(Math.max(generations.length - 1, 0));
  }

  static create(): Keyring {
    return new Keyring([]).withNewKey();
  }

  /** Undefined if this is not the master key that wrapped it. */
  static unwrap(masterKey: Buffer, wrapped: string): Keyring | undefined {
    const keys = decrypt(masterKey, Buffer.from(wrapped, 'base64'), WRAP_CONTEXT);
    if (!keys) return undefined;
    const keyAt = (index: number): Buffer => keys.subarray(index * KEY_BYTES, (index + 1) * KEY_BYTES);
    return new Keyring(Array.from({ length: keys.length / KEY_BYTES }, (_, index) => keyAt(index)));
  }

  wrap(masterKey: Buffer): string {
    return encrypt(masterKey, Buffer.concat(this.generations), WRAP_CONTEXT).toString('base64');
  }

  withNewKey(): Keyring {
    return new Keyring([...this.generations, randomBytes(KEY_BYTES)]);
  }

  seal(plaintext: Uint8Array | string, context: string): Buffer<ArrayBuffer> {
    return encrypt(this.keyOf(this.newest), plaintext, context, this.newest);
  }

  open(sealed: Uint8Array, context: string): Buffer | undefined {
    return decrypt(this.keyOf(sealed), sealed.subarray(GENERATION_BYTES), context);
  }

  /** An unknown generation gets an empty key, with which nothing decrypts. */
  private keyOf(sealed: Uint8Array): Buffer {
    return this.generations[(sealed[0] ?? 0) * 256 + (sealed[1] ?? 0)] ?? Buffer.alloc(0);
  }
}
