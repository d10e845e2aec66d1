import { EventEmitter } from 'node:events';
import { createTwoFilesPatch } from 'diff';
import pLimit from 'p-limit';
import type { PolicyVersion as Row, PrismaClient } from '../../core/db/generated/client.js';
import { ConflictError, NotFoundError } from '../../core/model/errors.js';
import type { PolicyVersion } from '../../core/model/policy.js';
import { storable } from '../../core/text/printable.js';
import type { Audit } from '../audit/audit.js';
import type { Party } from '../audit/events.js';
import { endOf, type Policy } from './compile.js';
import { STARTER_POLICY } from './starter.js';
import { readPolicy, type ReadPolicy } from './text.js';

const MAX_HISTORY = 200;
const MAX_TIMER_MS = 2 ** 31 - 1;
const DIFF_DEADLINE_MS = 1000;

export interface ActivePolicy extends ReadPolicy {
  readonly version: number;
}

export interface PolicyEdit {
  readonly author: Party;
  readonly comment?: string;
  /** The version that the author started from. If another has been saved since, the edit is refused. */
  readonly baseVersion?: number;
}

/** The numbered versions of the policy, and the one in force. Emits `changed` whenever decisions may differ. */
export class PolicyStore extends EventEmitter<{ changed: [] }> {
  /** Until it is loaded there are no rules, so nothing is allowed. */
  active: ActivePolicy = { version: 0, text: '', policy: [] };
  private readonly oneAtATime = pLimit(1);
  private expiry: NodeJS.Timeout | undefined;

  constructor(
    private readonly prisma: PrismaClient,
    private readonly audit: Audit,
    /** The config file's policy, if it has one. */
    private declared: ReadPolicy | undefined,
  ) {
    super();
  }

  get managedBy(): 'config' | 'api' {
    return this.declared ? 'config' : 'api';
  }

  /** A policy that came from the config file goes when the file no longer has it. */
  async load(): Promise<void> {
    const latest = await this.latest();
    const kept = latest && latest.origin !== 'config' ? latest.text : STARTER_POLICY;
    const wanted = this.declared ?? readPolicy(`policy version ${latest?.version}`, kept);
    const [origin, author] = this.declared ? ['config', 'config file'] : ['starter', 'starter policy'];
    if (latest?.text !== wanted.text) await this.append(latest ?? this.active, wanted, origin, author);
    else if (latest.version !== this.active.version) this.activate({ ...wanted, version: latest.version });
  }

  redeclare(declared: ReadPolicy | undefined): Promise<void> {
    return this.oneAtATime(async () => {
      const before = this.declared;
      if (before?.text === declared?.text) return;
      this.declared = declared;
      await this.load().catch((error: unknown) => {
        this.declared = before;
        throw error;
      });
    });
  }

  /** The newest version is in force on every replica, whichever of them stored it. */
  refresh(): Promise<void> {
    return this.oneAtATime(async () => {
      const { version = 0, text = '' } = (await this.latest()) ?? {};
      if (version > this.active.version)
        this.activate({ ...readPolicy(`policy version ${version}`, text), version });
    });
  }

  /** `edit` is given the text in force, and returns the new one. */
  save(
    name: string,
    edit: (text: string) => string,
    { author, comment, baseVersion }: PolicyEdit,
  ): Promise<PolicyVersion> {
    return this.oneAtATime(async () => {
      const { version, text } = this.active;
      if (this.declared) throw new ConflictError('The config file declares the policy; change it there.');
      if (baseVersion !== undefined && baseVersion !== version) {
        throw new ConflictError(
          `The policy is now at version ${version}, not ${baseVersion}. Start from that one.`,
        );
      }
      const next = readPolicy(name, storable(edit(text)));
      if (next.text !== text) await this.append(this.active, next, 'api', author, comment);
      return this.find(this.active.version);
    });
  }

  async find(version: number): Promise<PolicyVersion> {
    const [found] = await this.history(version, 1);
    if (found?.version !== version) throw new NotFoundError(`There is no policy version ${version}.`);
    return found;
  }

  /** Newest first. */
  async history(from = this.active.version, count = MAX_HISTORY): Promise<PolicyVersion[]> {
    const rows = await this.prisma.policyVersion.findMany({
      where: { version: { lte: from } },
      orderBy: { version: 'desc' },
      take: count + 1,
    });
    return rows.slice(0, count).map((row, index) => shown(row, rows[index + 1]));
  }

  stop(): void {
    clearTimeout(this.expiry);
  }

  private latest(): Promise<Row | null> {
    return this.prisma.policyVersion.findFirst({ orderBy: { version: 'desc' } });
  }

  private async append(
    { version: previous, text: before }: Pick<Row, 'version' | 'text'>,
    next: ReadPolicy,
    origin: string,
    author: Party | string,
    comment?: string,
  ): Promise<void> {
    const version = previous + 1;
    const actor = typeof author === 'string' ? undefined : author;
    const row = {
      version,
      origin,
      text: next.text,
      author: actor?.name ?? (author as string),
      comment: comment && storable(comment),
    };
    await this.audit.change(
      {
        action: 'policy.set',
        actor,
        before: { version: previous, text: before },
        after: { version, text: next.text, comment },
      },
      async () => {
        const { count } = await this.prisma.policyVersion.createMany({ data: [row], skipDuplicates: true });
        if (count === 0)
          throw new ConflictError(
            `Someone has just saved version ${version} of the policy. Start from that one.`,
          );
      },
    );
    this.activate({ ...next, version });
  }

  private activate(active: ActivePolicy): void {
    this.active = active;
    this.emit('changed');
    clearTimeout(this.expiry);
    // An exception that runs out changes what clients may list.
    const wait = nextExpiry(active.policy, Date.now()) - Date.now() + 1;
    if (wait < Infinity) this.expiry = setTimeout(() => this.activate(active), Math.min(wait, MAX_TIMER_MS));
  }
}

function nextExpiry(policy: Policy, now: number): number {
  const ends = policy.flatMap(({ rule }) => (rule.except ?? []).map(endOf));
  return ends.reduce((soonest, end) => (end > now ? Math.min(soonest, end) : soonest), Infinity);
}

function shown({ version, author, comment, createdAt, text }: Row, previous: Row | undefined): PolicyVersion {
  const names = [`version ${previous?.version ?? 0}`, `version ${version}`] as const;
  const patch = createTwoFilesPatch(...names, previous?.text ?? '', text, undefined, undefined, {
    timeout: DIFF_DEADLINE_MS,
  });
  const diff = patch?.replace(/^=+\n/, '') ?? 'The two versions differ too much to be compared.';
  return { version, author, comment, createdAt: createdAt.toISOString(), text, diff };
}
