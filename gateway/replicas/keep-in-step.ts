import type { Logger } from 'pino';
import { messageOf } from '../../core/model/errors.js';
import type { Scans } from '../../core/model/scan.js';
import type { Parts } from '../parts.js';
import type { ManagedServer } from '../servers/managed-server.js';
import { shareRateCounts } from './rate-gossip.js';

const BEATS_BETWEEN_TIDYING = 60;

/** Says what each part does when another replica changes something. */
export function keepInStep(parts: Parts, scans: Scans, log: Logger): void {
  const { replicas, directory, secrets, policies, registry, curation, targets, approvals } = parts;
  const { changes, heard } = replicas;
  const restart = (server: ManagedServer): void =>
    void server.restart().catch((error: unknown) => log.warn({ server: server.name }, messageOf(error)));

  changes.follow(['users', 'tokens', 'group_mappings'], (ids) => directory.load(ids));
  changes.follow(['policy_versions'], () => policies.refresh());
  changes.follow(['secrets'], async () => {
    const changed = await secrets.load();
    for (const server of new Set(changed.flatMap((name) => registry.usingSecret(name)))) restart(server);
  });
  changes.follow(['servers'], () => registry.refresh());
  changes.follow(['pins'], () => registry.refreshPins());
  changes.follow(['connections'], () =>
    Promise.all(registry.installed().map(({ access }) => access.refresh())),
  );
  changes.follow(['curated_entries'], () => curation.load());
  changes.follow(['targets'], () => targets.load());
  changes.follow(['scans'], async () => scans.wake());

  approvals.events.on('settled', (id) => replicas.tell('approval', id));
  heard.on('approval', (id) => approvals.emit(id));
  registry.on('restarted', ({ id }) => replicas.tell('restart', id));
  heard.on('restart', (id) =>
    registry
      .installed()
      .filter((server) => server.id === id)
      .forEach(restart),
  );
  shareRateCounts(parts.rates, replicas);
  registry.on('listChanged', (change) => parts.loans.announce(change));
  tendHomes(parts);
}

function tendHomes({ replicas, audience, pool, inFlight, notifier, peers }: Parts): void {
  replicas.events.on('lost', (id) => {
    audience.suspendWhere(({ caller }) => caller.user.id === id);
    for (const instance of pool.belongingTo(id)) void instance.stop();
  });

  let [beats, known] = [0, 0];
  replicas.events.on('beat', (alive) => {
    peers.noteAlive(alive);
    // Takes up the notifications that one which has gone left unsent.
    if (alive.length < known) notifier.start();
    known = alive.length;
    if (++beats % BEATS_BETWEEN_TIDYING !== 0) return;
    // Who has nothing here is let go, so that load evens out again after a restart.
    const listening = audience.userIds();
    const unused = [...replicas.homes.own].filter(
      (id) => !listening.has(id) && !inFlight.has(id) && pool.belongingTo(id).length === 0,
    );
    if (unused.length > 0) replicas.homes.release(unused);
  });
}
