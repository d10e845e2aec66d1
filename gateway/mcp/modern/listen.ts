import { asArray, asObject, isArray, type JsonObject } from '../../../core/json/value.js';
import { MetaKey, withMeta } from '../../../core/protocol/revisions.js';
import { CHANGE_KINDS, LIST_CHANGE_NOTICES } from '../../../core/upstream/connection.js';
import { malformed } from '../../calls/route.js';
import type { Scope } from '../../calls/scope.js';
import type { Caller } from '../../servers/caller.js';
import type { Listener } from '../audience.js';
import { type Endpoints, MAX_SUBSCRIPTIONS } from '../visit.js';
import { ModernCall } from './call.js';
import type { Round } from './round.js';

/** Serves `subscriptions/listen`: an acknowledgement, then tagged notices until either side ends it. */
export async function listen(
  params: JsonObject,
  { caller, scope }: { caller: Caller; scope: Scope },
  round: Round,
  { methods, audience }: Endpoints,
): Promise<void> {
  const filter = asObject(params.notifications);
  const uris = asArray(filter?.resourceSubscriptions);
  if (!filter || !isArray(filter.resourceSubscriptions ?? []) || uris.length > MAX_SUBSCRIPTIONS) {
    const problem = `"notifications" must be an object, with a list of at most ${MAX_SUBSCRIPTIONS} resourceSubscriptions`;
    return round.finish(malformed(problem).replyTo('subscriptions/listen'));
  }

  const exchange = new ModernCall({ ...caller, logLevel: undefined }, scope, round, undefined);
  const { signal } = exchange;
  const tag = { [MetaKey.subscriptionId]: round.id };
  const notify = (method: string, notice: JsonObject): void => round.notify(method, withMeta(notice, tag));
  // Nothing may precede the acknowledgement.
  let early: Map<unknown, JsonObject> | undefined = new Map();
  const deliver = (update: JsonObject): void =>
    early ? void early.set(update.uri, update) : notify('notifications/resources/updated', update);

  const watched = [];
  for (const uri of new Set(uris)) {
    if ((await methods.subscribe({ uri }, exchange, { signal, deliver })).result) watched.push(uri);
    if (signal.aborted) return;
  }
  const kinds = CHANGE_KINDS.filter((kind) => filter[`${kind}ListChanged`] === true);
  const honoured = Object.fromEntries(kinds.map((kind) => [`${kind}ListChanged`, true]));
  notify('notifications/subscriptions/acknowledged', {
    notifications: { ...honoured, resourceSubscriptions: watched.length > 0 ? watched : undefined },
  });
  const missed = [...early.values()];
  early = undefined;
  for (const update of missed) deliver(update);

  const listener: Listener = {
    caller,
    scope,
    usesToken: (tokenId) => tokenId === caller.tokenId,
    listChanged: (kind) => (kinds.includes(kind) ? notify(LIST_CHANGE_NOTICES[kind], {}) : undefined),
    close: () => {
      round.finish({ result: { _meta: tag } });
      exchange.cancel();
    },
  };
  if (signal.aborted || kinds.length + watched.length === 0) return listener.close();
  audience.add(listener);
  signal.addEventListener('abort', () => audience.remove(listener));
}
