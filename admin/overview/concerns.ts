import type { Alert, Approval, ServerStatus } from '../../core/model/api.js';
import type { BlockedHost } from '../../core/model/server-admin.js';
import { countOf } from '../components/count.js';
import type { Status } from '../components/status-chip.js';
import { serverPath } from '../servers/paths.js';

const NAMES_SHOWN = 4;

/** One kind of thing that waits for a person. */
export interface Concern {
  readonly tone: Exclude<Status['tone'], 'neutral'>;
  readonly title: string;
  readonly detail: string;
  readonly to: string;
}

export interface Standing {
  readonly approvals: readonly Approval[];
  readonly alerts: readonly Alert[];
  readonly servers: readonly ServerStatus[];
  readonly hosts: readonly BlockedHost[];
}

interface Kind<Item> {
  readonly tone: Concern['tone'];
  readonly noun: string;
  readonly state: string;
  readonly nameOf: (item: Item) => string;
  /** Where they are listed. Where they all share one page, the link leads there. */
  readonly list: string;
  readonly pathOf: (item: Item) => string;
}

function concernOf<Item>(
  items: readonly Item[],
  { tone, noun, state, nameOf, list, pathOf }: Kind<Item>,
): Concern[] {
  const [first, second] = new Set(items.map(pathOf));
  if (first === undefined) return [];
  const names = [...new Set(items.map(nameOf))];
  const more = names.length > NAMES_SHOWN ? ` and ${names.length - NAMES_SHOWN} more` : '';
  return [
    {
      tone,
      title: `${countOf(items.length, noun)} ${state}`,
      detail: names.slice(0, NAMES_SHOWN).join(', ') + more,
      to: second ? list : first,
    },
  ];
}

/** The most urgent first. */
export function concernsOf({ approvals, alerts, servers, hosts }: Standing): Concern[] {
  const ofAlerts = {
    list: '/alerts',
    pathOf: ({ id }: Alert) => `/alerts/${id}`,
    nameOf: ({ server }: Alert) => server,
  };
  const ofServers = {
    noun: 'server',
    list: '/servers',
    pathOf: ({ name, enabled }: ServerStatus) => serverPath(name, enabled ? 'show' : 'review'),
    nameOf: ({ name }: ServerStatus) => name,
  };
  const held = alerts.filter(({ subject }) => subject !== null);
  const blockedServers = [...new Set(hosts.map(({ server }) => server))];
  return [
    ...concernOf(approvals, {
      tone: 'warning',
      noun: 'call',
      state: 'waiting for a person',
      nameOf: ({ actor, tool, server }) => `${tool ?? server} by ${actor}`,
      list: '/approvals',
      pathOf: ({ id }) => `/approvals/${id}`,
    }),
    ...concernOf(held, {
      ...ofAlerts,
      tone: held.some(({ severity }) => severity === 'high') ? 'error' : 'warning',
      noun: held.every(({ subject }) => subject === 'tool') ? 'tool' : 'definition',
      state: 'held',
      nameOf: ({ tool, server }) => `${tool ?? 'the instructions'} of ${server}`,
    }),
    ...concernOf(
      servers.filter(({ state }) => state === 'failed'),
      { ...ofServers, tone: 'error', state: 'failing' },
    ),
    ...concernOf(
      alerts.filter(({ kind }) => kind === 'score-fell'),
      { ...ofAlerts, tone: 'error', noun: 'Safety score', state: 'fell' },
    ),
    ...blockedServers.flatMap((server) =>
      concernOf(
        hosts.filter((host) => host.server === server),
        {
          tone: 'warning',
          noun: 'host',
          state: `blocked for ${server}`,
          nameOf: ({ host, port }) => `${host}:${port}`,
          list: '/servers',
          pathOf: () => serverPath(server, 'sandbox'),
        },
      ),
    ),
    ...concernOf(
      servers.filter(({ state }) => state === 'unconnected'),
      { ...ofServers, tone: 'info', state: 'waiting for an account' },
    ),
    ...concernOf(
      alerts.filter(({ kind, subject }) => subject === null && kind !== 'score-fell'),
      { ...ofAlerts, tone: 'info', noun: 'notice', state: 'from the catalog' },
    ),
  ];
}
