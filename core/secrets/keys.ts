import { createHmac, randomBytes } from 'node:crypto';
import { rename } from 'node:fs/promises';
import {
  type DataFolder,
  readFileIfPresent,
  readOrCreateFile,
  writePrivateFile,
} from '../config/data-folder.js';
import type { PrismaClient } from '../db/generated/client.js';
import { readSetting, writeSetting, writeSettingOnce } from '../db/settings.js';
import type { Check } from '../model/api.js';
import { ConflictError, InputError, messageOf, OperatorError } from '../model/errors.js';
import { KEY_BYTES } from './cipher.js';
import { Keyring } from './keyring.js';

/** The keys given by environment variables. Those that are not given live in the data folder. */
export interface GivenKeys {
  readonly master?: Buffer;
  /** The master key being replaced. */
  readonly previousMaster?: Buffer;
  readonly signing?: Buffer;
}

export function readGivenKeys(env: NodeJS.ProcessEnv): GivenKeys {
  const read = (name: string): Buffer | undefined => (env[name] ? parseKey(env[name], name) : undefined);
  return {
    master: read('GATEHOUSE_MASTER_KEY'),
    previousMaster: read('GATEHOUSE_PREVIOUS_MASTER_KEY'),
    signing: read('GATEHOUSE_SIGNING_KEY'),
  };
}

function parseKey(text: string, origin: string): Buffer {
  const key = Buffer.from(text, 'base64');
  if (key.length === KEY_BYTES && /^[\w+/-]{43}=?$/.test(text.trim())) return key;
  throw new InputError(`${origin} must be 32 bytes in base64; make one with: openssl rand -base64 32`);
}

function newKeyText(): string {
  return randomBytes(KEY_BYTES).toString('base64');
}

/** A key file is made only for a database that has no key yet. Otherwise its absence is a loss to report. */
async function keyFromFile(path: string, mayCreate: boolean): Promise<Buffer | undefined> {
  const text = mayCreate ? await readOrCreateFile(path, newKeyText) : await readFileIfPresent(path);
  return text === undefined ? undefined : parseKey(text, path);
}

function mismatch(which: string, variable: string, file: string, wasGiven: boolean): OperatorError {
  const found = wasGiven ? `${variable} is not` : `${file} is missing or is not`;
  return new OperatorError(
    `${found} the ${which} key of this database; restore that key, as the file or as ${variable}.`,
  );
}

/** The master key and the signing key, each checked against the database. */
export class Keys {
  private constructor(
    private readonly prisma: PrismaClient,
    private readonly folder: DataFolder,
    private readonly given: GivenKeys,
    public keyring: Keyring,
    /** The seed of the Ed25519 key that signs checkpoints. */
    readonly signing: Buffer,
  ) {}

  static async load(prisma: PrismaClient, folder: DataFolder, given: GivenKeys): Promise<Keys> {
    const keyring = await loadKeyring(prisma, folder, given);
    return new Keys(prisma, folder, given, keyring, await loadSigningKey(prisma, folder, given));
  }

  /** Whether the keys, as they are now stored or given, would open the database at the next start. */
  check(): Promise<Check> {
    return checkKeys(this.prisma, this.folder, this.given);
  }

  /** The new key is on disk before the database needs it, and a start after a crash tries both. */
  async rotateMaster(): Promise<void> {
    if (this.given.master) {
      throw new ConflictError(
        'The master key comes from the environment. Restart with the new key in GATEHOUSE_MASTER_KEY and the old one in GATEHOUSE_PREVIOUS_MASTER_KEY.',
      );
    }
    const text = newKeyText();
    const keyring = this.keyring.withNewKey();
    await writePrivateFile(nextKeyFile(this.folder), `${text}\n`);
    await writeSetting(this.prisma, 'keyring', keyring.wrap(Buffer.from(text, 'base64')));
    this.keyring = keyring;
    await rename(nextKeyFile(this.folder), this.folder.masterKey);
  }
}

export const NO_KEYS_YET: Check = { name: 'keys', ok: true, detail: 'they are made at the first start' };

export async function checkKeys(prisma: PrismaClient, folder: DataFolder, given: GivenKeys): Promise<Check> {
  // The table itself is missing before the first start.
  if (!(await readSetting(prisma, 'signing-key-check').catch(() => undefined))) return NO_KEYS_YET;
  return Keys.load(prisma, folder, { ...given, previousMaster: undefined }).then(
    () => ({ name: 'keys', ok: true, detail: 'the master key and the signing key match the database' }),
    (error: unknown) => ({ name: 'keys', ok: false, detail: messageOf(error) }),
  );
}

function nextKeyFile(folder: DataFolder): string {
  return `${folder.masterKey}.next`;
}

async function loadKeyring(prisma: PrismaClient, folder: DataFolder, given: GivenKeys): Promise<Keyring> {
  const stored = await readSetting(prisma, 'keyring');
  const master = given.master ?? (await keyFromFile(folder.masterKey, stored === undefined));
  const wrapped =
    stored ?? (master && (await writeSettingOnce(prisma, 'keyring', Keyring.create().wrap(master))));
  const unwrap = (key: Buffer | undefined): Keyring | undefined =>
    key && wrapped ? Keyring.unwrap(key, wrapped) : undefined;

  const current = unwrap(master);
  if (current) return current;

  const replacement = unwrap(given.previousMaster)?.withNewKey();
  if (master && replacement) {
    await writeSetting(prisma, 'keyring', replacement.wrap(master));
    return replacement;
  }
  const interrupted = given.master ? undefined : unwrap(await keyFromFile(nextKeyFile(folder), false));
  if (!interrupted)
    throw mismatch('master', 'GATEHOUSE_MASTER_KEY', folder.masterKey, given.master !== undefined);
  await rename(nextKeyFile(folder), folder.masterKey);
  return interrupted;
}

async function loadSigningKey(prisma: PrismaClient, folder: DataFolder, given: GivenKeys): Promise<Buffer> {
  const stored = await readSetting(prisma, 'signing-key-check');
  const key = given.signing ?? (await keyFromFile(folder.signingKey, stored === undefined));
  if (key) {
    const check = createHmac('sha256', key).update('gatehouse signing key check').digest('hex');
    if (check === (stored ?? (await writeSettingOnce(prisma, 'signing-key-check', check)))) return key;
  }
  throw mismatch('signing', 'GATEHOUSE_SIGNING_KEY', folder.signingKey, given.signing !== undefined);
}
