import type { ManagedServer } from '../servers/managed-server.js';
import type { ServerRegistry } from '../servers/registry.js';

/** What a URL names. */
export interface Address {
  /** The URL's path up to its last segment: empty, or `/servers/NAME`. */
  readonly base: string;
  readonly only?: ManagedServer;
}

/** The servers that one request can reach: those behind its URL, as far as its token allows. */
export class Scope {
  readonly base: string;
  /** Set on a server's own endpoint, where names and URIs are untouched. */
  readonly only: ManagedServer | undefined;

  constructor(
    private readonly registry: ServerRegistry,
    private readonly address: Address,
    /** The token's servers. Undefined where it has them all. */
    readonly reach?: readonly string[],
  ) {
    this.base = address.base;
    this.only = address.only;
  }

  servers(): ManagedServer[] {
    return this.registry.all().filter((server) => this.includes(server));
  }

  find(name: string | undefined): ManagedServer | undefined {
    const server = this.registry.find(name);
    return server && this.includes(server) ? server : undefined;
  }

  /** A session may outlive its server, and must not slide over to a new one of the same name. */
  includes(server: ManagedServer): boolean {
    return (this.only ?? server) === server && (this.reach?.includes(server.name) ?? true);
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
    return new Scope(this.registry, this.address, reach);
  }

  /** With no regard to the URL or the token. For tidying up, never for serving. */
  everyInstalledServer(): ManagedServer[] {
    return this.registry.all();
  }
}
