import { z } from 'zod';

/** The `sandbox` section of the config file. */
export const sandboxSettingsSchema = z.strictObject({
  driver: z.enum(['auto', 'docker', 'namespaces']).default('auto'),
  images: z
    .strictObject({
      node: z.string().min(1).default('node:24-slim'),
      python: z.string().min(1).default('ghcr.io/astral-sh/uv:python3.13-bookworm-slim'),
    })
    .prefault({}),
  /** Where servers added by API or console may mount from. */
  mountRoots: z.array(z.string().min(1)).default([]),
  /** An OCI runtime that the engine knows, such as gVisor's `runsc`. */
  runtime: z.string().min(1).optional(),
  /** Where packages are installed from. Unset: npm's own configuration, and the public Python index. */
  registries: z
    .strictObject({
      npm: z.url({ protocol: /^https?$/ }).optional(),
      pypi: z.url({ protocol: /^https?$/ }).optional(),
    })
    .prefault({}),
});

export type SandboxSettings = z.output<typeof sandboxSettingsSchema>;

export type SandboxKind = 'docker' | 'namespaces' | 'none';

export type Protection =
  | 'files'
  | 'network'
  | 'environment'
  | 'non-root'
  | 'read-only-root'
  | 'no-capabilities'
  | 'no-new-privileges'
  | 'seccomp'
  | 'memory-limit'
  | 'cpu-limit'
  | 'process-limit'
  | 'scratch-limit';

/** How one server is confined. */
export interface Confinement {
  readonly kind: SandboxKind;
  /** What does the confining, for people: "Docker 27.1", "bubblewrap", "util-linux". */
  readonly mechanism: string;
  /** Only those really in force. */
  readonly protections: readonly Protection[];
  /** What the admin should know, each with its remedy: an unwritable mount, why Docker was passed over. */
  readonly warnings: readonly string[];
}

/** What an install resolved to: enough to install exactly the same thing again. Stored as JSON. */
export interface Installation {
  /** The package or image name, with no version. */
  readonly name: string;
  readonly version: string;
  /** The package's integrity hash or the image's digest. */
  readonly digest: string;
  /** The whole lock file. An image has none. */
  readonly lock: string | null;
}
