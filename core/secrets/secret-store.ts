import type { PrismaClient } from '../db/generated/client.js';
import { NotFoundError, OperatorError } from '../model/errors.js';
import { fillReferences } from '../model/references.js';
import { quoted } from '../text/printable.js';
import type { Keys } from './keys.js';
import type { KnownSecrets } from './known-secrets.js';

interface Stored {
  readonly value: string;
  readonly updatedAt: Date;
}

/** Secrets, encrypted in the database and held in memory. Values leave only towards the server that names them. */
export class SecretStore {
  private readonly secrets = new Map<string, Stored>();
  private readonly resealers: (() => Promise<void>)[] = [];

  constructor(
    private readonly prisma: PrismaClient,
    private readonly keys: Keys,
    private readonly known: KnownSecrets,
    private readonly env: NodeJS.ProcessEnv,
  ) {}

  /** Returns the names of those that have changed or gone since they were last read. */
  async load(): Promise<string[]> {
    const gone = new Set(this.secrets.keys());
    const changed: string[] = [];
    for (const { name, ciphertext, updatedAt } of await this.prisma.secret.findMany()) {
      const value = this.keys.keyring.open(ciphertext, `secret ${name}`)?.toString();
      if (value === undefined) throw new OperatorError(`The stored secret ${quoted(name)} is damaged.`);
      if (this.secrets.get(name)?.value !== value) changed.push(name);
      gone.delete(name);
      this.remember(name, { value, updatedAt });
    }
    for (const name of gone) this.secrets.delete(name);
    return [...changed, ...gone];
  }

  list(): { name: string; updatedAt: Date }[] {
    return [...this.secrets]
      .map(([name, { updatedAt }]) => ({ name, updatedAt }))
      .sort((a, b) => a.name.localeCompare(b.name));
  }

  async set(name: string, value: string): Promise<void> {
    const stored = { value, updatedAt: new Date() };
    await this.write(name, stored);
    this.remember(name, stored);
  }

  async remove(name: string): Promise<void> {
    if (!this.secrets.has(name)) throw new NotFoundError(`There is no secret named ${quoted(name)}.`);
    await this.prisma.secret.deleteMany({ where: { name } });
    this.secrets.delete(name);
  }

  /** Moves every secret to the newest key, so that an old key and an old backup open nothing current. */
  async reseal(): Promise<void> {
    for (const [name, stored] of this.secrets) await this.write(name, stored);
    for (const reseal of this.resealers) await reseal();
  }

  /** For secrets that are kept in other tables. */
  resealWith(reseal: () => Promise<void>): void {
    this.resealers.push(reseal);
  }

  /** A server's `env` or `headers` with its references filled in. */
  fill(values: Readonly<Record<string, string>>): Record<string, string> {
    return fillReferences(values, (kind, name) => {
      const value = kind === 'secret' ? this.secrets.get(name)?.value : this.env[name];
      if (value === undefined && kind === 'env')
        throw new OperatorError(`The variable ${quoted(name)} is not set.`);
      if (value === undefined) {
        throw new OperatorError(
          `The secret ${quoted(name)} is not set. Store it with: gatehouse secret set ${name}`,
        );
      }
      if (kind === 'env') this.known.add(value);
      return value;
    });
  }

  private async write(name: string, { value, updatedAt }: Stored): Promise<void> {
    const row = { ciphertext: this.keys.keyring.seal(Buffer.from(value), `secret ${name}`), updatedAt };
    await this.prisma.secret.upsert({ where: { name }, create: { name, ...row }, update: row });
  }

  private remember(name: string, stored: Stored): void {
    this.secrets.set(name, stored);
    this.known.add(stored.value);
  }
}
