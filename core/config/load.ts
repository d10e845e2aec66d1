import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { type Document, isMap, isPair, isScalar, visit } from 'yaml';
import { withAbsoluteAuditPaths } from '../model/audit.js';
import { referencesOf } from '../model/references.js';
import type { ServerSpec } from '../model/server.js';
import { readTextFile } from '../text/read-text-file.js';
import { type Config, configSchema } from './schema.js';
import type { Problem } from './validate.js';
import { YamlSource } from './yaml-source.js';

export interface ConfigFile {
  readonly path: string;
  readonly config: Config;
  /** For problems that only a later check can find, such as a forbidden mount. */
  readonly source: YamlSource;
}

const TEXT_FIELDS = new Set(['args', 'env', 'headers']);

export function defaultConfig(): Config {
  return configSchema.parse({});
}

/** With `env`, every variable that a server refers to must be set in it. */
export async function loadConfig(file: string, env: NodeJS.ProcessEnv | undefined): Promise<ConfigFile> {
  const source = new YamlSource(file, await readTextFile(file));
  dropEmptySections(source.document);
  keepSpelling(source.document);
  const config = source.read(configSchema);

  const unset = env ? unsetVariables(config, env) : [];
  if (unset.length > 0) throw source.errorFor(unset);
  const path = resolve(file);
  return { path, config: withAbsolutePaths(config, dirname(path)), source };
}

/** A section whose entries are all commented out reads as null. In a policy that is no harmless slip, so it stays. */
function dropEmptySections(document: Document): void {
  visit(document, {
    Pair(_index, { key, value }, ancestors) {
      if (isScalar(key) && key.value === 'policy' && isMap(value)) return visit.SKIP;
      const isEmpty = isScalar(value) && value.value === null;
      const depth = keysAbove(ancestors).length;
      const isSection = depth === 0 || (depth === 2 && isScalar(key) && isCollectionField(key.value));
      return isEmpty && isSection ? visit.REMOVE : undefined;
    },
  });
}

function isCollectionField(key: unknown): boolean {
  return key === 'mounts' || key === 'egress' || TEXT_FIELDS.has(String(key));
}

/** `1.10` and `007` are meant as written when they go to a process, not as the numbers 1.1 and 7. */
function keepSpelling(document: Document): void {
  visit(document, {
    Scalar(_key, node, ancestors) {
      const [section, , field] = keysAbove(ancestors);
      if (section !== 'servers' || !TEXT_FIELDS.has(field ?? '')) return;
      if (typeof node.value !== 'string' && node.source !== undefined) node.value = node.source;
    },
  });
}

function keysAbove(ancestors: readonly unknown[]): string[] {
  return ancestors.filter(isPair).map(({ key }) => (isScalar(key) ? String(key.value) : ''));
}

function unsetVariables(config: Config, env: NodeJS.ProcessEnv): Problem[] {
  return Object.entries(config.servers).flatMap(([server, spec]) =>
    referencesOf(spec)
      .filter(({ kind, name }) => kind === 'env' && env[name] === undefined)
      .map(({ name, path }) => ({
        path: ['servers', server, ...path],
        message: `the environment variable ${name} is not set. Set it, or store the value with "gatehouse secret set"`,
      })),
  );
}

function withAbsolutePaths(config: Config, folder: string): Config {
  const absolute = (path: string): string =>
    /^~(\/|$)/.test(path) ? join(homedir(), path.slice(1)) : resolve(folder, path);

  const placed = (spec: ServerSpec): ServerSpec => {
    if (spec.sandbox !== 'none') {
      return { ...spec, mounts: spec.mounts.map((mount) => ({ ...mount, from: absolute(mount.from) })) };
    }
    // A bare command is looked up on PATH.
    const command = spec.command?.includes('/') ? absolute(spec.command) : spec.command;
    return { ...spec, command, cwd: absolute(spec.cwd ?? '.') };
  };

  return {
    ...config,
    tls: config.tls && { cert: absolute(config.tls.cert), key: absolute(config.tls.key) },
    audit: withAbsoluteAuditPaths(config.audit, absolute),
    sandbox: { ...config.sandbox, mountRoots: config.sandbox.mountRoots.map(absolute) },
    servers: Object.fromEntries(Object.entries(config.servers).map(([name, spec]) => [name, placed(spec)])),
  };
}
