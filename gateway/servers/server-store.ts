import type { Prisma, PrismaClient, Server as Row } from '../../core/db/generated/client.js';
import { parseJson } from '../../core/json/parse.js';
import { digestOf, writeJson } from '../../core/json/write.js';
import { ConflictError } from '../../core/model/errors.js';
import type { Installation } from '../../core/model/sandbox.js';
import {
  type ServerDefinition,
  type ServerSpec,
  serverSpecSchema,
  sourceOf,
} from '../../core/model/server.js';
import type { GivenClass } from './risk.js';
import type { Survey } from './survey.js';

/** A server with what earlier runs learned of it, as far as that still applies to its entry. */
export interface StoredServer extends ServerDefinition {
  readonly managedBy: 'config' | 'api';
  readonly isEnabled: boolean;
  readonly grants: readonly string[];
  readonly installation?: Installation;
  readonly classes: ReadonlyMap<string, GivenClass>;
  readonly survey?: Survey;
}

export type Declared = Readonly<Record<string, ServerSpec>>;

/** The only writer of the `servers` table. */
export class ServerStore {
  constructor(private readonly prisma: PrismaClient) {}

  /** Brings the table in line with the config file. */
  async sync(declared: Declared): Promise<void> {
    const { server } = this.prisma;
    const names = Object.keys(declared);
    const clash = await server.findFirst({ where: { managedBy: 'api', name: { in: names } } });
    if (clash) {
      throw new ConflictError(
        `The config file declares "${clash.name}", which is also the name of a server added by API; rename it, or start without it and run: gatehouse server remove ${clash.name}`,
      );
    }
    await this.prisma.$transaction([
      server.createMany({ data: names.map((name) => ({ name, managedBy: 'config' })), skipDuplicates: true }),
      server.updateMany({ where: { managedBy: 'config' }, data: { active: false } }),
      server.updateMany({ where: { name: { in: names } }, data: { active: true } }),
    ]);
  }

  /** Every server to run. Another replica's config file may differ for a while, so this one's own decides. */
  async all(declared: Declared): Promise<StoredServer[]> {
    const where = { OR: [{ managedBy: 'api' }, { name: { in: Object.keys(declared) } }] };
    const rows = await this.prisma.server.findMany({ where });
    return rows.map((row) => restore(row, row.spec === null ? declared[row.name] : JSON.parse(row.spec)));
  }

  /**
   * A name that the config file once used is free again, but its id and all that binds to it are not inherited.
   * Its egress list is stored as grants, which can be changed later.
   */
  async add({ id, name, spec }: ServerDefinition, enabled: boolean): Promise<StoredServer> {
    const [, row] = await this.prisma.$transaction([
      this.prisma.server.deleteMany({ where: { name, active: false } }),
      this.prisma.server.create({
        data: { id, name, managedBy: 'api', enabled, ...columnsOf(spec) },
      }),
    ]);
    return restoreOwn(row);
  }

  /** A server that is managed by API. */
  async read(id: string): Promise<StoredServer> {
    return restoreOwn(await this.prisma.server.findUniqueOrThrow({ where: { id } }));
  }

  async pinCounts(): Promise<Map<string, number>> {
    const counts = await this.prisma.pin.groupBy({ by: ['serverId'], _count: true });
    return new Map(counts.map(({ serverId, _count }) => [serverId, _count]));
  }

  async revisionOf(id: string): Promise<number> {
    const row = await this.prisma.server.findUnique({ where: { id }, select: { revision: true } });
    return row?.revision ?? 0;
  }

  /** False where the entry is no longer at that revision. */
  async saveEntry(id: string, spec: ServerSpec, revision: number): Promise<boolean> {
    const data = { ...columnsOf(spec), revision: revision + 1 };
    return (await this.prisma.server.updateMany({ where: { id, revision }, data })).count > 0;
  }

  saveEnabled(id: string, enabled: boolean): Promise<void> {
    return this.update(id, { enabled });
  }

  async remove(id: string): Promise<void> {
    await this.prisma.server.deleteMany({ where: { id } });
  }

  saveInstall({ id, spec }: ServerDefinition, installation: Installation): Promise<void> {
    return this.update(id, { source: sourceKey(spec), installation: JSON.stringify(installation) });
  }

  saveClasses(id: string, classes: ReadonlyMap<string, GivenClass>): Promise<void> {
    return this.update(id, { classes: JSON.stringify([...classes]) });
  }

  saveSurvey({ id, spec }: ServerDefinition, survey: Survey): Promise<void> {
    return this.update(id, { survey: writeJson(survey), surveyedWith: launchKey(spec) });
  }

  saveGrants(id: string, grants: readonly string[]): Promise<void> {
    return this.update(id, { grants: [...grants], revision: { increment: 1 } });
  }

  private async update(id: string, data: Prisma.ServerUpdateManyMutationInput): Promise<void> {
    await this.prisma.server.updateMany({ where: { id }, data });
  }
}

function columnsOf(spec: ServerSpec): Pick<Row, 'spec' | 'grants'> {
  return { spec: JSON.stringify({ ...spec, egress: [] }), grants: spec.egress };
}

function restoreOwn(row: Row): StoredServer {
  return restore(row, JSON.parse(row.spec ?? 'null'));
}

function restore(row: Row, entry: unknown): StoredServer {
  const spec = serverSpecSchema.parse(entry);
  const sameSource = row.source === sourceKey(spec);
  const sameLaunch = row.surveyedWith === launchKey(spec);
  return {
    id: row.id,
    name: row.name,
    spec,
    managedBy: row.managedBy === 'api' ? 'api' : 'config',
    isEnabled: row.enabled,
    grants: row.grants,
    installation: sameSource && row.installation ? (JSON.parse(row.installation) as Installation) : undefined,
    classes: new Map(JSON.parse(row.classes) as [string, GivenClass][]),
    survey: sameLaunch && row.survey ? (parseJson(row.survey) as Survey) : undefined,
  };
}

function sourceKey(spec: ServerSpec): string {
  return digestOf({ ...sourceOf(spec) });
}

/** The parts of an entry that can change what a server lists. */
function launchKey(spec: ServerSpec): string {
  const { bin, args, env, headers, mounts, http } = spec;
  return digestOf({ ...sourceOf(spec), bin, args, env, headers, mounts, http });
}
