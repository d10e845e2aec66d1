// A server.json of any schema date, in the names of the newest. Lists are always present; a flag is true or absent.

export interface Input {
  readonly description?: string;
  /** Fixed by the publisher, though `{name}` in it is filled from `variables`. */
  readonly value?: string;
  readonly default?: string;
  /** An example to show in a form. It is never a value. */
  readonly placeholder?: string;
  readonly choices?: readonly string[];
  readonly format?: 'string' | 'number' | 'boolean' | 'filepath';
  readonly isRequired?: true;
  readonly isSecret?: true;
  readonly variables?: Readonly<Record<string, Input>>;
}

/** An environment variable or a header. */
export interface NamedInput extends Input {
  readonly name: string;
}

export interface Argument extends Input {
  readonly type: 'positional' | 'named';
  /** A named argument always has one, as it was written: with or without dashes. */
  readonly name?: string;
  readonly valueHint?: string;
  readonly isRepeated?: true;
}

export interface Remote {
  readonly type: 'streamable-http' | 'sse';
  /** May hold `{name}`, filled from `variables`. */
  readonly url: string;
  readonly headers: readonly NamedInput[];
  readonly variables?: Readonly<Record<string, Input>>;
}

export interface PackageTransport {
  readonly type: 'stdio' | Remote['type'];
  readonly url?: string;
  readonly headers?: readonly NamedInput[];
}

export interface Package {
  /** An open set, in lower case: npm, pypi, oci, nuget, mcpb and whatever comes next. */
  readonly registryType: string;
  readonly registryBaseUrl?: string;
  /** As written. An image's tag is here or, in older files, in `version`: see `imageOf`. */
  readonly identifier: string;
  /** As written, so it may be `latest` or a range. */
  readonly version?: string;
  readonly fileSha256?: string;
  readonly runtimeHint?: string;
  readonly transport: PackageTransport;
  readonly runtimeArguments: readonly Argument[];
  readonly packageArguments: readonly Argument[];
  readonly environmentVariables: readonly NamedInput[];
}

export interface Icon {
  readonly src: string;
  readonly mimeType?: string;
  readonly sizes?: readonly string[];
  readonly theme?: 'light' | 'dark';
}

export interface Repository {
  readonly url: string;
  readonly source?: string;
  readonly id?: string;
  readonly subfolder?: string;
}

export interface ServerJson {
  readonly $schema?: string;
  readonly name: string;
  readonly title?: string;
  /** Empty where the file has none. So is `version`. */
  readonly description: string;
  readonly version: string;
  /** Only the two oldest schemas keep this in the file. */
  readonly status?: 'active' | 'deprecated' | 'deleted';
  readonly websiteUrl?: string;
  readonly repository?: Repository;
  readonly icons: readonly Icon[];
  readonly packages: readonly Package[];
  readonly remotes: readonly Remote[];
  /** Untouched, so its text is not made storable. */
  readonly _meta?: Readonly<Record<string, unknown>>;
}

/** One departure from the schema that the file names. */
export interface Forgiven {
  /** Such as `packages[0].version`. */
  readonly path: string;
  /** Completes a sentence that starts with the path: "is missing". */
  readonly problem: string;
}

export interface ServerJsonReading {
  readonly server: ServerJson;
  /** The published date that `$schema` names. Null where it names none, and the newest was assumed. */
  readonly schemaDate: string | null;
  readonly forgiven: readonly Forgiven[];
}
