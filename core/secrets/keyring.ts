import { randomBytes } from 'node:crypto';
import { decrypt, encrypt, KEY_BYTES } from './cipher.js';

const WRAP_CONTEXT = 'gatehouse keyring';
const GENERATION_BYTES = 2;

/**
 * The keys that encrypt stored data, one for each master key there has been. The database holds them
 * wrapped by the current master key, so a rotation is one small write however much was encrypted.
 */
export class Keyring {
  private constructor(private readonly generations: readonly Buffer[]) {}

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

  seal(plaintext: Uint8Array, context: string): Buffer<ArrayBuffer> {
    const generation = Buffer.alloc(GENERATION_BYTES);
    generation.writeUInt16BE(this.generations.length - 1);
    return Buffer.concat([generation, encrypt(this.keyOf(generation), plaintext, context)]);
  }

  open(sealed: Uint8Array, context: string): Buffer | undefined {
    return decrypt(this.keyOf(sealed), sealed.subarray(GENERATION_BYTES), context);
  }

  /** An unknown generation gets an empty key, with which nothing decrypts. */
  private keyOf([high = 0, low = 0]: Uint8Array): Buffer {
    return this.generations[high * 256 + low] ?? Buffer.alloc(0);
  }
}
