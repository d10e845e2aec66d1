import type { PrismaClient } from '../../core/db/generated/client.js';
import type { Role } from '../../core/model/api.js';
import { ConflictError, InputError, NotFoundError } from '../../core/model/errors.js';
import type { GroupMapping } from '../../core/model/identity.js';
import type { SignInSettings } from '../../core/model/sign-in.js';
import { quoted } from '../../core/text/printable.js';
import { hashOf } from './principal.js';

export type NewMapping = Omit<GroupMapping, 'id' | 'managedBy'>;

/** What providers' groups mean here: those in the config file, and those added since. */
export class GroupMappings {
  private readonly declared: readonly GroupMapping[];
  private stored: readonly GroupMapping[] = [];

  constructor(
    private readonly prisma: PrismaClient,
    private readonly providers: SignInSettings['providers'],
    private readonly onChanged: () => void,
  ) {
    this.declared = Object.entries(providers).flatMap(([provider, { mappings }]) =>
      Object.entries(mappings).map(([claim, given]) => ({
        id: `${provider}-${hashOf(claim).slice(0, 16)}`,
        provider,
        claim,
        ...given,
        managedBy: 'config' as const,
      })),
    );
  }

  async load(): Promise<void> {
    const before = this.stored;
    const rows = await this.prisma.groupMapping.findMany({
      orderBy: [{ provider: 'asc' }, { claim: 'asc' }],
    });
    // What was read may be older than a change made here meanwhile.
    if (this.stored !== before) return this.load();
    // A mapping is never edited, so its id says all.
    const known = new Set(before.map(({ id }) => id));
    if (rows.length === known.size && rows.every(({ id }) => known.has(id))) return;
    this.stored = rows.map((row) => ({ ...row, roles: row.roles as Role[], managedBy: 'api' }));
    this.onChanged();
  }

  list(): GroupMapping[] {
    return [...this.declared, ...this.stored];
  }

  /** A claim is matched exactly, and only against its own provider's mappings. */
  matching(provider: string, claimed: readonly string[]): GroupMapping[] {
    return this.list().filter((mapping) => mapping.provider === provider && claimed.includes(mapping.claim));
  }

  withId(id: string): GroupMapping {
    const mapping = this.list().find((candidate) => candidate.id === id);
    if (!mapping) throw new NotFoundError(`There is no mapping with the id ${quoted(id)}.`);
    return mapping;
  }

  async add({ provider, claim, groups, roles }: NewMapping): Promise<GroupMapping> {
    if (!Object.hasOwn(this.providers, provider))
      throw new InputError(`There is no provider named ${quoted(provider)} under "signIn.providers".`);
    const data = [{ provider, claim, groups: [...groups], roles: [...roles] }];
    const [row] =
      this.matching(provider, [claim]).length > 0
        ? []
        : await this.prisma.groupMapping.createManyAndReturn({ data, skipDuplicates: true });
    if (!row) throw new ConflictError(`${quoted(claim)} is mapped already. Remove that mapping first.`);
    const mapping = { id: row.id, provider, claim, groups, roles, managedBy: 'api' } as const;
    this.stored = [...this.stored.filter(({ id }) => id !== row.id), mapping];
    this.onChanged();
    return mapping;
  }

  async remove({ id, managedBy }: GroupMapping): Promise<void> {
    if (managedBy === 'config')
      throw new ConflictError('This mapping is in the config file. Change it there.');
    await this.prisma.groupMapping.deleteMany({ where: { id } });
    this.stored = this.stored.filter((mapping) => mapping.id !== id);
    this.onChanged();
  }
}
