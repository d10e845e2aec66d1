import pLimit from 'p-limit';
import { z } from 'zod';
import { ConflictError } from '../../core/model/errors.js';
import type { Directory } from './directory.js';
import { hashPassword, verifyPassword } from './password-hash.js';
import type { Person, User } from './principal.js';
import { networkOf, type Throttle, ThrottledError } from './throttle.js';

const TRIES_PER_NAME = 10;
const TRIES_PER_ADDRESS = 50;
/** Hashing shares Node's four threads with files and DNS, and must leave them some. */
const HASHES_AT_ONCE = 2;
const MAX_WAITING = 100;

export const givenPasswordSchema = z.string().max(1024, 'a password has at most 1024 characters');
export const newPasswordSchema = givenPasswordSchema.min(12, 'a password needs at least 12 characters');

const nameKey = (name: string): string => `password of ${name.normalize('NFC')}`;

interface Proof {
  readonly user: Person;
  /** False once the password has been changed. */
  readonly holds: () => boolean;
}

/** Local accounts' passwords. */
export class Passwords {
  private readonly inTurn = pLimit(HASHES_AT_ONCE);

  constructor(
    private readonly directory: Directory,
    private readonly throttle: Throttle,
  ) {}

  /** A name that does not exist is counted, and takes as long, as one that does. */
  async check(name: string, password: string, address: string): Promise<Proof | undefined> {
    const addressKey = `passwords from ${networkOf(address)}`;
    await this.throttle.spend(addressKey, TRIES_PER_ADDRESS);
    await this.throttle.spend(nameKey(name), TRIES_PER_NAME);
    const user = this.directory.findUser(name);
    const stored = (): string | undefined =>
      this.directory.users.findRow(({ id }) => id === user?.id)?.passwordHash ?? undefined;
    const hash = stored();
    if (!(await this.slowly(() => verifyPassword(password, hash)))) return undefined;
    await Promise.all([this.throttle.refund(addressKey), this.throttle.lift(nameKey(name))]);
    const holds = (): boolean => stored() === hash;
    return user && holds() ? { user, holds } : undefined;
  }

  /** Null removes it. Either way a lock-out is lifted, and the user's other console sessions end. */
  async set({ id, name }: User, password: string | null, keptSessionId: string): Promise<void> {
    const passwordHash = password === null ? null : await this.hashFor(id, password);
    await this.directory.users.note(id, { passwordHash });
    await Promise.all([this.throttle.lift(nameKey(name)), this.directory.signOut(id, keptSessionId)]);
  }

  async hash(password: string): Promise<string> {
    if (!this.directory.settings.passwords)
      throw new ConflictError('Passwords are turned off by "signIn.passwords" in the config file.');
    return this.slowly(() => hashPassword(password));
  }

  private async hashFor(userId: string, password: string): Promise<string> {
    if (this.directory.users.record(userId).outside)
      throw new ConflictError('This user signs in at their provider, and can have no password here.');
    return this.hash(password);
  }

  private async slowly<T>(work: () => Promise<T>): Promise<T> {
    if (this.inTurn.pendingCount >= MAX_WAITING) throw new ThrottledError(30);
    return this.inTurn(work);
  }
}
