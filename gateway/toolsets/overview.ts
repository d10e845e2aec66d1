import { remembered } from '../../core/async/remembered.js';
import type { Json } from '../../core/json/value.js';
import type {
  DescriptionStatus,
  ListCost,
  ToolsetPreview,
  ToolsetSpec,
  ToolsetStatus,
  ToolsetTool,
  UsableToolset,
} from '../../core/model/toolsets.js';
import { compileGlob } from '../../core/text/glob.js';
import { quoted } from '../../core/text/printable.js';
import { nearest } from '../../core/text/suggest.js';
import { factsOf } from '../calls/facts.js';
import type { User } from '../identity/principal.js';
import { decide } from '../policy/decide.js';
import type { PolicyStore } from '../policy/policy-store.js';
import type { Definition, Tool } from '../servers/definition.js';
import { serverOfName } from '../servers/exposed-names.js';
import type { ManagedServer } from '../servers/managed-server.js';
import type { ServerRegistry } from '../servers/registry.js';
import { classify } from '../servers/risk.js';
import { toolsOf } from '../servers/status.js';
import { compactTools } from './compact/definitions.js';
import { baseOfToolset, type Curation } from './curation.js';
import type { Shelved } from './shelf.js';
import { namesOf, Toolset } from './toolset.js';

/** Some clients refuse a longer list. */
const MOST_TOOLS_FOR_ALL_CLIENTS = 128;
const MAX_WARNINGS = 20;

/** The estimate belongs to the scanner, so it is handed in. */
export type EstimateTokens = (definition: Json) => number;

export interface OverviewParts {
  readonly curation: Curation;
  readonly registry: ServerRegistry;
  readonly policies: PolicyStore;
}

interface Member {
  readonly server: ManagedServer;
  readonly tool: Tool;
  readonly shown: Definition;
}

/** What toolsets hold and what they cost, for people to read. No call passes through here. */
export class Overview {
  private readonly tokens = new WeakMap<Definition, number>();

  constructor(
    private readonly parts: OverviewParts,
    private readonly estimate: EstimateTokens,
    private readonly publicUrl: () => string,
  ) {}

  statusOf({ value, ...shelved }: Shelved<ToolsetSpec, Toolset>): ToolsetStatus {
    const cost = this.costOf(this.membersOf(value));
    return {
      ...shelved,
      url: this.urlOf(shelved.name),
      ...cost,
      warnings: this.warningsOn(shelved.entry, cost),
    };
  }

  preview(entry: ToolsetSpec): ToolsetPreview {
    const members = this.membersOf(new Toolset(entry));
    const cost = this.costOf(members);
    return {
      ...cost,
      warnings: this.warningsOn(entry, cost),
      members: members.map((member) => this.rowOf(member)),
    };
  }

  /** Those in which policy leaves this user a tool. */
  usableBy(user: User): UsableToolset[] {
    return this.parts.curation.toolsets.all().flatMap(({ name, entry: { summary, compact }, value }) => {
      const cost = this.costOf(this.membersOf(value, user));
      return cost.tools > 0 ? { name, summary, url: this.urlOf(name), compact, ...cost } : [];
    });
  }

  /** Of `/mcp`: for one user, or before policy. */
  costOfEverything(user?: User): ListCost {
    return this.costOf(this.membersOf(undefined, user));
  }

  descriptionOf({ name, managedBy, revision, entry }: Shelved<string, unknown>): DescriptionStatus {
    const tool = this.toolNamed(name);
    const original = tool?.description ?? null;
    return { name, managedBy, revision, description: entry, original, inUse: tool !== undefined };
  }

  toolNamed(name: string): Tool | undefined {
    const server = this.parts.registry.find(serverOfName(name));
    return server && toolsOf(server).find((tool) => namesOf(server.name, tool).includes(name));
  }

