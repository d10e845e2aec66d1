import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { connect, type Socket } from 'node:net';
import { networkInterfaces } from 'node:os';
import { withDeadline } from '../../async/deadline.js';
import { type EgressGrant, grantFor, isAddress, parseEgressGrant } from '../../model/egress.js';
import { isOwnAddress } from '../../net/addresses.js';
import type { Attempt } from './attempts.js';
import { isListed, LOCALHOST, mayDial, namedPorts } from './grants.js';

/** A host that the gateway itself answers for, in place of a package registry. */
export interface Mirror {
  readonly host: string;
  serve(path: string, request: IncomingMessage, response: ServerResponse): Promise<void>;
}

export interface NetworkOptions {
  readonly serverId: string;
  readonly egress: () => readonly string[];
  readonly gatewayPort: () => number | undefined;
  readonly onAttempt: (attempt: Attempt) => void;
  readonly mirror?: Mirror;
}

export class BlockedError extends Error {
  override readonly name: string = 'BlockedError';
}

const MAX_CONNECTIONS = 512;
const LOOKUP_MS = 10_000;
const CONNECT_MS = 15_000;

/** All that one sandbox can reach. Every connection out of it is made here. Hosts come in canonical form. */
export class Network {
  readonly mirror: Mirror | undefined;
  readonly #options: NetworkOptions;
  #connections = 0;

  constructor(options: NetworkOptions) {
    this.mirror = options.mirror;
    this.#options = options;
  }

  namedPorts(host: string): number[] {
    return namedPorts(this.#grants(), host);
  }

  /** Resolves the name once and dials only the addresses that passed, so a second answer cannot differ. */
  async dial(host: string, port: number): Promise<Socket> {
    if (this.#connections >= MAX_CONNECTIONS)
      throw new Error(`More than ${MAX_CONNECTIONS} connections are open.`);
    const release = (): number => (this.#connections -= 1);
    this.#connections += 1;
    try {
      const socket = await connectToAny(await this.#permittedAddresses(host, port), port);
      return socket.once('close', release);
    } catch (error) {
      release();
      throw error;
    }
  }

  /** Decides the attempt and records it. */
  async #permittedAddresses(host: string, port: number): Promise<string[]> {
    const { serverId, onAttempt, gatewayPort } = this.#options;
    const blocked = (reason: Attempt['reason'], why: string, address?: string): BlockedError => {
      onAttempt({ serverId, host, port, allowed: false, reason, ...(address && { address }) });
      return new BlockedError(`Gatehouse blocked ${grantFor(host, port)}: ${why}.`);
    };
    const withoutGateway = (addresses: string[]): string[] => {
      const others = port === gatewayPort() ? addresses.filter(isAnotherMachine) : addresses;
      if (others.length === 0) throw blocked('gateway-address', 'no server may reach the gateway itself');
      return others;
    };

    const grants = this.#grants();
    const known = addressesWithoutLookup(host);
    // Judged first where possible, so that nobody is offered a grant that could never work.
    if (known) withoutGateway(known);
    if (!isListed(grants, host, port)) throw blocked('not-listed', "it is not in this server's egress list");
    const found = await Promise.resolve(known ?? lookUp(host)).catch((error: unknown) => {
      onAttempt({ serverId, host, port, allowed: true });
      throw error;
    });
    const candidates = withoutGateway(found);
    const permitted = candidates.filter((address) => mayDial(grants, address, port));
    if (permitted.length === 0)
      throw blocked('private-address', 'it leads to an address that is not public or listed', candidates[0]);
    onAttempt({ serverId, host, port, allowed: true });
    return permitted;
  }

  #grants(): EgressGrant[] {
    return this.#options.egress().map(parseEgressGrant);
  }
}

function isAnotherMachine(address: string): boolean {
  const own = Object.values(networkInterfaces()).flatMap((entries = []) => entries.map((one) => one.address));
  return !isOwnAddress(address, own);
}

/** RFC 6761 reserves `localhost` and the names below it for loopback. */
function addressesWithoutLookup(host: string): string[] | undefined {
  if (isAddress(host)) return [host];
  return /(^|\.)localhost$/.test(host) ? LOCALHOST : undefined;
}

async function lookUp(host: string): Promise<string[]> {
  const found = await withDeadline(
    lookup(host, { all: true }),
    LOOKUP_MS,
    `looking up ${host} took too long`,
  );
  return found.map(({ address }) => address);
}

async function connectToAny(addresses: readonly string[], port: number): Promise<Socket> {
  const answers = addresses.map((address) => ({ address, family: address.includes(':') ? 6 : 4 }));
  const socket = connect({
    host: 'checked.invalid',
    lookup: (_host, _options, answer) => process.nextTick(answer, null, answers),
    autoSelectFamily: true,
    autoSelectFamilyAttemptTimeout: 1_000,
    port,
    allowHalfOpen: true,
    noDelay: true,
    keepAlive: true,
  }).on('error', () => {});
  try {
    await withDeadline(once(socket, 'connect'), CONNECT_MS, 'connecting took too long');
    return socket;
  } catch (error) {
    socket.destroy();
    throw error;
  }
}
