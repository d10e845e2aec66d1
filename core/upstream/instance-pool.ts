import { fairVictim } from '../async/fair-victim.js';
import { Histogram, MCP_BUCKETS } from '../telemetry/instruments.js';
import { UpstreamError } from './errors.js';
import { Instance, type InstanceOptions } from './instance.js';

/** Every instance of every server, under one cap. */
export class InstancePool {
  readonly lifetimes = new Histogram(MCP_BUCKETS);
  private readonly byServer = new Map<string, Map<string, Instance>>();
  private readonly all = new Set<Instance>();

  constructor(private readonly capacity: number) {}

  find(serverId: string, key: string): Instance | undefined {
    return this.byServer.get(serverId)?.get(key);
  }

  of(serverId: string): ReadonlyMap<string, Instance> {
    return this.byServer.get(serverId) ?? new Map();
  }

  get size(): number {
    return this.all.size;
  }

  /** Those of one user, or the shared one of a server. */
  belongingTo(id: string): Instance[] {
    const shared = [...this.of(id).values()].filter(({ options }) => options.ownerId === undefined);
    return [...shared, ...[...this.all].filter(({ options }) => options.ownerId === id)];
  }

  /** At the cap an idle instance makes room. A busy one never does. */
  create(serverId: string, key: string, options: InstanceOptions): Instance {
    const room = this.makeRoom(options.ownerId ?? '');
    const siblings = this.byServer.get(serverId) ?? new Map<string, Instance>();
    const open: InstanceOptions['open'] = async (events, signal) => {
      await room;
      return options.open(events, signal);
    };
    const createdAt = performance.now();
    const instance: Instance = new Instance({ ...options, open }, () => {
      if (this.all.delete(instance)) this.lifetimes.since(createdAt);
      siblings.delete(key);
      if (siblings.size === 0) this.byServer.delete(serverId);
    });
    this.byServer.set(serverId, siblings.set(key, instance));
    this.all.add(instance);
    return instance;
  }

  private makeRoom(owner: string): Promise<void> | undefined {
    const victim = fairVictim(this.all, this.capacity, owner, ({ options }) => options.ownerId ?? '');
    if (victim !== 'full') return victim?.stop();
    throw new UpstreamError('unavailable', 'cannot start, because too many instances are in use');
  }
}
