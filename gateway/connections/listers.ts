import { messageOf, OperatorError } from '../../core/model/errors.js';
import { AccessError, HttpStatusError, isRefusal } from '../../core/upstream/errors.js';
import type { Bearer } from '../../core/upstream/transports/http-endpoint.js';
import type { ServerAccess } from './server-access.js';

/** How many accounts are tried before the server is taken to be at fault. */
const MAX_ACCOUNTS_TRIED = 5;

/**
 * Runs the gateway's own listing of a server with whatever credentials there are: none, the gateway's, or
 * those of the oldest account that works. Undefined while somebody has yet to connect one.
 */
export async function listWithAccess<T>(
  access: ServerAccess,
  list: (bearer: Bearer | undefined) => Promise<T>,
): Promise<T | undefined> {
  if (access.mode === 'client-credentials') return list(access.bearerOf(access.ownerFor('')));
  if (!access.mode || (access.mayDemand && access.accounts.size === 0))
    return listUnlessDemanded(access, list);

  let refusal: unknown;
  for (const owner of (await access.listers()).slice(0, MAX_ACCOUNTS_TRIED)) {
    try {
      return await list(access.bearerOf(owner));
    } catch (error) {
      if (!isRefusal(error)) throw error;
      if (!(error instanceof AccessError && error.fault === 'not-connected')) refusal = error;
    }
  }
  if (refusal) throw refusal;
  // An admin learns of a provider that cannot be used before any user does.
  await (await access.client()).discoverForPeople();
  return undefined;
}

async function listUnlessDemanded<T>(
  access: ServerAccess,
  list: (bearer: undefined) => Promise<T>,
): Promise<T | undefined> {
  try {
    const listed = await list(undefined);
    access.isDemanded = false;
    return listed;
  } catch (error) {
    if (!access.mayDemand || !(error instanceof HttpStatusError && error.status === 401)) throw error;
    const client = await access.client();
    const found = await client
      .discover()
      .then((signs) => signs && client.discoverForPeople())
      .catch((cause: unknown) => {
        throw new OperatorError(
          `The server answered with HTTP 401, and OAuth cannot be used. ${messageOf(cause)}`,
        );
      });
    if (!found) throw error;
    access.isDemanded = true;
    return undefined;
  }
}
