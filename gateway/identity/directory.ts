import { createHash, randomBytes, randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import type { PrismaClient } from '../../core/db/generated/client.js';
import {
  type IssuedToken,
  type Role,
  TOKEN_KINDS,
  type TokenKind,
  type TokenSummary,
} from '../../core/model/api.js';
import { NotFoundError } from '../../core/model/errors.js';
import { quoted } from '../../core/text/printable.js';
import type { CredentialKind, Principal, User } from './principal.js';

const HOUR_MS = 3_600_000;
const LIFETIME_MS: Partial<Record<CredentialKind, number>> = {
  'sign-in': 24 * HOUR_MS,
  console: 12 * HOUR_MS,
};

interface Credential {
  readonly id: string;
  readonly userId: string;
  readonly kind: string;
  readonly expiresAt: Date | null;
}

/** Tokens are 256 random bits, so a plain hash is as good as a slow one. */
function hashOf(token: string): string {
  return createHash('sha256').update(token).digest('hex');
}

export function newToken(kind: CredentialKind): string {
  return `gth_${kind.replace('-', '')}_${randomBytes(32).toString('base64url')}`;
}

/** Users and their credentials. Authentication reads memory only. */
export class Directory extends EventEmitter<{ revoked: [tokenId: string] }> {
  private readonly users = new Map<string, User>();
  private readonly credentials = new Map<string, Credential>();
  private readonly revoked = new Set<string>();

  constructor(private readonly prisma: PrismaClient) {
    super();
  }

  async load(): Promise<void> {
    await this.prisma.token.deleteMany({ where: { expiresAt: { lt: new Date() } } });
    for (const row of await this.prisma.user.findMany()) this.rememberUser(row);
    for (const row of await this.prisma.token.findMany({ where: { revokedAt: null } })) {
      this.credentials.set(row.hash, row);
    }
  }

  /** A credential of one kind is worth nothing as another, so that a model cannot grant its own confirmation. */
  authenticate(token: string | undefined, kind: CredentialKind): Principal | undefined {
    const credential = token === undefined ? undefined : this.credentials.get(hashOf(token));
    if (credential?.kind !== kind || (credential.expiresAt && credential.expiresAt < new Date()))
      return undefined;
    const user = this.users.get(credential.userId);
    return user && { user, tokenId: credential.id };
  }

  /** For a request that was authenticated some time ago. */
  wasRevoked(tokenId: string): boolean {
    return this.revoked.has(tokenId);
  }

  findUser(name: string): User | undefined {
    return [...this.users.values()].find((candidate) => candidate.name === name);
  }

  userNamed(name: string): User {
    const user = this.findUser(name);
    if (!user) throw new NotFoundError(`There is no user named ${quoted(name)}.`);
    return user;
  }

  /** Creates the user if new. Groups and roles are added to those it has. */
  async ensureUser(name: string, groups: readonly string[], roles: readonly Role[]): Promise<User> {
    await this.prisma.user.createMany({ data: [{ name, groups: [], roles: [] }], skipDuplicates: true });
    const [row] = await this.prisma.$queryRaw<User[]>`
      UPDATE users
      SET groups = ARRAY(SELECT DISTINCT unnest(groups || ${groups}::text[]) ORDER BY 1),
          roles = ARRAY(SELECT DISTINCT unnest(roles || ${roles}::text[]) ORDER BY 1)
      WHERE name = ${name}
      RETURNING id, name, groups, roles`;
    if (!row) throw new NotFoundError(`There is no user named ${quoted(name)}.`);
    return this.rememberUser(row);
  }

  async issue(user: User, kind: CredentialKind): Promise<IssuedToken> {
    const token = newToken(kind);
    const lifetime = LIFETIME_MS[kind];
    const expiresAt = lifetime === undefined ? null : new Date(Date.now() + lifetime);
    const row = await this.prisma.token.create({
      data: { userId: user.id, kind, hash: hashOf(token), expiresAt },
    });
    this.credentials.set(row.hash, row);
    return { id: row.id, token };
  }

  /** An `api` token that lasts as long as this process and is never stored. */
  acceptForThisRun(user: User, token: string): void {
    this.credentials.set(hashOf(token), { id: randomUUID(), userId: user.id, kind: 'api', expiresAt: null });
  }

  /** False if it was revoked before, which is what makes a sign-in code work only once. */
  async revoke(id: string): Promise<boolean> {
    const { count } = await this.prisma.token.updateMany({
      where: { id, revokedAt: null },
      data: { revokedAt: new Date() },
    });
    if (count === 0 && (await this.prisma.token.count({ where: { id } })) === 0) {
      throw new NotFoundError(`There is no token with the id ${id}.`);
    }
    for (const [hash, credential] of this.credentials)
      if (credential.id === id) this.credentials.delete(hash);
    this.revoked.add(id);
    this.emit('revoked', id);
    return count > 0;
  }

  async listTokens(): Promise<TokenSummary[]> {
    const rows = await this.prisma.token.findMany({
      where: { kind: { in: [...TOKEN_KINDS] }, revokedAt: null },
      include: { user: true },
      orderBy: { createdAt: 'asc' },
    });
    return rows.map(({ id, kind, createdAt, user }) => ({
      id,
      kind: kind as TokenKind,
      user: user.name,
      groups: user.groups,
      roles: user.roles as Role[],
      createdAt: createdAt.toISOString(),
    }));
  }

  private rememberUser({
    id,
    name,
    groups,
    roles,
  }: Omit<User, 'roles'> & { roles: readonly string[] }): User {
    const user = { id, name, groups, roles: roles as Role[] };
    this.users.set(id, user);
    return user;
  }
}
