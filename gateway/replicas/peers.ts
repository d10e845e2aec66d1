import http, { type ClientRequest, type RequestOptions } from 'node:http';
import https from 'node:https';
import { checkServerIdentity } from 'node:tls';
import type { Certificate } from '../http/certificate.js';
import type { Replica } from './roster.js';

const CONNECT_DEADLINE_MS = 2000;
/** Below the time for which a gateway keeps an idle connection, so that none is closed just as it is used. */
const POOLING = { keepAlive: true, timeout: 30_000 };
/** Longer than a replica takes to finish its calls after it has left the roster. */
const ABSENCE_MS = 20_000;

export interface PeerRequest {
  readonly request: ClientRequest;
  /** False where it is certain that nothing reached the other replica. */
  readonly mayHaveArrived: () => boolean;
}

/** Connections to the other replicas. What waits on one that has vanished is ended. */
export class Peers {
  private readonly agents = { plain: new http.Agent(POOLING), secure: new https.Agent(POOLING) };
  private readonly waits = new Map<string, { seenAt: number; readonly ends: Set<() => void> }>();

  /** With TLS, a replica shows the certificate of the public name: one that is trusted anyway, or our own self-signed one. */
  constructor(
    private readonly certificate: Certificate | undefined,
    private readonly publicUrl: () => string,
  ) {}

  request(peer: Replica, options: RequestOptions): PeerRequest {
    const url = new URL(peer.url);
    const isSecure = url.protocol === 'https:';
    const request = isSecure
      ? https.request(url, { ...options, ...this.trust(), agent: this.agents.secure })
      : http.request(url, { ...options, agent: this.agents.plain });
    let isConnected = false;
    request.once('socket', (socket) => {
      if (request.reusedSocket) return void (isConnected = true);
      const late = setTimeout(
        () => request.destroy(new Error('it did not accept a connection')),
        CONNECT_DEADLINE_MS,
      );
      request.once('close', () => clearTimeout(late));
      socket.once(isSecure ? 'secureConnect' : 'connect', () => {
        isConnected = true;
        clearTimeout(late);
      });
    });
    request.once(
      'close',
      this.whenVanished(peer, () => request.destroy(new Error('it fell silent'))),
    );
    return { request, mayHaveArrived: () => isConnected };
  }

  /** Returns what calls it off. */
  whenVanished({ id }: Replica, end: () => void): () => void {
    const wait = this.waits.get(id) ?? { seenAt: performance.now(), ends: new Set() };
    this.waits.set(id, wait);
    wait.ends.add(end);
    return () => void wait.ends.delete(end);
  }

  noteAlive(alive: readonly Replica[]): void {
    const now = performance.now();
    for (const [id, wait] of this.waits) {
      if (alive.some((peer) => peer.id === id)) wait.seenAt = now;
      if (now - wait.seenAt < ABSENCE_MS) continue;
      this.waits.delete(id);
      for (const end of wait.ends) end();
    }
  }

  close(): void {
    for (const agent of Object.values(this.agents)) agent.destroy();
  }

  private trust(): https.RequestOptions {
    const name = new URL(this.publicUrl()).hostname;
    const own = this.certificate?.isSelfSigned ? this.certificate.pair.cert : undefined;
    return { ca: own, checkServerIdentity: (_host, shown) => checkServerIdentity(name, shown) };
  }
}
