import { EventEmitter } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import { settlesWithin } from '../../core/async/deadline.js';
import type { Database } from '../../core/db/database.js';
import { messageOf, OperatorError } from '../../core/model/errors.js';
import { Changes } from './changes.js';
import { NotTaken } from './forward.js';
import { Homes } from './homes.js';
import { Link, sendNotice } from './link.js';
import { type Replica, Roster, SILENT_SECONDS } from './roster.js';

/** How long a request waits for a replica that has lost the database to catch up. */
const CATCH_UP_MS = 2000;
/** Long enough for a home that has fallen silent to be taken for dead. */
const PLACING_DEADLINE_MS = (SILENT_SECONDS + 3) * 1000;
const PLACING_PAUSE_MS = 100;

/** What replicas tell one another, besides which tables changed. */
export interface Messages {
  /** A person has granted or refused it. */
  approval: [id: string];
  restart: [serverId: string];
  rates: [counts: string];
}

class BehindError extends OperatorError {
  constructor() {
    super('This replica has lost its database, so it cannot tell what is allowed');
  }
}

/** This gateway among the others on its database. */
export class Replicas {
  readonly changes: Changes;
  readonly homes: Homes;
  readonly heard = new EventEmitter<Messages>();
  readonly events = new EventEmitter<{ lost: [id: string]; beat: [alive: readonly Replica[]] }>();
  isLeaving = false;
  readonly self: { readonly id: string; url: string };
  private readonly roster: Roster;
  private readonly link: Link;
  private linkedAt = Infinity;
  private nextRoundTrip: Promise<void> | undefined;
  private roundTrip: Promise<unknown> = Promise.resolve();
  private hasJoined = false;
  private recountsUnderWay = 0;

  constructor(
    private readonly database: Database,
    private readonly log: Logger,
  ) {
    this.self = { id: database.runId, url: '' };
    this.changes = new Changes(log);
    this.roster = new Roster(database.pool, this.self);
    this.homes = new Homes(database.pool, this.self, (id) => this.events.emit('lost', id));
    this.changes.follow(['homes'], () => this.homes.reload());
    this.link = new Link(
      database.connection,
      {
        opened: async (client) => {
          await this.roster.join(client);
          [this.linkedAt, this.hasJoined] = [performance.now(), true];
          this.changes.hearing();
        },
        beat: async (client) => {
          await this.roster.beat(client);
          this.events.emit('beat', this.roster.peers);
        },
        heard: (notice) => this.hear(notice),
        lost: () => {
          this.linkedAt = Infinity;
          this.changes.deaf();
        },
      },
      log,
    );
  }

  /** The embedded database has one gateway, which needs none of this. */
  get isPossible(): boolean {
    return this.database.isShared;
  }

  get count(): number {
    return this.roster.peers.length + 1;
  }

  /** False from the first word of another replica, before that one has been counted. */
  get isAlone(): boolean {
    return this.count === 1 && this.recountsUnderWay === 0;
  }

  get isCurrent(): boolean {
    return !this.isPossible || this.changes.isCurrent;
  }

  /** The oldest replica does what must be done once. */
  get isLeader(): boolean {
    return this.isCurrent && !this.roster.peers.some(({ isOlder }) => isOlder);
  }

  async join(url: string): Promise<void> {
    if (!this.isPossible) return;
    this.self.url = url;
    this.link.start();
    await this.changes.settled(CATCH_UP_MS);
  }

  /** From here on, what lived here goes to the others. */
  async leave(): Promise<void> {
    this.isLeaving = true;
    if (this.hasJoined) await settlesWithin(this.roster.leave(), CATCH_UP_MS);
  }

  stop(): Promise<void> {
    return this.link.stop();
  }

  /** Throws unless memory is known to hold every revocation and rule. */
  async mustBeCurrent(): Promise<void> {
    if (!this.isCurrent && !(await this.changes.settled(CATCH_UP_MS))) throw new BehindError();
  }

