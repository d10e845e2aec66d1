import { settlesWithin } from '../../core/async/deadline.js';
import { digestOf } from '../../core/json/write.js';
import { messageOf } from '../../core/model/errors.js';
import type { ScanResult, Scans } from '../../core/model/scan.js';
import type { SafetyScore } from '../../core/model/scores.js';
import type { ServerSpec } from '../../core/model/server.js';
import {
  CHANGE_KINDS,
  type ChangeKind,
  type ConnectionEvents,
  DEFINITION_KINDS,
} from '../../core/upstream/connection.js';
import { isRefusal, UpstreamError } from '../../core/upstream/errors.js';
import type { InstancePool } from '../../core/upstream/instance-pool.js';
import type { Instance, Opened } from '../../core/upstream/instance.js';
import type { Listing } from '../../core/upstream/listing.js';
import { LIST_KINDS, LISTS } from '../../core/upstream/lists.js';
import { ServerLog } from '../../core/upstream/server-log.js';
import type { Connections } from '../connections/connections.js';
import type { ServerAccess } from '../connections/server-access.js';
import { type PinOptions, Pins } from '../pins/pins.js';
import { type Caller, type Placement, placementOf, sharedPlacement } from './caller.js';
import type { LauncherOptions } from './launcher.js';
import { Offer } from './offer.js';
import { PersonalListings, placeholderListing } from './personal-listings.js';
import { Provisioner, type ProvisionerOptions } from './provisioner.js';
import type { GivenClass } from './risk.js';
import { ServerScores } from './scores.js';
import type { StoredServer } from './server-store.js';
import { definesTheSame, expectedListing, type Survey } from './survey.js';

/** The least time between two surveys that a surprising listing sets off. */
const RESURVEY_GAP_MS = 60_000;

/** A server's lists changed: for every caller, for those of one instance, or for one user. */
export interface ListChange {
  readonly server: ManagedServer;
  readonly kinds: readonly ChangeKind[];
  readonly instanceKey?: string;
  readonly userId?: string;
}

export interface ServerContext
  extends ProvisionerOptions, PinOptions, Pick<LauncherOptions, 'secrets' | 'dispatcher'> {
  readonly scans: Scans;
  readonly connections: Connections;
  readonly pool: InstancePool;
  readonly announce: (change: ListChange) => void;
  /** A shared server's process, where another replica has it. */
  readonly borrow: (
    server: ManagedServer,
    events: ConnectionEvents,
    signal: AbortSignal,
  ) => Promise<Opened | undefined>;
}

/** One installed server: what it offers each caller, and the instance that serves them. */
export class ManagedServer {
  readonly id: string;
  readonly name: string;
  readonly spec: ServerSpec;
  readonly managedBy: StoredServer['managedBy'];
  readonly output: ServerLog;
  readonly provisioner: Provisioner;
  readonly scores: ServerScores;
  readonly pins: Pins;
  readonly access: ServerAccess;
  isEnabled: boolean;
  grants: readonly string[];
  classes: ReadonlyMap<string, GivenClass>;
  private readonly expected = new Map<string, Offer | undefined>();
  private readonly offers = new WeakMap<Listing, Offer>();
  private readonly personal: PersonalListings;
  private readonly placeholder = placeholderListing();
  private resurveyedAt = -Infinity;
  private isStopped = false;
  private rechecking: NodeJS.Timeout | undefined;

  constructor(
    stored: StoredServer,
    private readonly context: ServerContext,
  ) {
    ({
      id: this.id,
      name: this.name,
      spec: this.spec,
      managedBy: this.managedBy,
      grants: this.grants,
    } = stored);
    this.isEnabled = stored.isEnabled;
    this.classes = stored.classes;
    this.scores = new ServerScores(stored, context.scans);
    this.pins = new Pins(stored, context);
    this.output = new ServerLog(context.redact);
    const { connections } = context;
    this.access = connections.accessTo(stored).on('changed', (userId) => this.switchAccount(userId));
    this.personal = new PersonalListings(
      this.spec.timeouts.recheckSeconds * 1000,
      (userId, placement) => this.listFor(userId, placement),
      (userId, before, after) =>
        context.announce({ server: this, kinds: changedLists(before, after), userId }),
    );
    const dispatcher = this.spec.reach ? () => connections.outbound.dispatcher('public') : context.dispatcher;
    const launch = { ...context, dispatcher, spec: this.spec, log: this.output, egress: () => this.egress };
    this.provisioner = new Provisioner(stored, launch, context, this.scores, this.access, (survey) =>
      this.adopt(survey),
    );
  }

  get scan(): ScanResult | undefined {
    return this.scores.of(this.provisioner.installation);
  }

