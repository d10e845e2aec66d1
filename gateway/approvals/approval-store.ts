import { randomUUID } from 'node:crypto';
import type { Approval as Row, Prisma, PrismaClient } from '../../core/db/generated/client.js';
import type { Approval, ApprovalStatus } from '../../core/model/consent.js';
import type { Keys } from '../../core/secrets/keys.js';
import type { Summary, Terms } from './terms.js';

const MAX_ARGUMENTS_LENGTH = 256 * 1024;
const MAX_LISTED = 1000;
/** Longer than any allowance lasts. The audit trail keeps the history. */
const KEPT_AFTER_EXPIRY_MS = 2 * 86_400_000;

export const OPEN: ApprovalStatus[] = ['pending', 'granted'];

export interface StoredApproval extends Omit<Row, 'summary' | 'status'> {
  readonly summary: Summary;
  readonly status: ApprovalStatus;
}

export interface NewApproval {
  readonly terms: Terms;
  readonly record: Pick<Summary, 'call' | 'state'>;
  readonly argumentsText: string;
  readonly askedWith?: string;
  readonly lifetimeMs: number;
}

/** The only writer of the `approvals` table. Every change of status is one conditional update, so it happens once. */
export class ApprovalStore {
  constructor(
    private readonly prisma: PrismaClient,
    private readonly keys: Keys,
  ) {}

  async create({
    terms,
    record,
    argumentsText,
    askedWith,
    lifetimeMs,
  }: NewApproval): Promise<StoredApproval> {
    const id = randomUUID();
    const { binding, allowance, ...demands } = terms;
    const summary: Summary = {
      ...demands,
      ...record,
      argumentsTruncated: argumentsText.length > MAX_ARGUMENTS_LENGTH,
    };
    const sealed = this.keys.keyring.seal(
      Buffer.from(argumentsText.slice(0, MAX_ARGUMENTS_LENGTH)),
      `approval ${id}`,
    );
    const expiresAt = new Date(Date.now() + lifetimeMs);
    const data = {
      id,
      userId: record.call.actorId,
      binding,
      allowance,
      askedWith,
      expiresAt,
      status: 'pending',
    };
    return restored(
      await this.prisma.approval.create({
        data: { ...data, summary: JSON.stringify(summary), arguments: sealed },
      }),
    );
  }

  /** The open approvals with these very terms, and any allowance that covers them. */
  matching({ binding, allowance }: Terms): Promise<StoredApproval[]> {
    const now = new Date();
    return this.read({
      OR: [
        { binding, expiresAt: { gt: now } },
        { allowance, allowedUntil: { gt: now } },
      ],
    });
  }

  async find(id: string): Promise<StoredApproval | undefined> {
    return (await this.read({ id }))[0];
  }

  /** Reads on until enough are visible, so that other people's requests cannot crowd a viewer's out. */
  async pending(isVisible: (approval: StoredApproval) => boolean): Promise<StoredApproval[]> {
    const visible: StoredApproval[] = [];
    for (let skip = 0; visible.length < MAX_LISTED; skip += MAX_LISTED) {
      const page = await this.read({ status: 'pending', expiresAt: { gt: new Date() } }, skip);
      visible.push(...page.filter(isVisible));
      if (page.length < MAX_LISTED) break;
    }
    return visible;
  }

  overdue(): Promise<StoredApproval[]> {
    return this.read({ status: { in: OPEN }, expiresAt: { lte: new Date() } });
  }

  openOf(userId: string): Promise<StoredApproval[]> {
    return this.read({ userId, status: { in: OPEN } });
  }

  countOpen(userId: string): Promise<number> {
    return this.prisma.approval.count({ where: { userId, status: { in: OPEN } } });
  }

  /** False if it was no longer in one of the states `from`, or has expired. */
  async move(
    id: string,
    from: readonly ApprovalStatus[],
    data: Partial<Row> & { status: ApprovalStatus },
  ): Promise<boolean> {
    const closing = OPEN.includes(data.status) ? {} : { binding: null, arguments: null };
    const unexpired = data.status === 'expired' ? {} : { expiresAt: { gt: new Date() } };
    const where = { id, status: { in: [...from] }, ...unexpired };
    return (await this.prisma.approval.updateMany({ where, data: { ...data, ...closing } })).count === 1;
  }

  async forgetOld(): Promise<void> {
    const where = { status: { notIn: OPEN }, expiresAt: { lt: new Date(Date.now() - KEPT_AFTER_EXPIRY_MS) } };
    await this.prisma.approval.deleteMany({ where });
  }

  shown(approval: StoredApproval): Omit<Approval, 'mayGrant' | 'mayRefuse'> {
    const { id, status, grantedBy, createdAt, expiresAt, summary } = approval;
    const { effect, rules, rememberMinutes, argumentsTruncated, call } = summary;
    const args = approval.arguments && this.keys.keyring.open(approval.arguments, `approval ${id}`);
    return {
      id,
      status: OPEN.includes(status) && expiresAt <= new Date() ? 'expired' : status,
      effect,
      actor: call.actor,
      method: call.method,
      server: call.server ?? '',
      tool: call.tool ?? null,
      target: call.target ?? null,
      argumentsText: args?.toString() ?? null,
      argumentsTruncated,
      rules,
      rememberMinutes,
      grantedBy,
      callId: call.id,
      createdAt: createdAt.toISOString(),
      expiresAt: expiresAt.toISOString(),
    };
  }

  private async read(where: Prisma.ApprovalWhereInput, skip = 0): Promise<StoredApproval[]> {
    return (
      await this.prisma.approval.findMany({ where, orderBy: { createdAt: 'asc' }, skip, take: MAX_LISTED })
    ).map(restored);
  }
}

function restored(row: Row): StoredApproval {
  return { ...row, summary: JSON.parse(row.summary) as Summary, status: row.status as ApprovalStatus };
}
