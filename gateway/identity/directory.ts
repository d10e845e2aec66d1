import { randomBytes, randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import type { Prisma, PrismaClient, Token as Row } from '../../core/db/generated/client.js';
import { type IssuedToken, type Role, TOKEN_KINDS } from '../../core/model/api.js';
import { NotFoundError } from '../../core/model/errors.js';
import type { SignInSettings } from '../../core/model/sign-in.js';
import { quoted } from '../../core/text/printable.js';
import { type Credential, credentialOf, isInForce, isToken, unstoredCredential } from './credential.js';
import {
  type CredentialKind,
  hashOf,
  type Person,
  type Principal,
  type User,
  whyInactive,
} from './principal.js';
import { Users } from './users.js';

const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;
const EXPIRY_CHECK_MS = 1000;
const LAST_USED_STEP_MS = 60_000;
const EXPIRED_TOKENS_KEPT_MS = 30 * DAY_MS;

type Terms = Pick<
  Prisma.TokenCreateManyInput,
  'name' | 'servers' | 'expiresAt' | 'clientId' | 'endpoint' | 'grantId'
>;

export function newToken(kind: CredentialKind): string {
  return `gth_${kind.replace('-', '')}_${randomBytes(32).toString('base64url')}`;
}

/**
 * Users and their credentials. Authentication reads memory only. `revoked` tells of every way in which a
 * credential stops working: revocation, expiry, and its user being disabled or unmapped.
 */
export class Directory extends EventEmitter<{ revoked: [tokenId: string] }> {
  readonly users: Users;
  private readonly byId = new Map<string, Credential>();
  private readonly idsByHash = new Map<string, string>();
  private checkedAt = Date.now();

  constructor(
    private readonly prisma: PrismaClient,
    readonly settings: SignInSettings,
  ) {
    super();
    setInterval(() => this.endExpired(), EXPIRY_CHECK_MS).unref();
    this.users = new Users(prisma, settings.providers).on('changed', (userId) => {
      for (const { id, holder } of this.byId.values())
        if ((userId ?? holder.id) === holder.id && holder.state !== 'active') this.emit('revoked', id);
    });
  }

  /** With `ids`, reads only the users and credentials that have them. */
  async load(ids?: readonly string[]): Promise<void> {
    const gone = new Set((ids ?? [...this.byId.keys()]).filter((id) => this.byId.get(id)?.stored));
    // One that is made and revoked here while the rows are read must not come back.
    const ended = new Set<string>();
    const note = (id: string): unknown => this.byId.has(id) || ended.add(id);
    this.on('revoked', note);
    try {
      const rows = await this.prisma.token.findMany({
        where: { id: ids && { in: [...ids] }, revokedAt: null },
      });
      await this.users.load(ids && [...ids, ...rows.map(({ userId }) => userId)]);
      for (const row of rows) {
        const isSpent = !isToken(row.kind) && row.expiresAt !== null && row.expiresAt < new Date();
        if (!gone.delete(row.id) && !ended.has(row.id) && !isSpent) this.remember(row);
      }
    } finally {
      this.off('revoked', note);
    }
    for (const id of gone) this.forget(id);
  }

  /** A credential of one kind is worth nothing as another, so that a model cannot grant its own confirmation. */
  authenticate(token: string | undefined, kind: CredentialKind): Principal | undefined {
    const credential = this.lookUp(token);
    return credential?.kind === kind && isInForce(credential) ? this.use(credential) : undefined;
  }

  /** Why `authenticate` found nobody, where there is more to say than that the token is unknown. */
  whyRefused(token: string | undefined, kind: CredentialKind): string | undefined {
    const credential = this.lookUp(token);
    if (!credential || !isToken(credential.kind)) return undefined;
    if (credential.kind !== kind)
      return `This is an ${credential.kind} token, and an ${kind} token is needed.`;
    if (credential.holder.state !== 'active') return whyInactive(credential.holder);
    return `This token expired at ${new Date(credential.expiresAt).toISOString()}.`;
  }

  /** In force or not. */
  lookUp(token: string | undefined): Credential | undefined {
    return token === undefined ? undefined : this.find(this.idsByHash.get(hashOf(token)));
  }

  find(id: string | undefined): Credential | undefined {
    return id === undefined ? undefined : this.byId.get(id);
  }

  /** Notes the use, with at most one write a minute that no request waits for. */
  use({ id, stored, principal }: Credential): Principal {
    const now = Date.now();
    if (stored && now - stored.lastUsedAt >= LAST_USED_STEP_MS) {
      stored.lastUsedAt = now;
      // The next minute tries again.
      this.prisma.token
        .updateMany({ where: { id }, data: { lastUsedAt: new Date(now) } })
        .catch(() => undefined);
    }
    return principal;
  }

  /** For a request that was authenticated some time ago. */
  wasRevoked(tokenId: string): boolean {
    const credential = this.byId.get(tokenId);
    return !credential || !isInForce(credential);
  }

  findUser(name: string): Person | undefined {
    const wanted = name.normalize('NFC');
    const row = this.users.findRow((candidate) => candidate.name === wanted);
    return row && this.users.person(row.id);
  }

  userNamed(name: string): Person {
    const user = this.findUser(name);
    if (!user) throw new NotFoundError(`There is no user named ${quoted(name)}.`);
    return user;
  }

  ensureUser(name: string, groups: readonly string[], roles: readonly Role[]): Promise<Person> {
    return this.users.ensure(name, groups, roles);
  }

  /** When a credential made now expires, unless its maker says otherwise. */
  defaultExpiry(kind: CredentialKind): Date {
    const { tokenDays, consoleHours, oauth } = this.settings;
    const lifetimes = {
      mcp: tokenDays * DAY_MS,
      api: tokenDays * DAY_MS,
      console: consoleHours * HOUR_MS,
      'sign-in': DAY_MS,
      grant: oauth.grantDays * DAY_MS,
      access: oauth.accessTokenSeconds * 1000,
    };
    return new Date(Date.now() + lifetimes[kind]);
  }

  async issue(
    user: User,
    kind: CredentialKind,
    terms: Terms = {},
    token = newToken(kind),
  ): Promise<IssuedToken> {
    const { expiresAt = this.defaultExpiry(kind) } = terms;
    const data = { ...terms, userId: user.id, kind, hash: hashOf(token), expiresAt };
    return { id: this.remember(await this.prisma.token.create({ data })).id, token };
  }

  /** An `api` token that lasts as long as this process and is never stored. */
  acceptForThisRun(user: User, token: string): void {
    const id = randomUUID();
    this.byId.set(id, unstoredCredential(id, 'api', this.users.person(user.id)));
    this.idsByHash.set(hashOf(token), id);
  }

  /** Takes note of a provider's token, which is not stored, so that what happens to its user reaches its sessions. */
  acceptOutside(tokenId: string, holder: Person): Principal {
    const known = this.byId.get(tokenId);
    if (known?.holder === holder) return known.principal;
    const credential = unstoredCredential(tokenId, 'access', holder);
    this.byId.set(tokenId, credential);
    return credential.principal;
  }

  /** False if it was revoked before, which is what makes a sign-in code work only once. */
  async revoke(id: string): Promise<boolean> {
    const isFirst = (await this.revokeWhere({ id })) > 0;
    if (!isFirst && (await this.prisma.token.count({ where: { id } })) === 0)
      throw new NotFoundError(`There is no token with the id ${id}.`);
    this.forget(id);
    return isFirst;
  }

  /** Ends a user's console sessions and unspent links. */
  async signOut(userId: string, keptId?: string): Promise<void> {
    await this.revokeWhere({ userId, kind: { in: ['console', 'sign-in'] }, id: { not: keptId } });
  }

  /** Those that are neither revoked nor expired, oldest first. */
  list(where: Prisma.TokenWhereInput): Promise<Row[]> {
    const unexpired = [{ expiresAt: null }, { expiresAt: { gt: new Date() } }];
    return this.prisma.token.findMany({
      where: { ...where, revokedAt: null, OR: unexpired },
      orderBy: { createdAt: 'asc' },
    });
  }

  async deleteExpired(): Promise<void> {
    const old = { expiresAt: { lt: new Date(Date.now() - EXPIRED_TOKENS_KEPT_MS) } };
    const spent = { expiresAt: { lt: new Date() }, kind: { notIn: [...TOKEN_KINDS] } };
    await this.prisma.token.deleteMany({ where: { OR: [old, spent] } });
  }

  private async revokeWhere(where: Prisma.TokenWhereInput): Promise<number> {
    const rows = await this.prisma.token.updateManyAndReturn({
      where: { ...where, revokedAt: null },
      data: { revokedAt: new Date() },
    });
    for (const { id } of rows) this.forget(id);
    return rows.length;
  }

  private remember(row: Row): Credential {
    const credential = credentialOf(row, this.users.person(row.userId));
    this.byId.set(row.id, credential);
    this.idsByHash.set(row.hash, row.id);
    return credential;
  }

  private forget(id: string): void {
    this.idsByHash.delete(this.byId.get(id)?.stored?.hash ?? '');
    if (this.byId.delete(id)) this.emit('revoked', id);
  }

  private endExpired(): void {
    const [since, now] = [this.checkedAt, Date.now()];
    this.checkedAt = now;
    for (const { id, kind, expiresAt } of this.byId.values()) {
      if (expiresAt > now) continue;
      if (!isToken(kind)) this.forget(id);
      else if (expiresAt > since) this.emit('revoked', id);
    }
  }
}