  get safety(): SafetyScore | undefined {
    return this.scan?.safety ?? undefined;
  }

  /** What it lists to a fresh client that can do everything. */
  get fullOffer(): Offer | undefined {
    const { legacy, modern } = this.provisioner.survey ?? {};
    const listing = legacy ?? modern;
    return listing && this.offerOf(listing);
  }

  /** A list that the config file declares is the whole list. */
  get egress(): readonly string[] {
    return this.spec.egress.length > 0 ? this.spec.egress : this.grants;
  }

  get isSandboxed(): boolean {
    return this.spec.url === undefined && this.spec.sandbox !== 'none';
  }

  get instances(): Instance[] {
    return [...this.context.pool.of(this.id).values()];
  }

  placementOf(caller: Caller): Placement {
    return placementOf(caller, this.spec.instances, this.provisioner.survey ?? {});
  }

  /** From memory: what the caller's own instance lists or, while none runs, what a fresh one is expected to. */
  offerFor(caller: Caller): Offer | undefined {
    const placement = this.placementOf(caller);
    const live = this.context.pool.find(this.id, placement.key)?.live;
    const listing = live?.current ?? this.standInFor(caller.user.id, placement);
    return listing ? this.offerOf(listing) : this.expectedOffer(placement);
  }

  offerOf(listing: Listing): Offer {
    const offer = this.offers.get(listing) ?? new Offer(this.name, listing);
    this.offers.set(listing, offer);
    return offer;
  }

  runningInstance(caller: Caller): Instance | undefined {
    return this.context.pool.find(this.id, this.placementOf(caller).key);
  }

  instanceFor(caller: Caller): Instance {
    return this.instanceAt(this.placementOf(caller), caller.user.id);
  }

  sharedInstance(): Instance {
    return this.instanceAt(sharedPlacement(this.provisioner.survey ?? {}), '');
  }

  /** A call that comes while the server is first being set up waits for that, within the start timeout. */
  async whenSettled(): Promise<void> {
    const { state } = this.provisioner;
    const callable =
      state === 'installing' || state === 'starting' ? this.provisioner.whenCallable() : undefined;
    if (callable) await settlesWithin(callable, this.spec.timeouts.startSeconds * 1000);
  }

  start(): void {
    void this.provisioner.run();
    this.rechecking = setInterval(() => this.recheck(), this.spec.timeouts.recheckSeconds * 1000);
  }

  /** Ends its processes. The next call starts new ones. */
  async restart(): Promise<void> {
    await Promise.all(this.instances.map((instance) => instance.restart()));
    await this.provisioner.attempt;
    await this.provisioner.run();
  }

  async upgrade(): Promise<void> {
    await this.provisioner.upgrade();
    await Promise.all(this.instances.map((instance) => instance.restart()));
  }

  async stop(): Promise<void> {
    this.isStopped = true;
    clearInterval(this.rechecking);
    await Promise.all([this.provisioner.stop(), ...this.instances.map((instance) => instance.stop())]);
    await this.access.stop();
  }

  private instanceAt(placement: Placement, userId: string): Instance {
    if (this.isStopped) throw new UpstreamError('unavailable', 'was stopped');
    const { pool } = this.context;
    return (
      pool.find(this.id, placement.key) ??
      pool.create(this.id, placement.key, {
        ownerId: this.spec.instances === 'shared' ? undefined : userId,
        idleMs: this.spec.timeouts.idleSeconds * 1000,
        open: (events, signal) => this.open(userId, placement, events, signal),
        onRelisted: async (before, after, announced) => {
          await this.compareWithPins(after);
          this.keepPersonal(userId, placement, after);
          this.announce([...announced, ...changedLists(before, after)], placement.key);
        },
        log: (text) => void this.output.append(text),
      })
    );
  }

  /** What takes the place of the survey, where accounts make a difference. */
  private standInFor(userId: string, placement: Placement): Listing | undefined {
    const { state, launcher, survey } = this.provisioner;
    if (state === 'unconnected') return this.placeholder;
    const hasAccount = this.access.accounts.get(userId)?.isUsable;
    return hasAccount && launcher && survey ? this.personal.find(userId, placement) : undefined;
  }

  private keepPersonal(userId: string, placement: Placement, listing: Listing): void {
    if (this.access.accounts.has(userId)) this.personal.keep(userId, placement, listing);
  }

  private async listFor(userId: string, { profile }: Placement): Promise<Listing> {
    const listing = await this.provisioner.probe(profile, this.access.bearerOf(userId));
    await this.compareWithPins(listing);
    return listing;
  }

