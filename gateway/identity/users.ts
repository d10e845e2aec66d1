import { EventEmitter } from 'node:events';
import type { Prisma, PrismaClient, User as Row } from '../../core/db/generated/client.js';
import type { Role } from '../../core/model/api.js';
import { ConflictError, NotFoundError } from '../../core/model/errors.js';
import type { UserRecord, UserSettings } from '../../core/model/identity.js';
import type { SignInSettings } from '../../core/model/sign-in.js';
import { quoted } from '../../core/text/printable.js';
import { GroupMappings } from './group-mappings.js';
import type { Person } from './principal.js';
import { livePerson, type Standing, standingOf } from './standing.js';

const BUILT_IN_ADMIN = 'admin';

interface Entry {
  row: Row;
  readonly person: Person;
}

/** Local users and outside identities. `changed` names the one whose standing may differ, or none for all. */
export class Users extends EventEmitter<{ changed: [userId: string | undefined] }> {
  readonly mappings: GroupMappings;
  private readonly entries = new Map<string, Entry>();
  private mappingsVersion = 0;

  constructor(
    private readonly prisma: PrismaClient,
    private readonly providers: SignInSettings['providers'],
  ) {
    super();
    this.mappings = new GroupMappings(prisma, providers, () => {
      this.mappingsVersion++;
      this.emit('changed', undefined);
    });
  }

  async load(ids?: string[]): Promise<void> {
    await this.mappings.load();
    for (const row of await this.prisma.user.findMany({ where: { id: ids && { in: ids } } }))
      this.remember(row);
  }

  all(): Person[] {
    return [...this.entries.values()].map(({ person }) => person);
  }

  find(id: string): Person | undefined {
    return this.entries.get(id)?.person;
  }

  findRow(matches: (row: Row) => boolean): Row | undefined {
    for (const { row } of this.entries.values()) if (matches(row)) return row;
    return undefined;
  }

  /** With `claimed`, the person as one token describes them, less the groups that a later one took away. */
  person(id: string, claimed?: readonly string[]): Person {
    const entry = this.entry(id);
    return claimed ? this.follow(entry.row, claimed) : entry.person;
  }

  record(id: string): UserRecord {
    const { row, person } = this.entry(id);
    const { name, groups, disabled, revision, issuer, subject, email, claimedGroups } = row;
    const provider = this.providerOf(row) ?? null;
    return {
      id,
      name,
      groups,
      roles: row.roles as Role[],
      disabled,
      revision,
      state: person.state,
      effective: { groups: person.groups, roles: person.roles },
      outside:
        issuer === null || subject === null ? null : { provider, issuer, subject, email, claimedGroups },
      hasPassword: row.passwordHash !== null,
      builtIn: name === BUILT_IN_ADMIN,
      createdAt: row.createdAt.toISOString(),
      lastSignInAt: row.lastSignInAt?.toISOString() ?? null,
    };
  }

  /** Undefined if the name, or the outside identity, is taken. */
  async create(given: Prisma.UserCreateManyInput): Promise<Person | undefined> {
    const data = [{ groups: [], roles: [], ...given }];
    const [row] = await this.prisma.user.createManyAndReturn({ data, skipDuplicates: true });
    return row && this.remember(row);
  }

  /** Creates the user if new. Groups and roles are added to those it has. */
  async ensure(name: string, groups: readonly string[], roles: readonly Role[]): Promise<Person> {
    const created = await this.create({ name, groups: [...groups], roles: [...roles] });
    if (created) return created;
    await this.prisma.$executeRaw`
      UPDATE users
      SET groups = ARRAY(SELECT DISTINCT unnest(groups || ${groups}::text[]) ORDER BY 1),
          roles = ARRAY(SELECT DISTINCT unnest(roles || ${roles}::text[]) ORDER BY 1),
          revision = revision + 1
      WHERE name = ${name} AND NOT (groups @> ${groups}::text[] AND roles @> ${roles}::text[])`;
    return this.remember(await this.prisma.user.findUniqueOrThrow({ where: { name } }));
  }

  async update(id: string, revision: number, { groups, roles, disabled }: UserSettings): Promise<void> {
    const [row] = await this.prisma.user.updateManyAndReturn({
      where: { id, revision },
      data: { groups: [...groups], roles: [...roles], disabled, revision: revision + 1 },
    });
    if (!row) throw staleRevision();
    this.remember(row);
  }

  /**
   * For what is not an admin's to edit, and so has no revision. What was true `asOf` some time is dropped if the
   * user has signed in since.
   */
  async note(
    id: string,
    data: Partial<Pick<Row, 'passwordHash' | 'email' | 'claimedGroups' | 'lastSignInAt'>>,
    asOf?: Date,
  ): Promise<void> {
    const [row] = await this.prisma.user.updateManyAndReturn({
      where: { id, OR: asOf && [{ lastSignInAt: null }, { lastSignInAt: { lte: asOf } }] },
      data: { ...data, notes: { increment: 1 } },
    });
    if (row) this.remember(row);
    else await this.load([id]);
  }

  private entry(id: string): Entry {
    const entry = this.entries.get(id);
    if (!entry) throw new NotFoundError(`There is no user with the id ${quoted(id)}.`);
    return entry;
  }

  private providerOf({ issuer }: Row): string | undefined {
    return Object.keys(this.providers).find((name) => this.providers[name]?.issuer === issuer);
  }

  private remember(row: Row): Person {
    const entry = this.entries.get(row.id);
    if (!entry) {
      const person = this.follow(row);
      this.entries.set(row.id, { row, person });
      return person;
    }
    const summary = ({ state, groups }: Person): string => JSON.stringify([state, groups]);
    const before = summary(entry.person);
    // Answers to queries can overtake one another.
    const isNewer = row.revision > entry.row.revision;
    if (row.revision >= entry.row.revision && row.notes >= entry.row.notes) entry.row = row;
    if (isNewer || summary(entry.person) !== before) this.emit('changed', row.id);
    return entry.person;
  }

  private follow(first: Row, claimed?: readonly string[]): Person {
    let known: { row: Row; version: number; standing: Standing } | undefined;
    return livePerson(first, () => {
      const { row } = this.entry(first.id);
      if (known?.row !== row || known.version !== this.mappingsVersion) {
        const provider = this.providerOf(row);
        const claims = claimed?.filter((claim) => row.claimedGroups.includes(claim)) ?? row.claimedGroups;
        const mappings = provider ? this.mappings.matching(provider, claims) : undefined;
        known = { row, version: this.mappingsVersion, standing: standingOf(row, mappings) };
      }
      return known.standing;
    });
  }
}

export function staleRevision(): ConflictError {
  return new ConflictError(
    'Somebody else changed this user meanwhile. Load it again, and repeat your change.',
  );
}
