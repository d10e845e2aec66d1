import { createInterface } from 'node:readline';
import type Docker from 'dockerode';
import { z } from 'zod';
import { messageOf, OperatorError } from '../../model/errors.js';
import type { Installation } from '../../model/sandbox.js';
import type { PrepareOptions } from '../contract.js';
import type { ResolvedImage } from '../driver.js';
import { engineMessage, request, statusOf } from './engine.js';

const FIRST_ANSWER_MS = 20_000;
const SILENCE_MS = 120_000;
const PULL_MS = 30 * 60_000;

const pullEventSchema = z.object({ status: z.string().optional(), error: z.string().optional() });

type Progress = Pick<PrepareOptions, 'onProgress' | 'signal'>;

export async function findImage(
  client: Docker,
  reference: string,
): Promise<Docker.ImageInspectInfo | undefined> {
  return request(client.getImage(reference).inspect()).catch((error: unknown) => {
    if (statusOf(error) === 404) return undefined;
    throw new OperatorError(`Docker could not look for the image ${reference}: ${engineMessage(error)}`);
  });
}

export async function pullImage(
  client: Docker,
  reference: string,
  { onProgress, signal }: Progress,
): Promise<void> {
  onProgress(`pulling ${reference}`);
  const stalled = new AbortController();
  const abortSignal = AbortSignal.any([signal, stalled.signal]);
  const ceiling = setTimeout(() => stalled.abort(), PULL_MS);
  let timer = setTimeout(() => stalled.abort(), FIRST_ANSWER_MS);
  let layers = 0;
  try {
    // With no tag the engine would pull every one.
    const { name, tag, digest } = parseReference(reference);
    const input = await client.createImage({ fromImage: name, tag: digest ?? tag, abortSignal });
    for await (const line of createInterface({ input })) {
      clearTimeout(timer);
      timer = setTimeout(() => stalled.abort(), SILENCE_MS);
      const event = pullEventSchema.parse(JSON.parse(line || '{}'));
      if (event.error !== undefined) throw new Error(event.error);
      if (event.status === 'Pull complete') onProgress(`pulling ${reference}: layer ${++layers} done`);
    }
    abortSignal.throwIfAborted();
  } catch (error) {
    signal.throwIfAborted();
    const cause = abortSignal.aborted ? 'its registry did not answer in time' : engineMessage(error);
    throw new OperatorError(`the image ${reference} could not be pulled (${cause})`);
  } finally {
    clearTimeout(timer);
    clearTimeout(ceiling);
  }
}

/** A tag is followed once. From then on the server runs from the digest, wherever the tag moves. */
export async function installImage(
  client: Docker,
  reference: string,
  options: PrepareOptions,
): Promise<{ image: ResolvedImage; installation: Installation }> {
  const { locked } = options;
  const { name, tag, digest } = parseReference(reference);
  const wanted = locked ? `${name}@${locked.digest}` : reference;
  // An image that was built here has no registry digest, and is known by its id.
  let found = (await findImage(client, wanted)) ?? (locked && (await findImage(client, locked.digest)));
  const tagMayHaveMoved = !locked && digest === undefined && (found?.RepoDigests?.length ?? 0) > 0;
  if (!found || tagMayHaveMoved) {
    await pullImage(client, wanted, options).catch((error: unknown) => {
      options.signal.throwIfAborted();
      if (found) return options.onProgress(`using the local copy, since ${messageOf(error)}`);
      throw new OperatorError(
        `Cannot install the server: ${messageOf(error)}. Check the name; if its registry needs a login, run "docker pull ${wanted}" first.`,
      );
    });
    found = await findImage(client, wanted);
  }
  if (!found) throw new OperatorError(`The image ${wanted} was removed as soon as it was pulled.`);

  const registryDigest = found.RepoDigests?.map(parseReference).find(
    (known) => shortName(known.name) === shortName(name),
  )?.digest;
  return {
    image: { id: found.Id, volumes: Object.keys(found.Config.Volumes ?? {}) },
    installation: locked ?? { name, version: tag, digest: digest ?? registryDigest ?? found.Id, lock: null },
  };
}

function parseReference(reference: string): { name: string; tag: string; digest: string | undefined } {
  const [, name = reference, tag = 'latest', digest] =
    /^(.+?)(?::([^:/@]+))?(?:@(.+))?$/.exec(reference) ?? [];
  return { name, tag, digest };
}

function shortName(name: string): string {
  return name.replace(/^(docker\.io\/)?(library\/)?/, '');
}