  /** A session that was opened with one account must not go on with another. */
  private switchAccount(userId: string | undefined): void {
    const { provisioner, access } = this;
    if (userId !== undefined) this.personal.forget(userId);
    const hasAccount = access.accounts.has(access.ownerFor(userId ?? ''));
    for (const instance of this.instances) {
      if (userId !== undefined && instance.options.ownerId !== userId) continue;
      void (hasAccount ? instance.restart() : instance.stop());
    }
    if (userId === undefined || provisioner.state !== 'ready') provisioner.runAgain();
    this.context.announce({ server: this, kinds: CHANGE_KINDS, userId });
  }

  private expectedOffer({ profile, profileKey }: Placement): Offer | undefined {
    const { survey } = this.provisioner;
    if (survey && !this.expected.has(profileKey)) {
      const listing = expectedListing(survey, profile);
      this.expected.set(profileKey, listing && this.offerOf(listing));
    }
    return this.expected.get(profileKey);
  }

  private async open(
    userId: string,
    placement: Placement,
    events: ConnectionEvents,
    signal: AbortSignal,
  ): Promise<Opened> {
    const { provisioner, access } = this;
    if (!provisioner.launcher) throw new UpstreamError('unavailable', 'is not set up');
    const borrowed = this.spec.instances === 'shared' && (await this.context.borrow(this, events, signal));
    const opened =
      borrowed ||
      (await provisioner.launcher
        .open(placement.profile, events, signal, access.bearerOf(access.ownerFor(userId)))
        .catch((error: unknown) => {
          const isPersonal = access.mode === 'per-user' && isRefusal(error);
          if (!signal.aborted && !isPersonal) provisioner.noteFailure(error);
          throw error;
        }));
    provisioner.noteSuccess();
    if (!borrowed) this.watchLifetime(opened);
    await this.compareWithPins(opened.listing);
    this.keepPersonal(userId, placement, opened.listing);

    const expected = this.expectedOffer(placement)?.listing;
    // After this turn, the instance's own listing is the one that its callers get.
    setImmediate(() => this.announce(changedLists(expected, opened.listing), placement.key));
    if (
      expected &&
      !definesTheSame(expected, opened.listing) &&
      performance.now() - this.resurveyedAt > RESURVEY_GAP_MS
    ) {
      this.resurveyedAt = performance.now();
      void provisioner.run();
    }
    return opened;
  }

  private async adopt(survey: Survey | undefined): Promise<void> {
    if (!survey) return this.announce(['tools']);
    await this.pins.review(
      [survey.legacy, survey.bare, survey.modern].flatMap((listing) =>
        listing ? this.offerOf(listing) : [],
      ),
    );
    const before = this.provisioner.survey;
    this.provisioner.survey = survey;
    this.expected.clear();
    this.announce(changedLists(before?.legacy ?? before?.modern, survey.legacy ?? survey.modern));
  }

  /** If this fails, what is unknown stays held all the same, and raises its alert at the next listing. */
  private async compareWithPins(listing: Listing): Promise<void> {
    await this.pins.review([this.offerOf(listing)]).catch((error: unknown) => {
      this.context.log.error({ server: this.name }, `Cannot raise an alert: ${messageOf(error)}`);
    });
  }

  /** A local server that is not running is left alone: it is compared when it next starts. */
  private recheck(): void {
    const running = this.instances.flatMap((instance) => instance.live ?? []);
    for (const live of running) for (const kind of DEFINITION_KINDS) live.reread(kind);
    if (this.spec.url !== undefined && this.provisioner.state === 'ready') void this.provisioner.run();
  }

  private watchLifetime({ connection }: Opened): void {
    const { audit } = this.context;
    const server = { id: this.id, name: this.name };
    audit.note({
      action: 'server.started',
      server,
      details: { sandbox: this.provisioner.launcher?.prepared?.confinement.kind },
    });
    void connection.closed.then((reason) => {
      audit.note({ action: 'server.stopped', server, details: { cause: reason.message } });
      // A process that dies is simply started again. Without its engine, none can be.
      if (reason.fault === 'engine-lost') this.provisioner.noteFailure(reason);
    });
  }

  private announce(kinds: readonly ChangeKind[], instanceKey?: string): void {
    if (kinds.length > 0) this.context.announce({ server: this, kinds: [...new Set(kinds)], instanceKey });
  }
}

function changedLists(before: Listing | undefined, after: Listing | undefined): ChangeKind[] {
  const changed = LIST_KINDS.filter((kind) => {
    const [old = [], current = []] = [before?.[kind].items, after?.[kind].items];
    return old !== current && digestOf(old) !== digestOf(current);
  });
  return CHANGE_KINDS.filter((kind) => changed.some((list) => LISTS[list].capability === kind));
}
