import { createPrivateKey, createPublicKey, hash, type KeyObject, sign, verify } from 'node:crypto';
import { InputError } from '../model/errors.js';
import type { Hash } from './merkle.js';

// Checkpoints follow c2sp.org/tlog-checkpoint, signed as c2sp.org/signed-note says.

const ED25519 = Buffer.of(1);
const KEY_ID_BYTES = 4;
/** What stands before the 32 bytes of an Ed25519 key in DER (RFC 8410). */
const PRIVATE_PREFIX = Buffer.from('302e020100300506032b657004220420', 'hex');
const PUBLIC_PREFIX = Buffer.from('302a300506032b6570032100', 'hex');
const CHECKPOINT = /^([^\n]+)\n(0|[1-9]\d{0,14})\n([A-Za-z0-9+/]{43}=)\n/;

/** The claim that the log named `origin` had this root when it held `size` events. */
export interface Checkpoint {
  readonly origin: string;
  readonly size: number;
  readonly root: Hash;
}

/** What a note says, whoever signed it. */
export function readCheckpoint(note: string): Checkpoint | undefined {
  const [, origin, size, root = ''] = CHECKPOINT.exec(note) ?? [];
  return origin === undefined
    ? undefined
    : { origin, size: Number(size), root: Buffer.from(root, 'base64').toString('hex') };
}

export class PublicKey {
  readonly id: Buffer;
  private readonly key: KeyObject;

  constructor(
    readonly name: string,
    private readonly bytes: Buffer,
  ) {
    const identity = Buffer.concat([Buffer.from(`${name}\n`), ED25519, bytes]);
    this.id = hash('sha256', identity, 'buffer').subarray(0, KEY_ID_BYTES);
    this.key = createPublicKey({ key: Buffer.concat([PUBLIC_PREFIX, bytes]), format: 'der', type: 'spki' });
  }

  /** Reads `NAME+ID+KEY`, the form that other verifiers of signed notes take. */
  static parse(text: string): PublicKey {
    const [, name, encoded = ''] = /^([^\s+]+)\+[\da-f]{8}\+([A-Za-z0-9+/]{44})$/.exec(text.trim()) ?? [];
    const key = name && new PublicKey(name, Buffer.from(encoded, 'base64').subarray(1));
    if (key && key.text === text.trim()) return key;
    throw new InputError('The public key must read NAME+ID+KEY, as "gatehouse audit key" prints it.');
  }

  get text(): string {
    return `${this.name}+${this.id.toString('hex')}+${Buffer.concat([ED25519, this.bytes]).toString('base64')}`;
  }

  /** Whether this key signed the note. Signatures by others, such as witnesses, are passed over. */
  signed(note: string): boolean {
    const end = note.lastIndexOf('\n\n') + 1;
    const prefix = `— ${this.name} `;
    return note
      .slice(end + 1)
      .split('\n')
      .filter((line) => line.startsWith(prefix))
      .map((line) => Buffer.from(line.slice(prefix.length), 'base64'))
      .filter((signature) => signature.subarray(0, KEY_ID_BYTES).equals(this.id))
      .some((signature) =>
        verify(null, Buffer.from(note.slice(0, end)), this.key, signature.subarray(KEY_ID_BYTES)),
      );
  }

  /** The checkpoint, if it is one of this key's log and this key signed it. */
  open(note: string): Checkpoint | undefined {
    const checkpoint = readCheckpoint(note);
    return checkpoint?.origin === this.name && this.signed(note) ? checkpoint : undefined;
  }
}

export class SigningKey {
  readonly publicKey: PublicKey;
  private readonly key: KeyObject;

  /** The log is named after its key, so that replicas and restored copies agree on the name. */
  constructor(seed: Buffer) {
    this.key = createPrivateKey({ key: Buffer.concat([PRIVATE_PREFIX, seed]), format: 'der', type: 'pkcs8' });
    const der = createPublicKey(this.key).export({ format: 'der', type: 'spki' });
    const bytes = der.subarray(PUBLIC_PREFIX.length);
    this.publicKey = new PublicKey(`gatehouse/${hash('sha256', bytes).slice(0, 16)}`, bytes);
  }

  sign({ size, root }: Omit<Checkpoint, 'origin'>): string {
    const { name, id } = this.publicKey;
    const text = `${name}\n${size}\n${Buffer.from(root, 'hex').toString('base64')}\n`;
    const signature = Buffer.concat([id, sign(null, Buffer.from(text), this.key)]);
    return `${text}\n— ${name} ${signature.toString('base64')}\n`;
  }
}
