import type { ServerStatus } from '../core/model/api.js';
import { printableLines } from '../core/text/printable.js';
import type { Columns } from './output.js';

export const SERVER_COLUMNS: Columns<ServerStatus> = {
  NAME: ({ name }) => name,
  STATE: ({ state }) => state,
  SANDBOX: sandboxOf,
  SAFETY: ({ safety }) => (safety ? `${safety.score} ${safety.band}` : 'unscored'),
  QUALITY: ({ quality }) => quality?.score,
  TOOLS: toolCountOf,
  SOURCE: ({ source }) => `${source.kind} ${source.reference}`,
};

function toolCountOf({ tools, held }: ServerStatus): string {
  return held > 0 ? `${tools} (${held} held)` : String(tools);
}

function sandboxOf({ source, sandbox, mechanism }: ServerStatus): string | null {
  if (source.kind === 'url') return 'remote';
  return sandbox === null || sandbox === 'none' ? sandbox : `${sandbox} (${mechanism})`;
}

function problemsOf({ error, warnings }: ServerStatus): string[] {
  return error === null ? [...warnings] : [error, ...warnings];
}

/** Each problem once, after the names of the servers that have it. */
export function sharedProblemsOf(servers: readonly ServerStatus[]): string[] {
  const names = new Map<string, string[]>();
  for (const status of servers)
    for (const problem of problemsOf(status))
      names.set(problem, [...(names.get(problem) ?? []), status.name]);
  return [...names].map(([problem, having]) => `${having.join(', ')}: ${problem}`);
}

export function describeServer(status: ServerStatus): string {
  const { name, state, source, version, protections, safety, quality } = status;
  const facts: [label: string, value: string | null | undefined][] = [
    ['Source', `${source.kind} ${source.reference}${version ? `, installed at ${version}` : ''}`],
    ['Sandbox', sandboxOf(status)],
    ['Protections', protections.join(', ')],
    ['Tools', toolCountOf(status)],
    ['Safety', safety ? `${safety.score} (${safety.band}), at worst ${safety.floor}` : 'unscored'],
    ...(safety?.flags ?? []).map(({ id, penalty, evidence }): [string, string] => [
      '',
      `-${penalty} ${id}: ${evidence}`,
    ]),
    ['Not known', safety?.unknown.join(', ')],
    ['Quality', quality && `${quality.score}, at best ${quality.ceiling}`],
    ...problemsOf(status).map((problem): [string, string] => ['Note', problem]),
  ];
  const lines = facts.filter(([, value]) => value).map(([label, value]) => `  ${label.padEnd(13)}${value}`);
  return printableLines([`${name} is ${state}.`, ...lines].join('\n'));
}
