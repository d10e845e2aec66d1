import { isDeepStrictEqual } from 'node:util';
import type { Draft, Drafts } from '../../core/client-configs/import/draft.js';
import { withoutVersion } from '../../core/client-configs/import/known-servers.js';
import { firstFree, MAX_SECRET_NAME, MAX_SERVER_NAME } from '../../core/client-configs/import/names.js';
import { planned } from '../../core/client-configs/import/plan.js';
import { parseInput } from '../../core/config/validate.js';
import type { ImportPlan, PlannedServer } from '../../core/model/client-configs.js';
import { InputError, OperatorError } from '../../core/model/errors.js';
import { referencesOf } from '../../core/model/references.js';
import { type ServerSpec, serverSpecSchema, sourceOf } from '../../core/model/server.js';
import type { Sandboxes } from '../../core/sandbox/sandboxes.js';
import type { Party } from '../audit/events.js';
import type { Parts } from '../parts.js';
import { checkApiEntry } from './api-entry.js';
import type { ManagedServer } from './managed-server.js';
import { checkRoots, OutsideRoots } from './mount-roots.js';

const SECRET_REFERENCE = /\$\{secret:([^}]*)\}/g;

export interface ImportContext extends Pick<Parts, 'registry' | 'secrets' | 'audit' | 'targets'> {
  readonly sandboxes: Sandboxes;
  readonly publicUrl: () => string;
}

export interface ImportRequest {
  /** The planned names to keep. Absent: all. */
  readonly only?: readonly string[];
  /** Absent for a plan, which changes nothing. */
  readonly actor?: Party;
  readonly enabled: boolean;
}

/** One import. It only ever adds: no server is replaced, and no stored secret is overwritten. */
export class ServerImport {
  private readonly serverNames = new Set<string>();
  private readonly secretNames = new Set<string>();

  constructor(
    private readonly context: ImportContext,
    private readonly request: ImportRequest,
  ) {}

  async run({ drafts, skipped: unreadable }: Drafts): Promise<ImportPlan> {
    const servers: PlannedServer[] = [];
    const skipped = [...unreadable];
    for (const draft of drafts) {
      try {
        const server = await this.take(draft);
        if (server) servers.push(server);
      } catch (error) {
        if (!(error instanceof OperatorError)) throw error;
        skipped.push({
          name: draft.originalName,
          reason: error.message,
          ...(error instanceof OutsideRoots && { mountRoots: error.folders }),
        });
      }
    }
    return { servers, skipped };
  }

  private async take(draft: Draft): Promise<PlannedServer | undefined> {
    const spec = parseInput(serverSpecSchema, draft.entry);
    if (spec.url !== undefined && new URL(spec.url).origin === new URL(this.context.publicUrl()).origin)
      throw new InputError('It is the connection to Gatehouse itself.');
    const name = firstFree(draft.name, MAX_SERVER_NAME, (candidate) => {
      const holder = this.installed(candidate);
      return !this.serverNames.has(candidate) && (!holder || identityOf(holder.spec) === identityOf(spec));
    });
    this.serverNames.add(name);
    const present = this.installed(name);
    const notes =
      name === draft.name ? [] : [`Another server is named ${draft.name}, so this one is ${name}.`];
    const named = { ...draft, name, notes: [...notes, ...draft.notes] };
    const ready = present ? named : this.withOwnSecrets(named);
    if (this.request.only?.includes(name) === false) return undefined;
    return present ? this.complete(present, ready, spec) : this.add(ready);
  }

  private async add(draft: Draft): Promise<PlannedServer> {
    const { registry, sandboxes } = this.context;
    const { actor, enabled } = this.request;
    const spec = parseInput(serverSpecSchema, draft.entry);
    await checkRoots(spec, sandboxes);
    await checkApiEntry(spec, sandboxes);
    const plan = planned(draft, 'add', (name) => this.isStored(name));
    if (!actor) return plan;
    await this.storeSecrets(draft, actor);
    await registry.add(draft.name, spec, actor, { enabled });
    return plan;
  }

