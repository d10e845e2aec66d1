import { remembered } from '../../core/async/remembered.js';
import type { ToolsetSpec } from '../../core/model/toolsets.js';
import { compileGlobs, type Matcher } from '../../core/text/glob.js';
import type { Tool } from '../servers/definition.js';
import { serverOfName } from '../servers/exposed-names.js';
import { Replacement } from './replacement.js';

/** What an admin may call a tool: by its own name, or by the one that `/mcp` has shortened it to. */
export function namesOf(server: string, tool: Tool): [own: string, exposed: string] {
  return [`${server}__${tool.name}`, tool.exposedName];
}

/** A toolset's entry, made ready for look-ups. */
export class Toolset {
  readonly isCompact: boolean;
  readonly replacements: ReadonlyMap<string, Replacement>;
  private readonly whole: ReadonlySet<string>;
  private readonly chosen: ReadonlyMap<string, Matcher>;
  private readonly excluded: ReadonlyMap<string, Matcher>;
  private readonly members = new WeakMap<Tool, boolean>();

  constructor({ servers, tools, exclude, descriptions, compact }: ToolsetSpec) {
    this.isCompact = compact;
    this.whole = new Set(servers);
    this.chosen = byServer(tools);
    this.excluded = byServer(exclude);
    this.replacements = new Map(
      Object.entries(descriptions).map(([name, text]) => [name, new Replacement(text)]),
    );
  }

  /** Whether it takes anything from this server. */
  drawsOn(server: string): boolean {
    return this.whole.has(server) || this.chosen.has(server);
  }

  /** Whether it has the server's prompts and resources too. */
  hasWhole(server: string): boolean {
    return this.whole.has(server);
  }

  hasTool(server: string, tool: Tool): boolean {
    return remembered(this.members, tool, () => {
      const isAmong = (patterns: typeof this.chosen): boolean =>
        namesOf(server, tool).some((name) => patterns.get(server)?.(name));
      return (this.whole.has(server) || isAmong(this.chosen)) && !isAmong(this.excluded);
    });
  }
}

function byServer(patterns: readonly string[]): Map<string, Matcher> {
  const servers = new Set(patterns.flatMap((pattern) => serverOfName(pattern) ?? []));
  return new Map(
    [...servers].map((server) => [
      server,
      compileGlobs(patterns.filter((pattern) => serverOfName(pattern) === server)),
    ]),
  );
}