  /** Also takes in what another replica committed a moment ago. However many ask, one round trip is under way. */
  async catchUp(): Promise<void> {
    if (this.isAlone) return;
    this.nextRoundTrip ??= this.roundTrip.then(() => {
      this.nextRoundTrip = undefined;
      return (this.roundTrip = this.link.roundTrip().catch(() => undefined));
    });
    await this.nextRoundTrip;
    if (!(await this.changes.settled(CATCH_UP_MS))) throw new BehindError();
  }

  tell(topic: keyof Messages, text: string): void {
    if (this.isAlone) return;
    sendNotice(this.database.pool, `${this.database.name}\n${topic}\n${text}`).catch((error: unknown) =>
      this.log.warn(`Cannot tell the other replicas: ${messageOf(error)}`),
    );
  }

  /** The quick answer, for nearly every request. */
  isSurelyHere(id: string): boolean {
    if (!this.isPossible) return true;
    // Alone, it answers lists even without its database. A call is held up by its record.
    if (this.count === 1 && this.hasJoined)
      return this.homes.own.has(id) || this.isLeaving || !this.isCurrent;
    return this.homes.own.has(id) && this.isCurrent && !this.isLeaving;
  }

  /** For a request that another replica sent here, and which must go no further. */
  async accepts(id: string): Promise<boolean> {
    if (this.isLeaving || !(await this.changes.settled(CATCH_UP_MS))) return false;
    return this.homes.own.has(id) || (await this.homes.claim(id)) === undefined;
  }

  /** Gives `send` the replica where a user or a shared server lives. Resolves to `here` where that is this one. */
  async atHomeOf<T>(id: string, send: (home: Replica) => Promise<T | NotTaken>): Promise<T | 'here'> {
    if (this.isSurelyHere(id)) return 'here';
    await this.mustBeCurrent();
    const deadline = performance.now() + PLACING_DEADLINE_MS;
    let home = this.isLeaving ? this.roster.peers[0] : await this.homes.find(id);
    while (home) {
      const result = (await this.hasVanished(home)) ? new NotTaken('it fell silent') : await send(home);
      if (!(result instanceof NotTaken)) return result;
      if (performance.now() > deadline) throw this.unreachable(home, result);
      const isGone = await this.roster.isGone(home);
      if (!isGone) await sleep(PLACING_PAUSE_MS);
      home = this.isLeaving ? this.peerAfter(home) : await this.homes.claim(id, isGone ? home : undefined);
    }
    return 'here';
  }

  /** After an outage of the database, the others need a moment to show themselves again. */
  private async hasVanished(home: Replica): Promise<boolean> {
    const isListed = this.roster.peers.some(({ id }) => id === home.id);
    return !isListed && performance.now() - this.linkedAt > CATCH_UP_MS && this.roster.isGone(home);
  }

  private peerAfter({ id }: Replica): Replica | undefined {
    const { peers } = this.roster;
    return peers[(peers.findIndex((peer) => peer.id === id) + 1) % peers.length];
  }

  private unreachable({ url }: Replica, { why }: NotTaken): OperatorError {
    this.log.error(`Cannot reach the replica at ${url}: ${why}. Check its GATEHOUSE_ADVERTISE_URL.`);
    return new OperatorError('The replica that serves this request cannot be reached');
  }

  private async recount(): Promise<void> {
    this.recountsUnderWay++;
    await this.link.beatNow();
    this.recountsUnderWay--;
  }

  private hear(notice: string): void {
    const [origin, topic = '', text] = notice.split('\n', 3);
    const isOurs = origin === this.database.name;
    const [table = '', id] = topic.split(' ');
    if (topic === 'replicas') void this.recount();
    else if (text === undefined) this.changes.changed(table, isOurs ? 'us' : 'another', id);
    else if (!isOurs) this.heard.emit(topic as keyof Messages, text);
  }
}
