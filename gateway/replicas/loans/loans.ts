import type { IncomingMessage, Server } from 'node:http';
import type { Duplex } from 'node:stream';
import { messageOf } from '../../../core/model/errors.js';
import type { ConnectionEvents } from '../../../core/upstream/connection.js';
import { UpstreamError } from '../../../core/upstream/errors.js';
import type { Opened } from '../../../core/upstream/instance.js';
import { readListing } from '../../../core/upstream/listing.js';
import type { ListChange, ManagedServer } from '../../servers/managed-server.js';
import type { ServerRegistry } from '../../servers/registry.js';
import { NOT_HERE, NotTaken } from '../forward.js';
import { PASSPORT_HEADER, type Passports } from '../passport.js';
import type { Peers } from '../peers.js';
import type { Replicas } from '../replicas.js';
import type { Replica } from '../roster.js';
import { BorrowedConnection } from './borrowed-connection.js';
import { Loan } from './loan.js';

/** A shared server has one process among all replicas. Its home lends it to the others. */
export class Loans {
  private readonly lent = new Map<Loan, ManagedServer>();

  constructor(
    private readonly replicas: Replicas,
    private readonly peers: Peers,
    private readonly passports: Passports,
  ) {}

  /** Undefined where the process belongs here. */
  async borrow(
    server: ManagedServer,
    events: ConnectionEvents,
    signal: AbortSignal,
  ): Promise<Opened | undefined> {
    const socket = await this.replicas.atHomeOf(server.id, (home) => this.dial(home, server.id, signal));
    if (socket === 'here') return undefined;
    const connection = new BorrowedConnection(socket, events);
    try {
      await connection.open(server.spec.timeouts.startSeconds * 1000, signal);
      return { connection, listing: await readListing(connection) };
    } catch (error) {
      await connection.close();
      throw error;
    }
  }

  /** A loan is a CONNECT to the server's id. It leads to that process and nowhere else. */
  serve(http: Server, registry: ServerRegistry): void {
    http.on(
      'connect',
      (request: IncomingMessage, socket: Duplex) => void this.lend(request, socket, registry.all()),
    );
  }

  /** Resolves once the calls that other replicas have under way here have ended. */
  drain(): Promise<unknown> {
    return Promise.all([...this.lent.keys()].map((loan) => loan.drain()));
  }

  close(): Promise<unknown> {
    return Promise.all([...this.lent.keys()].map((loan) => loan.close()));
  }

  announce({ server, kinds, instanceKey }: ListChange): void {
    if (instanceKey === undefined) return;
    for (const [loan, of] of this.lent) if (of === server) for (const kind of kinds) loan.listChanged(kind);
  }

  /** Its passport is all that lets it in. */
  private async lend(
    { url, headers }: IncomingMessage,
    socket: Duplex,
    servers: readonly ManagedServer[],
  ): Promise<void> {
    socket.on('error', () => undefined);
    const server = servers.find(({ id, spec }) => id === url && spec.instances === 'shared');
    try {
      const isOurs =
        server && this.passports.spend(headers[PASSPORT_HEADER], this.replicas.self.id, `loan ${server.id}`);
      if (!isOurs || !(await this.replicas.accepts(server.id)))
        throw new UpstreamError('unavailable', 'lives elsewhere');
      await server.whenSettled();
      const loan = new Loan(socket, server.sharedInstance());
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      this.lent.set(loan, server);
      void loan.ended.then(() => this.lent.delete(loan));
    } catch {
      socket.end(
        `HTTP/1.1 ${NOT_HERE} Misdirected Request\r\nconnection: close\r\ncontent-length: 0\r\n\r\n`,
        () => socket.destroy(),
      );
    }
  }

  /** No call has been sent yet, so every failure here allows another try. */
  private dial(home: Replica, serverId: string, signal: AbortSignal): Promise<Duplex | NotTaken> {
    signal.throwIfAborted();
    const headers = { [PASSPORT_HEADER]: this.passports.issue(home.id, `loan ${serverId}`) };
    return new Promise((resolve) => {
      const { request } = this.peers.request(home, { method: 'CONNECT', path: serverId, headers });
      request.on('error', (error) => resolve(new NotTaken(messageOf(error))));
      request.once('connect', ({ statusCode }, socket) => {
        if (statusCode !== 200)
          return resolve(socket.destroy() && new NotTaken('it turned the request away'));
        socket.setTimeout(0).once(
          'close',
          this.peers.whenVanished(home, () => socket.destroy()),
        );
        resolve(socket);
      });
      request.end();
    });
  }
}
