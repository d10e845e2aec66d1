import { randomBytes, randomUUID } from 'node:crypto';
import { Duplex } from 'node:stream';
import type Docker from 'dockerode';
import type { Logger } from 'pino';
import { type Attachment, splitAttachment } from './attachment.js';
import { engineMessage, request, statusOf } from './engine.js';

const GATEWAY_LABEL = 'gatehouse.gateway';
const RUN_LABEL = 'gatehouse.run';
const REMOVE_MS = 10_000;

export type Role = 'server' | 'forwarder';

export interface AttachedContainer extends Attachment {
  readonly container: Docker.Container;
  /** Kills and removes it. Never rejects. */
  remove(): Promise<void>;
}

/** Knows which containers are this gateway's, and which of them are still wanted. */
export class Containers {
  readonly #gatewayId: string;
  readonly #log: Logger;
  readonly #runId = randomUUID();
  /** Names that the engine could not be told to remove, such as while it was down. */
  readonly #abandoned = new Set<string>();

  constructor(gatewayId: string, log: Logger) {
    this.#gatewayId = gatewayId;
    this.#log = log;
  }

  /** Attaches before the start, so that no output is missed. */
  async create(
    client: Docker,
    serverName: string,
    role: Role,
    settings: Docker.ContainerCreateOptions,
  ): Promise<AttachedContainer> {
    const name = `gatehouse-${serverName}-${role}-${randomBytes(5).toString('hex')}`;
    const Labels = {
      [GATEWAY_LABEL]: this.#gatewayId,
      [RUN_LABEL]: this.#runId,
      'gatehouse.server': serverName,
      'gatehouse.role': role,
    };
    try {
      // Given apart, or the client would repeat the settings, secrets included, in the request's URL.
      const parts = { _query: { name }, _body: { ...settings, Labels } };
      const container = await request(client.createContainer(parts as Docker.ContainerCreateOptions));
      const streams = { _query: { stream: true, stdin: true, stdout: true, stderr: true }, _body: {} };
      const socket = await request(container.attach({ ...streams, stream: true, hijack: true }));
      if (!(socket instanceof Duplex)) throw new Error('the engine did not attach to the container');
      const attachment = splitAttachment(socket);
      const remove = (): Promise<void> => {
        // The engine will not finish with a container whose output is waiting to be read.
        attachment.detach();
        return this.#remove(client, name);
      };
      return { ...attachment, container, remove };
    } catch (error) {
      void this.#remove(client, name);
      throw error;
    }
  }

  /** Removes the containers of this gateway's earlier runs. */
  async reap(client: Docker): Promise<void> {
    const filters = { label: [`${GATEWAY_LABEL}=${this.#gatewayId}`] };
    const own = await request(client.listContainers({ all: true, filters }));
    const stale = own.filter(({ Labels }) => Labels[RUN_LABEL] !== this.#runId);
    await Promise.all(stale.map(({ Id }) => this.#remove(client, Id)));
    if (stale.length > 0)
      this.#log.info({ containers: stale.length }, 'Removed containers left by an earlier run');
  }

  async removeAbandoned(client: Docker): Promise<void> {
    await Promise.all([...this.#abandoned].map((name) => this.#remove(client, name)));
  }

  async #remove(client: Docker, name: string): Promise<void> {
    this.#abandoned.delete(name);
    await request(client.getContainer(name).remove({ force: true, v: true }), REMOVE_MS).catch(
      (error: unknown) => {
        if (statusOf(error) === 404) return;
        this.#abandoned.add(name);
        this.#log.debug(
          { container: name, cause: engineMessage(error) },
          'A container will be removed later',
        );
      },
    );
  }
}