  /** Says that a name matches nothing, and what may have been meant. */
  missing(name: string): string {
    const { registry } = this.parts;
    const prefix = serverOfName(name) ?? name;
    const server = registry.find(prefix);
    const installed = registry.installed().map((each) => each.name);
    if (!server && installed.includes(prefix)) return `The server ${quoted(prefix)} is not enabled.`;
    if (!server) return `There is no server named ${quoted(prefix)}.${hint('', prefix, installed)}`;
    const tools = toolsOf(server).map((tool) => tool.name);
    return `No tool matches ${quoted(name)}.${hint(`${prefix}__`, name.slice(prefix.length + 2), tools)}`;
  }

  private urlOf(name: string): string {
    return `${this.publicUrl()}${baseOfToolset(name)}/mcp`;
  }

  private membersOf(toolset: Toolset | undefined, user?: User): Member[] {
    const { registry, curation, policies } = this.parts;
    const mayCall = (server: ManagedServer, tool: Tool): boolean =>
      !user ||
      decide(policies.active.policy, factsOf(user, { server, method: 'tools/call', tool }), Date.now())
        .effect !== 'deny';
    return registry
      .all()
      .filter(({ name }) => toolset?.drawsOn(name) ?? true)
      .flatMap((server) =>
        toolsOf(server)
          .filter((tool) => (toolset?.hasTool(server.name, tool) ?? true) && mayCall(server, tool))
          .map((tool) => ({ server, tool, shown: curation.shown(server.name, tool, toolset) })),
      );
  }

  private costOf(members: readonly Member[]): ListCost {
    const listed = members.filter(({ server, tool }) => !server.pins.isHeld(tool));
    const servers = [...new Set(listed.map(({ server }) => server.name))];
    const fullTokens = listed.reduce((sum, { shown }) => sum + this.tokensOf(shown), 0);
    const compactTokens = compactTools(servers).reduce((sum, tool) => sum + this.estimate(tool), 0);
    return { tools: listed.length, fullTokens, compactTokens, savedTokens: fullTokens - compactTokens };
  }

  private tokensOf(shown: Definition): number {
    return remembered(this.tokens, shown, ({ raw, exposedName }) =>
      this.estimate({ ...raw, name: exposedName }),
    );
  }

  private rowOf({ server, tool, shown }: Member): ToolsetTool {
    return {
      name: namesOf(server.name, tool)[0],
      server: server.name,
      risk: classify(tool, server).risk,
      held: server.pins.isHeld(tool),
      description: shown.description ?? null,
      original: tool.description ?? null,
      tokens: this.tokensOf(shown),
    };
  }

  /** A name that matches nothing is no error, since its server or tool may be still to come. */
  private warningsOn(
    { servers, tools, exclude, descriptions, compact }: ToolsetSpec,
    cost: ListCost,
  ): string[] {
    const { registry } = this.parts;
    const names = new WeakMap<ManagedServer, string[]>();
    const matchesNothing = (pattern: string): boolean => {
      const server = registry.find(serverOfName(pattern));
      const known =
        server &&
        remembered(names, server, () => toolsOf(server).flatMap((tool) => namesOf(server.name, tool)));
      return !known?.some(compileGlob(pattern));
    };
    const unknown = [
      ...servers.filter((name) => !registry.find(name)),
      ...[...tools, ...exclude].filter(matchesNothing),
      ...Object.keys(descriptions).filter((name) => !this.toolNamed(name)),
    ];
    const warnings = new Set(unknown.slice(0, MAX_WARNINGS).map((name) => this.missing(name)));
    if (unknown.length > MAX_WARNINGS)
      warnings.add(`${unknown.length - MAX_WARNINGS} more names match nothing.`);
    if (!compact && cost.tools > MOST_TOOLS_FOR_ALL_CLIENTS) {
      warnings.add(
        `It lists ${cost.tools} tools, and some clients refuse more than ${MOST_TOOLS_FOR_ALL_CLIENTS}. Leave some out, or make it compact.`,
      );
    }
    return [...warnings];
  }
}

function hint(prefix: string, typed: string, known: readonly string[]): string {
  const meant = nearest(typed, known);
  return meant === undefined ? '' : ` Did you mean ${quoted(prefix + meant)}?`;
}
