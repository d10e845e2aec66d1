import type { ManagedServer } from '../servers/managed-server.js';
import type { ServerRegistry } from '../servers/registry.js';

/** The servers behind one URL. */
export interface Scope {
  /** The URL's path up to its last segment: empty, or `/servers/NAME`. */
  readonly base: string;
  /** Set on a server's own endpoint, where names and URIs are untouched. */
  readonly only?: ManagedServer;
  servers(): ManagedServer[];
  find(name: string | undefined): ManagedServer | undefined;
}

export function everyServer(registry: ServerRegistry): Scope {
  return { base: '', servers: () => registry.all(), find: (name) => registry.find(name) };
}

export function oneServer(registry: ServerRegistry, only: ManagedServer): Scope {
  // A session may outlive its server, and must not slide over to a new one of the same name.
  const find = (name: string | undefined): ManagedServer | undefined =>
    registry.find(name) === only ? only : undefined;
  return { base: `/servers/${only.name}`, only, find, servers: () => (find(only.name) ? [only] : []) };
}
