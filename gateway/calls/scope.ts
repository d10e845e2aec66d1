import type { Definition, Tool } from '../servers/definition.js';
import type { ManagedServer } from '../servers/managed-server.js';
import type { ServerRegistry } from '../servers/registry.js';
import type { Curation } from '../toolsets/curation.js';
import type { Toolset } from '../toolsets/toolset.js';

export const MODES = ['compact', 'full'] as const;

/** What a URL names. */
export interface Address {
  /** The URL's path up to its last segment: empty, `/servers/NAME` or `/toolsets/NAME`. */
  readonly base: string;
  readonly only?: ManagedServer;
  readonly toolset?: string;
  readonly mode?: (typeof MODES)[number];
}

/** All that there is to reach. */
export interface Installed {
  readonly registry: ServerRegistry;
  readonly curation: Curation;
}

/** What one request can reach: what is behind its URL, as far as its token allows. */
export class Scope {
  readonly base: string;
  /** Set on a server's own endpoint, where names and URIs are untouched. */
  readonly only: ManagedServer | undefined;

  constructor(
    /** With no regard to the URL or the token: for the record and for tidying up, never for serving. */
    readonly installed: Installed,
    readonly address: Address,
    /** The token's servers. Undefined where it has them all. */
    readonly reach?: readonly string[],
  ) {
    this.base = address.base;
    this.only = address.only;
  }

  get isCompact(): boolean {
    const { mode } = this.address;
    return mode === undefined ? this.toolset?.isCompact === true : mode === 'compact';
  }

  servers(): ManagedServer[] {
    return this.installed.registry.all().filter((server) => this.includes(server));
  }

  find(name: string | undefined): ManagedServer | undefined {
    const server = this.installed.registry.find(name);
    return server && this.includes(server) ? server : undefined;
  }

  /** Whether anything of this server is within reach. */
  includes(server: ManagedServer): boolean {
    // A session may outlive its server, and must not slide over to a new one of the same name.
    if ((this.only ?? server).id !== server.id || this.reach?.includes(server.name) === false) return false;
    return this.address.toolset === undefined || this.toolset?.drawsOn(server.name) === true;
  }

  /** Of a server that it includes: whether it has this tool or, with none named, the prompts and resources. */
  offers({ name }: ManagedServer, tool?: Tool): boolean {
    if (this.address.toolset === undefined) return true;
    return (tool ? this.toolset?.hasTool(name, tool) : this.toolset?.hasWhole(name)) === true;
  }

  shown(server: ManagedServer, tool: Tool): Definition {
    return this.installed.curation.shown(server.name, tool, this.toolset);
  }

  /** Whether this request's token reaches every server that the other's does. */
  covers({ reach: theirs }: Scope): boolean {
    const { reach } = this;
    return reach === undefined || (theirs?.every((name) => reach.includes(name)) ?? false);
  }

  /** Only what both tokens reach. */
  sharedWith(other: Scope): Scope {
    if (other.covers(this)) return this;
    const reach = other.reach?.filter((name) => this.reach?.includes(name) ?? true);
    return new Scope(this.installed, this.address, reach);
  }

  /** Looked up each time, so that an edit holds for open streams and for calls that wait. */
  private get toolset(): Toolset | undefined {
    const { toolset } = this.address;
    return toolset === undefined ? undefined : this.installed.curation.toolsets.find(toolset)?.value;
  }
}
