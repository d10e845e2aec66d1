import type { Config } from '../../core/config/schema.js';
import type { PrismaClient } from '../../core/db/generated/client.js';
import type { ToolsetSpec } from '../../core/model/toolsets.js';
import { CHANGE_KINDS } from '../../core/upstream/connection.js';
import type { Audit } from '../audit/audit.js';
import type { Audience, Listener } from '../mcp/audience.js';
import type { Definition, Tool } from '../servers/definition.js';
import { serverOfName } from '../servers/exposed-names.js';
import { Replacement } from './replacement.js';
import { Shelf } from './shelf.js';
import { namesOf, Toolset } from './toolset.js';

export function baseOfToolset(name: string): string {
  return `/toolsets/${name}`;
}

/** What admins have made of the servers' tools: named subsets, and better descriptions. */
export class Curation {
  readonly toolsets: Shelf<ToolsetSpec, Toolset>;
  readonly descriptions: Shelf<string, Replacement>;

  constructor(
    config: Pick<Config, 'toolsets' | 'descriptions'>,
    prisma: PrismaClient,
    audit: Audit,
    audience: Audience,
  ) {
    this.toolsets = new Shelf({
      kind: 'toolset',
      declared: config.toolsets,
      compile: (entry) => new Toolset(entry),
      onChanged: (name) => {
        const isThere = ({ scope }: Listener): boolean => scope.base === baseOfToolset(name);
        if (this.toolsets.find(name)) audience.announceWhere(isThere, CHANGE_KINDS);
        else audience.closeWhere(isThere);
      },
      prisma,
      audit,
    });
    this.descriptions = new Shelf({
      kind: 'description',
      declared: config.descriptions,
      compile: (text) => new Replacement(text),
      onChanged: (name) =>
        audience.announceWhere(({ scope }) => scope.find(serverOfName(name)) !== undefined, ['tools']),
      prisma,
      audit,
    });
  }

  async load(): Promise<void> {
    await Promise.all([this.toolsets.load(), this.descriptions.load()]);
  }

  /** A tool as clients are shown it. A toolset's own description goes before the one for every URL. */
  shown(server: string, tool: Tool, toolset?: Toolset): Definition {
    if (this.descriptions.isEmpty && !toolset?.replacements.size) return tool;
    const [own, exposed] = namesOf(server, tool);
    const replacement =
      toolset?.replacements.get(own) ??
      toolset?.replacements.get(exposed) ??
      (this.descriptions.find(own) ?? this.descriptions.find(exposed))?.value;
    return replacement?.of(server, tool) ?? tool;
  }
}
