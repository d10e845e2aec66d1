import { isDeepStrictEqual } from 'node:util';
import type { Config } from '../core/config/schema.js';
import type { JsonObject } from '../core/json/value.js';
import { ConflictError } from '../core/model/errors.js';
import type { Sandboxes } from '../core/sandbox/sandboxes.js';
import { quoted } from '../core/text/printable.js';
import type { GatewayOptions, Parts } from './parts.js';
import { entryOnRecord } from './servers/entry-on-record.js';

/** What the config file declares. */
export type Declarations = Pick<GatewayOptions, 'config' | 'policy'>;

/** The sections that a running gateway can take anew, as do `audit.sinks` and `sandbox.mountRoots`. */
const RELOADED: readonly string[] = ['servers', 'policy', 'toolsets', 'descriptions', 'notifications'];

export function declaredOnRecord({ servers, toolsets, descriptions }: Config): JsonObject {
  const entries = Object.entries(servers).map(([name, spec]) => [name, entryOnRecord(spec)] as const);
  return { servers: Object.fromEntries(entries), toolsets, descriptions };
}

export function declareTheSame(a: Declarations, b: Declarations): boolean {
  const [first, second] = [a, b].map(({ config, policy }) => [
    policy?.text,
    config.audit.sinks,
    config.sandbox.mountRoots,
    ...RELOADED.map((key) => config[key as keyof Config]),
  ]);
  return isDeepStrictEqual(first, second);
}

/** The keys whose change waits for the next start. */
export function keysNeedingRestart(running: Config, next: Config): string[] {
  const [before, after] = [running, next].map((config): Record<string, unknown> => ({
    ...config,
    audit: { ...config.audit, sinks: undefined },
    sandbox: { ...config.sandbox, mountRoots: undefined },
  }));
  return Object.keys({ ...before, ...after }).filter(
    (key) => !RELOADED.includes(key) && !isDeepStrictEqual(before?.[key], after?.[key]),
  );
}

/** Puts a changed config file in force. Whatever could be refused is refused before anything changes. */
export async function redeclare(
  parts: Parts,
  sandboxes: Sandboxes,
  before: Config,
  { config, policy }: Declarations,
): Promise<void> {
  const { audit, registry, policies, curation, targets } = parts;
  refuseClashes('server', config.servers, registry.installed());
  refuseClashes('toolset', config.toolsets, curation.toolsets.all());
  refuseClashes('description', config.descriptions, curation.descriptions.all());
  refuseClashes('notification target', config.notifications, targets.notifications.list());
  refuseClashes('export target', config.audit.sinks, targets.exports.list());

  const onRecord = (each: Config): JsonObject => ({
    ...declaredOnRecord(each),
    notifications: Object.keys(each.notifications),
    sinks: Object.keys(each.audit.sinks),
    mountRoots: each.sandbox.mountRoots,
  });
  await audit.change(
    { action: 'config.reload', before: onRecord(before), after: onRecord(config) },
    async () => {
      // First, so that no new server is ever served under the old rules.
      await policies.redeclare(policy);
      sandboxes.mountRoots = config.sandbox.mountRoots;
      await Promise.all([
        registry.redeclare(config.servers),
        curation.toolsets.redeclare(config.toolsets),
        curation.descriptions.redeclare(config.descriptions),
        targets.notifications.redeclare(config.notifications),
        targets.exports.redeclare(config.audit.sinks),
      ]);
    },
  );
}

function refuseClashes(
  kind: string,
  declared: object,
  held: readonly { name: string; managedBy: string }[],
): void {
  const clash = held.find(({ name, managedBy }) => managedBy === 'api' && Object.hasOwn(declared, name));
  if (clash) {
    throw new ConflictError(
      `The config file declares the ${kind} ${quoted(clash.name)}, which is also the name of one made by API; rename it, or remove the other.`,
    );
  }
}
