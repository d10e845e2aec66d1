import { quote } from 'shlex';
import type { ImportPlan, PlannedServer } from '../../core/model/client-configs.js';
import { printable } from '../../core/text/printable.js';

type Row = readonly [label: string, text: string];

export function planText({ servers, skipped }: ImportPlan): string {
  const blocks = [
    ...servers.map((server) => [
      headingOf(server),
      ...rowsOf(server).map(([label, text]) => `    ${label.padEnd(10)} ${text}`),
    ]),
    ...skipped.map(({ name, reason }) => [`- ${name} is skipped. ${reason}`]),
  ];
  return blocks.map((lines) => lines.map(printable).join('\n')).join('\n\n');
}

/** Only the config file can open a folder to servers, so that an admin's token alone never can. */
export function mountAdvice({ skipped }: ImportPlan): string | undefined {
  const waiting = skipped.filter(({ mountRoots }) => mountRoots);
  if (waiting.length === 0) return undefined;
  const folders = new Set(waiting.flatMap(({ mountRoots = [] }) => mountRoots));
  return [
    `To import ${waiting.map(({ name }) => name).join(', ')} as well:`,
    "1. Add this to the gateway's config file, which it reloads by itself:",
    '',
    'sandbox:',
    '  mountRoots:',
    ...[...folders].map((folder) => `    - ${JSON.stringify(folder)}`),
    '',
    '   If it has none, save this as gatehouse.yaml and restart it with: gatehouse serve --config gatehouse.yaml',
    '2. Run this import again.',
  ]
    .map(printable)
    .join('\n');
}

/** The form for scripts: `servers` can go into a config file as it is. */
export function planJson({ servers, skipped }: ImportPlan): object {
  return {
    servers: Object.fromEntries(servers.map(({ name, entry }) => [name, entry])),
    skipped,
    details: Object.fromEntries(servers.map(({ name, entry: _entry, ...details }) => [name, details])),
  };
}

export function hasWork({ action, secrets }: PlannedServer): boolean {
  return action === 'add' || secrets.some(({ state }) => state === 'found');
}

function headingOf({ name, originalName, action, entry }: PlannedServer): string {
  const title = name === originalName ? name : `${name} (was "${originalName}")`;
  if (action === 'present') return `= ${title} is there already.`;
  // The source is an entry's first key.
  return `+ ${title}: ${Object.entries(entry)[0]?.join(' ')}`;
}

function rowsOf(server: PlannedServer): Row[] {
  const { name, action, entry, secrets, notes } = server;
  const { bin, args = [], env = {}, headers = {}, mounts = [] } = action === 'add' ? entry : {};
  const secretWording = (secret: string, state: string): string => {
    if (state === 'missing')
      return `${secret} has no value yet. Give it one with: gatehouse secret set ${secret}`;
    return state === 'found' ? `${secret} moves to the secret store` : `${secret} is in the secret store`;
  };
  const rows: Record<string, readonly string[]> = {
    Program: bin === undefined ? [] : [bin],
    Arguments: args.length === 0 ? [] : [args.map((arg) => (/^$|\s/.test(arg) ? quote(arg) : arg)).join(' ')],
    Variable: Object.entries(env).map(([key, value]) => `${key}=${value}`),
    Header: Object.entries(headers).map(([key, value]) => `${key}: ${value}`),
    Mount: mounts.map(
      ({ from, to, write }) =>
        `${from}${to === from ? '' : ` as ${to}`}, ${write ? 'writable' : 'read-only'}`,
    ),
    Secret: secrets.map((secret) => secretWording(secret.name, secret.state)),
    Network: networkLines(name, server),
    Note: notes,
  };
  return Object.entries(rows).flatMap(([label, texts]) => texts.map((text): Row => [label, text]));
}

function networkLines(name: string, { network, entry }: PlannedServer): string[] {
  if (!network) return [];
  if (entry.egress) return [`may reach ${entry.egress.join(', ')}`];
  if (network.need === 'none') return ['needs none'];
  const allow = (host: string): string => `gatehouse server allow ${name} ${host}`;
  if (network.hosts.length > 0)
    return network.hosts.map((host) => `needs ${host}. Allow it with: ${allow(host)}`);
  const need = network.need === 'hosts' ? 'will need' : 'may need';
  return [
    `${need} hosts. "gatehouse server hosts ${name}" shows those it tries. Allow one with: ${allow('HOST')}`,
  ];
}