  /** A server that is there stays as it is. It only gets the secrets that an earlier import had to leave open. */
  private async complete(server: ManagedServer, draft: Draft, spec: ServerSpec): Promise<PlannedServer> {
    const isSame = isDeepStrictEqual(launchOf(server.spec), launchOf(spec));
    const [own, drafted] = [secretsOf(server.spec), secretsOf(spec)];
    const secrets = Object.fromEntries(
      own.map((name, at) => [name, (isSame ? draft.secrets[drafted[at] ?? ''] : undefined) ?? null]),
    );
    const notes = isSame ? [] : ["The gateway's entry differs from this one, and stays as it is."];
    const completed = { ...draft, secrets, notes, network: null };
    const plan = planned(completed, 'present', (name) => this.isStored(name));
    const { actor } = this.request;
    if (actor && (await this.storeSecrets(completed, actor)) > 0 && server.isEnabled) await server.restart();
    return plan;
  }

  /** A file chooses its secrets' names, so it must not get at a secret that something else uses by naming it. */
  private withOwnSecrets(draft: Draft): Draft {
    const { registry, targets, secrets } = this.context;
    const renamed = new Map<string, string>();
    for (const [wanted, value] of Object.entries(draft.secrets)) {
      const name = firstFree(wanted, MAX_SECRET_NAME, (each) => {
        const isUsed = registry.usingSecret(each).length + targets.usingSecret(each).length > 0;
        if (isUsed || this.secretNames.has(each)) return false;
        return (
          value === null || !this.isStored(each) || secrets.fill({ it: `\${secret:${each}}` }).it === value
        );
      });
      this.secretNames.add(name);
      renamed.set(wanted, name);
    }
    const entry = JSON.stringify(draft.entry).replace(SECRET_REFERENCE, (_reference, name: string) => {
      if (!renamed.has(name)) throw new InputError('It names a secret that it does not bring.');
      return `\${secret:${renamed.get(name)}}`;
    });
    return {
      ...draft,
      entry: JSON.parse(entry) as Draft['entry'],
      secrets: Object.fromEntries(
        [...renamed].map(([wanted, name]) => [name, draft.secrets[wanted] ?? null]),
      ),
    };
  }

  /** Returns how many it stored. */
  private async storeSecrets(draft: Draft, actor: Party): Promise<number> {
    const { audit, secrets } = this.context;
    let stored = 0;
    for (const [name, value] of Object.entries(draft.secrets)) {
      if (value === null || this.isStored(name)) continue;
      const change = { actor, before: { name, isSet: false }, after: { name, isSet: true } };
      await audit.change({ action: 'secret.set', ...change }, () => secrets.set(name, value));
      stored++;
    }
    return stored;
  }

  private installed(name: string): ManagedServer | undefined {
    return this.context.registry.installed().find((server) => server.name === name);
  }

  private isStored(secret: string): boolean {
    return this.context.secrets.list().some(({ name }) => name === secret);
  }
}

/** Which server it is, whatever its version, settings and keys. */
function identityOf(spec: ServerSpec): string {
  const { kind, reference } = sourceOf(spec);
  if (kind === 'url') return `url ${reference.replace(SECRET_REFERENCE, '').replace(/\/?(\?.*)?$/s, '')}`;
  if (kind === 'command') return `${reference} ${spec.args.find((arg) => arg.startsWith('/'))}`;
  return `${kind} ${withoutVersion(reference)}`;
}

function launchOf(spec: ServerSpec): string {
  const { bin, args, env, headers, mounts } = spec;
  return JSON.stringify([sourceOf(spec), bin, args, env, headers, mounts]).replace(SECRET_REFERENCE, '${}');
}

function secretsOf(spec: ServerSpec): string[] {
  return referencesOf(spec).flatMap(({ kind, name }) => (kind === 'secret' ? [name] : []));
}
