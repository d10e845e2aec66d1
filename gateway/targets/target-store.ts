import pLimit from 'p-limit';
import type { PrismaClient } from '../../core/db/generated/client.js';
import type { JsonObject } from '../../core/json/value.js';
import { ConflictError, InputError, NotFoundError, OperatorError } from '../../core/model/errors.js';
import type { Target, TargetKind, TargetSettings } from '../../core/model/targets.js';
import type { Keys } from '../../core/secrets/keys.js';
import { quoted } from '../../core/text/printable.js';
import type { Audit } from '../audit/audit.js';
import type { Party } from '../audit/events.js';
import { KINDS } from './kinds.js';

/** What sends to the targets of one kind. */
export interface Sender<Settings> {
  /** From now on, send to exactly these. */
  use(targets: Readonly<Record<string, Settings>>): Promise<void>;
  /** Drops what waits for a target that is gone. */
  forget(name: string): Promise<void>;
}

export interface StoreParts {
  readonly prisma: PrismaClient;
  readonly keys: Keys;
  readonly audit: Audit;
}

/** The targets of one kind: the config file's, and those in the `targets` table, of which this is the only writer. */
export class TargetStore<Kind extends TargetKind> {
  private targets: readonly Target<Kind>[] = [];
  private readonly oneAtATime = pLimit(1);

  constructor(
    readonly kind: Kind,
    private declared: Readonly<Record<string, TargetSettings[Kind]>>,
    private readonly sender: Sender<TargetSettings[Kind]>,
    private readonly parts: StoreParts,
  ) {}

  async load(): Promise<void> {
    const { kind, declared } = this;
    const rows = await this.parts.prisma.target.findMany({ where: { kind }, orderBy: { name: 'asc' } });
    const clash = rows.find(({ name }) => Object.hasOwn(declared, name));
    if (clash) {
      throw new ConflictError(
        `The config file declares the ${kind} target "${clash.name}", which is also the name of one added in the console; rename it, or start without it and remove the other there.`,
      );
    }
    this.targets = [
      ...Object.entries(declared).map(([name, settings]): Target<Kind> => ({
        name,
        managedBy: 'config',
        revision: null,
        settings,
      })),
      ...rows.map(({ name, revision, settings }): Target<Kind> => ({
        name,
        managedBy: 'api',
        revision,
        settings: this.opened(name, settings),
      })),
    ];
    await this.sender.use(Object.fromEntries(this.targets.map(({ name, settings }) => [name, settings])));
  }

  redeclare(declared: Readonly<Record<string, TargetSettings[Kind]>>): Promise<void> {
    this.declared = declared;
    return this.oneAtATime(() => this.load());
  }

  list(): Target<Kind>[] {
    return this.targets.map((target) => this.shown(target));
  }

  find(name: string): Target<Kind> {
    return this.shown(this.named(name));
  }

  usingSecret(secret: string): string[] {
    const using = this.targets.filter(({ settings }) =>
      JSON.stringify(settings).includes(`\${secret:${secret}}`),
    );
    return using.map(({ name }) => name);
  }

  /** With no `revision` it adds a target. With one it replaces that very revision. */
  save(name: string, sent: TargetSettings[Kind], revision: number | undefined, actor: Party): Promise<void> {
    return this.oneAtATime(async () => {
      const { kind } = this;
      const { prisma, audit } = this.parts;
      const current = this.targets.find((target) => target.name === name);
      if (current || revision !== undefined) this.checkEditable(name, current, revision);
      if (JSON.stringify(sent).includes('${env:'))
        throw new InputError('${env:…} is accepted only from the config file; use ${secret:NAME}.');
      const settings = KINDS[kind].completed(sent, current?.settings);
      const change = { before: this.onRecord(name, current?.settings), after: this.onRecord(name, settings) };
      await audit.change({ action: 'target.set', actor, ...change }, async () => {
        const sealed = this.sealed(name, settings);
        const written =
          revision === undefined
            ? await prisma.$executeRaw`INSERT INTO targets (kind, name, settings) VALUES (${kind}, ${name}, ${sealed}) ON CONFLICT DO NOTHING`
            : await prisma.$executeRaw`UPDATE targets SET settings = ${sealed}, revision = DEFAULT WHERE kind = ${kind} AND name = ${name} AND revision = ${revision}`;
        await this.afterWriting(name, written);
      });
    });
  }

  remove(name: string, revision: number | undefined, actor: Party): Promise<void> {
    return this.oneAtATime(async () => {
      const { prisma, audit } = this.parts;
      const current = this.named(name);
      this.checkEditable(name, current, revision ?? current.revision);
      const change = { before: this.onRecord(name, current.settings), after: undefined };
      await audit.change({ action: 'target.remove', actor, ...change }, async () => {
        const { count } = await prisma.target.deleteMany({ where: { kind: this.kind, name, revision } });
        await this.afterWriting(name, count);
        await this.sender.forget(name);
      });
    });
  }

  /** Moves the stored settings to the newest key. */
  reseal(): Promise<void> {
    return this.oneAtATime(async () => {
      for (const { name, revision, settings } of this.targets) {
        if (revision === null) continue;
        const data = { settings: this.sealed(name, settings) };
        await this.parts.prisma.target.updateMany({ where: { kind: this.kind, name, revision }, data });
      }
    });
  }

  private named(name: string): Target<Kind> {
    const found = this.targets.find((target) => target.name === name);
    if (!found) throw new NotFoundError(`There is no ${this.kind} target named ${quoted(name)}.`);
    return found;
  }

  private checkEditable(name: string, current: Target<Kind> | undefined, revision?: number | null): void {
    if (!current) throw new ConflictError(`Someone has removed "${name}" since you opened it.`);
    if (current.managedBy === 'config')
      throw new ConflictError(`The config file declares "${name}"; change it there.`);
    if (revision === undefined) throw new ConflictError(`There is already a target named "${name}".`);
    if (revision !== current.revision) throw changedMeanwhile(name);
  }

  /** No row is written where another replica came first. */
  private async afterWriting(name: string, rows: number): Promise<void> {
    await this.load();
    if (rows === 0) throw changedMeanwhile(name);
  }

  private shown(target: Target<Kind>): Target<Kind> {
    return { ...target, settings: KINDS[this.kind].shown(target.settings) };
  }

  private onRecord(name: string, settings: TargetSettings[Kind] | undefined): JsonObject | undefined {
    return settings && { kind: this.kind, name, ...(KINDS[this.kind].shown(settings) as object) };
  }

  private sealed(name: string, settings: TargetSettings[Kind]): Buffer<ArrayBuffer> {
    return this.parts.keys.keyring.seal(Buffer.from(JSON.stringify(settings)), `${this.kind} target ${name}`);
  }

  private opened(name: string, sealed: Uint8Array): TargetSettings[Kind] {
    const text = this.parts.keys.keyring.open(sealed, `${this.kind} target ${name}`)?.toString();
    if (text === undefined) throw new OperatorError(`The stored ${this.kind} target "${name}" is damaged.`);
    return KINDS[this.kind].schema.parse(JSON.parse(text));
  }
}

function changedMeanwhile(name: string): ConflictError {
  return new ConflictError(`Someone has changed "${name}" since you opened it.`);
}
