import pLimit from 'p-limit';
import type { PrismaClient } from '../../core/db/generated/client.js';
import type { Json } from '../../core/json/value.js';
import { ConflictError, NotFoundError } from '../../core/model/errors.js';
import type { Revised } from '../../core/model/toolsets.js';
import { quoted } from '../../core/text/printable.js';
import type { Audit } from '../audit/audit.js';
import type { Party } from '../audit/events.js';

/** The revision that an entry has before it is made. */
export const UNMADE = 0;

export interface Shelved<Entry, Value> extends Revised {
  readonly entry: Entry;
  readonly value: Value;
}

export interface ShelfOptions<Entry, Value> {
  readonly kind: 'toolset' | 'description';
  readonly declared: Readonly<Record<string, Entry>>;
  readonly compile: (entry: Entry) => Value;
  /** Told of each entry that was made, changed or removed. */
  readonly onChanged: (name: string) => void;
  readonly prisma: PrismaClient;
  readonly audit: Audit;
}

/** Named entries of one kind, from the config file and from the API. The only writer of `curated_entries`. */
export class Shelf<Entry extends Json, Value> {
  private held = new Map<string, Shelved<Entry, Value>>();
  private readonly oneAtATime = pLimit(1);

  constructor(private options: ShelfOptions<Entry, Value>) {}

  /** By name. */
  all(): Shelved<Entry, Value>[] {
    return [...this.held.values()];
  }

  get isEmpty(): boolean {
    return this.held.size === 0;
  }

  find(name: string): Shelved<Entry, Value> | undefined {
    return this.held.get(name);
  }

  named(name: string): Shelved<Entry, Value> {
    const found = this.find(name);
    if (!found) throw new NotFoundError(`There is no ${this.options.kind} named ${quoted(name)}.`);
    return found;
  }

  load(): Promise<void> {
    return this.oneAtATime(() => this.refresh());
  }

  redeclare(declared: Readonly<Record<string, Entry>>): Promise<void> {
    this.options = { ...this.options, declared };
    return this.load();
  }

  save(name: string, entry: Entry, revision: number, actor: Party): Promise<Shelved<Entry, Value>> {
    return this.oneAtATime(async () => {
      const { kind, prisma, audit } = this.options;
      const before = await this.editable(name, revision);
      const data = { kind, name, entry: JSON.stringify(entry), revision: revision + 1 };
      const after = { name, revision: data.revision, entry };
      await audit.change({ action: `${kind}.set`, actor, before, after }, async () => {
        const { count } = await (before
          ? prisma.curatedEntry.updateMany({ where: { kind, name, revision }, data })
          : prisma.curatedEntry.createMany({ data, skipDuplicates: true }));
        if (count === 0) throw this.overtaken(name);
      });
      await this.refresh();
      return this.named(name);
    });
  }

  /** With no revision, it is removed whatever it holds by now. */
  remove(name: string, revision: number | undefined, actor: Party): Promise<void> {
    return this.oneAtATime(async () => {
      const { kind, prisma, audit } = this.options;
      const before = await this.editable(name, revision);
      await audit.change({ action: `${kind}.remove`, actor, before, after: undefined }, async () => {
        const where = { kind, name, revision: before?.revision };
        if ((await prisma.curatedEntry.deleteMany({ where })).count === 0) throw this.overtaken(name);
      });
      await this.refresh();
    });
  }

  /** What the change starts from, as the record shows it. Undefined for an entry that is to be made. */
  private async editable(
    name: string,
    revision: number | undefined,
  ): Promise<{ name: string; revision: number; entry: Entry } | undefined> {
    const { kind } = this.options;
    await this.refresh();
    if (revision === UNMADE && !this.held.has(name)) return undefined;
    const current = this.named(name);
    if (current.managedBy === 'config')
      throw new ConflictError(`The config file declares the ${kind} ${quoted(name)}; change it there.`);
    if (revision === UNMADE) throw new ConflictError(`There is already a ${kind} named ${quoted(name)}.`);
    if (revision !== undefined && revision !== current.revision) throw this.overtaken(name);
    return { name, revision: current.revision, entry: current.entry };
  }

  private overtaken(name: string): ConflictError {
    return new ConflictError(
      `Someone else has changed the ${this.options.kind} ${quoted(name)} since you read it.`,
    );
  }

  /** An entry that is unchanged keeps its value, and with it whatever that has worked out. */
  private async refresh(): Promise<void> {
    const { kind, declared, compile, onChanged, prisma } = this.options;
    const rows = await prisma.curatedEntry.findMany({ where: { kind } });
    const clash = rows.find(({ name }) => Object.hasOwn(declared, name));
    if (clash) {
      throw new ConflictError(
        `The config file declares the ${kind} ${quoted(clash.name)}, which was also made by API; take it out of the file, start, and remove the other first.`,
      );
    }
    const entries = [
      ...Object.entries(declared).map(([name, entry]) => ({
        name,
        entry,
        revision: 1,
        managedBy: 'config' as const,
      })),
      ...rows.map(({ name, entry, revision }) => ({
        name,
        entry: JSON.parse(entry) as Entry,
        revision,
        managedBy: 'api' as const,
      })),
    ].sort((a, b) => (a.name < b.name ? -1 : 1));

    const before = this.held;
    this.held = new Map(
      entries.map((fresh) => {
        const known = before.get(fresh.name);
        const isSame =
          known?.revision === fresh.revision && JSON.stringify(known.entry) === JSON.stringify(fresh.entry);
        return [fresh.name, isSame ? known : { ...fresh, value: compile(fresh.entry) }];
      }),
    );
    for (const name of new Set([...before.keys(), ...this.held.keys()]))
      if (before.get(name) !== this.held.get(name)) onChanged(name);
  }
}
