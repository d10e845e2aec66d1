import { randomUUID } from 'node:crypto';
import type { Alert as Row, PrismaClient } from '../../core/db/generated/client.js';
import { parseJson } from '../../core/json/parse.js';
import { asObject, type JsonObject } from '../../core/json/value.js';
import { writeJson } from '../../core/json/write.js';
import type { Alert, Subject } from '../../core/model/alerts.js';
import { ConflictError, NotFoundError } from '../../core/model/errors.js';
import { shorten, storable } from '../../core/text/printable.js';
import type { Audit } from '../audit/audit.js';
import type { Party } from '../audit/events.js';
import type { Notifier } from './notifier.js';

/** A server that never stops changing must not bury the others' alerts. Its definitions stay held regardless. */
const MAX_OPEN_PER_NAME = 3;
const MAX_OPEN_PER_SERVER = 1000;
const MAX_LISTED = 5000;

export interface Held {
  readonly subject: Subject;
  readonly name: string;
  readonly fingerprint: string;
  readonly raw: JsonObject;
}

export interface NewAlert
  extends Pick<Alert, 'kind' | 'severity' | 'message'>, Partial<Pick<Alert, 'changes' | 'findings'>> {
  readonly server: Party;
  readonly held?: Held;
}

type Stored = Row & { readonly server: Party };

const WITH_SERVER = { server: { select: { id: true, name: true } } } as const;

/** The only writer of the `alerts` table. */
export class Alerts {
  constructor(
    private readonly prisma: PrismaClient,
    private readonly audit: Audit,
    private readonly notifier: Notifier,
  ) {}

  /** One definition raises one alert, however often it is seen. */
  async raise({
    server,
    held,
    kind,
    severity,
    message,
    changes = [],
    findings = [],
  }: NewAlert): Promise<void> {
    const { alert } = this.prisma;
    const open = { serverId: server.id, status: 'open' };
    if ((await alert.count({ where: open })) >= MAX_OPEN_PER_SERVER) return;

    const id = randomUUID();
    const name = held && held.subject !== 'instructions' ? storable(shorten(held.name, 500)) : null;
    const shownFindings = findings.map((finding) => ({
      rule: finding.rule,
      severity: finding.severity,
      message: finding.message,
    }));
    const details = JSON.stringify({ changes, findings: shownFindings });
    const subject = held && {
      subject: held.subject,
      name,
      fingerprint: held.fingerprint,
      definition: writeJson(held.raw),
    };
    const data = [{ id, serverId: server.id, kind, severity, message, details, ...subject }];
    if ((await alert.createMany({ data, skipDuplicates: true })).count === 0) return;

    if (held) await this.supersedeOlder({ ...open, subject: held.subject, name });
    this.audit.note({ action: 'alert.raised', server, details: { id, kind, severity, message } });
    await this.notifier.send('alerts', 'alert.raised', message, `/alerts/${id}`, {
      id,
      kind,
      severity,
      server: server.name,
      tool: name,
    });
  }

  /** Oldest first. */
  async list(status: Alert['status']): Promise<Alert[]> {
    const where = { status, server: { active: true } };
    const rows = await this.prisma.alert.findMany({
      where,
      include: WITH_SERVER,
      orderBy: { createdAt: 'desc' },
      take: MAX_LISTED,
    });
    return rows.reverse().map(shown);
  }

  async find(id: string): Promise<Alert> {
    return shown(await this.read(id));
  }

  /** `release` serves the very definition that the alert showed, and not whatever the server says by now. */
  async resolve(
    id: string,
    status: 'accepted' | 'dismissed',
    admin: Party,
    release: (server: string, held: Pick<Held, 'subject' | 'raw'>) => Promise<void>,
  ): Promise<Alert> {
    const row = await this.read(id);
    if (row.status === status) return shown(row);
    if (row.status === 'accepted')
      throw new ConflictError('This alert was accepted before. To stop the tool, deny it in the policy.');
    const about = { id, kind: row.kind, subject: row.subject, name: row.name, fingerprint: row.fingerprint };
    const change = {
      actor: admin,
      server: row.server,
      before: { ...about, status: row.status },
      after: { ...about, status },
    };
    return this.audit.change(
      { action: status === 'accepted' ? 'alert.accept' : 'alert.dismiss', ...change },
      async () => {
        const raw = row.definition === null ? undefined : asObject(parseJson(row.definition));
        if (raw && status === 'accepted')
          await release(row.server.name, { subject: row.subject as Subject, raw });
        const data = { status, resolvedBy: admin.name, resolvedAt: new Date() };
        return shown(await this.prisma.alert.update({ where: { id }, data, include: WITH_SERVER }));
      },
    );
  }

  private async supersedeOlder(where: Partial<Row>): Promise<void> {
    const { alert } = this.prisma;
    const older = await alert.findMany({
      where,
      select: { id: true },
      orderBy: { createdAt: 'desc' },
      skip: MAX_OPEN_PER_NAME,
    });
    await alert.updateMany({
      where: { id: { in: older.map(({ id }) => id) } },
      data: { status: 'superseded' },
    });
  }

  private async read(id: string): Promise<Stored> {
    const row = await this.prisma.alert.findFirst({
      where: { id, server: { active: true } },
      include: WITH_SERVER,
    });
    if (!row) throw new NotFoundError(`There is no alert with the id ${id}.`);
    return row;
  }
}

function shown({
  id,
  kind,
  severity,
  status,
  server,
  subject,
  name,
  message,
  details,
  createdAt,
  resolvedBy,
}: Stored): Alert {
  const alert = { id, kind, severity, status, server: server.name, subject, tool: name, message, resolvedBy };
  return { ...alert, ...JSON.parse(details), createdAt: createdAt.toISOString() } as Alert;
}
