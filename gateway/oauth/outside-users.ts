import pLimit from 'p-limit';
import type { User as Row } from '../../core/db/generated/client.js';
import { BusyError } from '../../core/model/errors.js';
import { nameSchema } from '../../core/model/sign-in.js';
import { foldCase } from '../../core/text/fold-case.js';
import type { Audit } from '../audit/audit.js';
import { hashOf } from '../identity/principal.js';
import type { Users } from '../identity/users.js';
import type { Assertion } from './claims.js';

const MAX_WAITING = 1000;

/** Finds or makes the user behind a provider's word, by issuer and subject and by nothing else. */
export class OutsideUsers {
  /** A client's first requests come several at once. */
  private readonly oneAtATime = pLimit(1);

  constructor(
    private readonly users: Users,
    private readonly audit: Audit,
  ) {}

  /** Resolves to the user's id. */
  async admit(provider: string, assertion: Assertion): Promise<string> {
    const row = this.rowOf(assertion) ?? (await this.createInTurn(provider, assertion));
    await this.refresh(row, assertion);
    return row.id;
  }

  private rowOf({ issuer, subject }: Assertion): Row | undefined {
    return this.users.findRow((row) => row.subject === subject && row.issuer === issuer);
  }

  private createInTurn(provider: string, assertion: Assertion): Promise<Row> {
    if (this.oneAtATime.pendingCount >= MAX_WAITING)
      throw new BusyError('Too many people are signing in for the first time. Try again shortly.');
    return this.oneAtATime(() => this.create(provider, assertion));
  }

  private async create(provider: string, assertion: Assertion): Promise<Row> {
    const { issuer, subject, email, groups = [] } = assertion;
    if (!this.rowOf(assertion)) {
      const name = this.nameFor(provider, assertion);
      const after = { user: name, issuer, subject, claimedGroups: groups };
      await this.audit.change({ action: 'user.create', before: undefined, after }, async () => {
        const made = await this.users.create({ name, issuer, subject, email, claimedGroups: [...groups] });
        // Another gateway on this database was first.
        if (!made) await this.users.load();
      });
    }
    const row = this.rowOf(assertion);
    if (!row) throw new Error('The name of a new outside identity was taken meanwhile');
    return row;
  }

  /** Policy and the audit trail go by names, so no two people get one, even in different case. */
  private nameFor(provider: string, { issuer, subject, name = subject }: Assertion): string {
    const wanted = nameSchema.safeParse(`${provider}:${name}`).data?.slice(0, 180).toWellFormed();
    const folded = foldCase(wanted ?? '');
    if (wanted && !this.users.findRow((row) => foldCase(row.name) === folded)) return wanted;
    return `${wanted ?? `${provider}:`}#${hashOf(`${issuer} ${subject}`).slice(0, 12)}`;
  }

  /** An older token must not bring back a group that a newer one took away. */
  private async refresh(row: Row, { issuedAt, email, groups: given }: Assertion): Promise<void> {
    const groups = given ?? row.claimedGroups;
    const knownAt = Math.floor((row.lastSignInAt?.getTime() ?? 0) / 1000) * 1000;
    const isSame = JSON.stringify(groups) === JSON.stringify(row.claimedGroups);
    if (issuedAt < knownAt || (isSame && issuedAt === knownAt)) return;
    const store = (): Promise<void> =>
      this.users.note(
        row.id,
        { email, lastSignInAt: new Date(issuedAt), claimedGroups: given && [...given] },
        // A token tells its time only to the second.
        new Date(issuedAt + 999),
      );
    if (isSame) return store();
    const [before, after] = [row.claimedGroups, groups].map((claimedGroups) => ({
      user: row.name,
      claimedGroups,
    }));
    return this.audit.change({ action: 'user.update', before, after }, store);
  }
}
