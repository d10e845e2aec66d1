import type { SourceKind } from './server.js';

/** A server as the config file would hold it: defaults left out, and secrets as `${secret:NAME}`. */
export interface ImportedEntry extends Partial<Readonly<Record<SourceKind, string>>> {
  readonly bin?: string;
  readonly args?: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
  readonly headers?: Readonly<Record<string, string>>;
  readonly mounts?: readonly { readonly from: string; readonly to: string; readonly write?: boolean }[];
  readonly egress?: readonly string[];
  readonly inlineSecrets?: boolean;
}

export interface PlannedSecret {
  readonly name: string;
  /** `found` is taken from the client's file, `stored` is in the secret store already, and `missing` is in neither. */
  readonly state: 'found' | 'stored' | 'missing';
}

/** What a sandboxed server will need of the network, which is closed to it until hosts are granted. */
export interface NetworkNeed {
  readonly need: 'none' | 'hosts' | 'unknown';
  /** The hosts that are known. With `hosts` and none here, the server goes where it is told to, as a browser does. */
  readonly hosts: readonly string[];
}

export interface PlannedServer {
  readonly name: string;
  /** Its name in the client's file. */
  readonly originalName: string;
  /** `present` means that the gateway has this server already, and nothing is done. */
  readonly action: 'add' | 'present';
  readonly entry: ImportedEntry;
  readonly secrets: readonly PlannedSecret[];
  /** Null for a remote server, which has no sandbox. */
  readonly network: NetworkNeed | null;
  /** What was left out or changed, and what remains to do, a sentence each. */
  readonly notes: readonly string[];
}

export interface SkippedEntry {
  readonly name: string;
  readonly reason: string;
  /** Set where it can be imported once `sandbox.mountRoots` lists these folders. */
  readonly mountRoots?: readonly string[];
}

/** What an import would do, or has done. It never holds the value of a secret. */
export interface ImportPlan {
  readonly servers: readonly PlannedServer[];
  readonly skipped: readonly SkippedEntry[];
}

/** What to put where, so that one client uses the gateway. */
export interface ClientSnippet {
  /** As `gatehouse connect` takes it. */
  readonly client: string;
  readonly title: string;
  /** Where the client keeps its settings. */
  readonly files: readonly { readonly system: string; readonly path: string }[];
  readonly format: 'json' | 'toml';
  readonly text: string;
  /** What else to do or know, a sentence each. */
  readonly notes: readonly string[];
}

export interface ConnectSnippets {
  readonly url: string;
  /** Stands in each text where the token goes. Null where the client is to sign in. */
  readonly tokenPlaceholder: string | null;
  readonly snippets: readonly ClientSnippet[];
}
