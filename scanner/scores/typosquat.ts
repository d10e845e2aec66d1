import { distance } from 'fastest-levenshtein';

export interface Resemblance {
  readonly original: string;
  readonly kind: 'look-alike' | 'misspelling' | 'swapped-scope';
}

/** Words that so many names share that they tell none apart. */
const COMMON_WORDS = /mcp|server|sdk|[^a-z0-9]/g;

const LOOK_ALIKES: readonly [RegExp, string][] = [
  [/rn/g, 'm'],
  [/vv/g, 'w'],
  [/0/g, 'o'],
  [/[1i]/g, 'l'],
  [/3/g, 'e'],
  [/5/g, 's'],
  [/[@/._-]/g, ''],
];

function split(name: string): { scope: string | null; base: string } {
  const slash = name.indexOf('/');
  return slash < 0
    ? { scope: null, base: name }
    : { scope: name.slice(1, slash), base: name.slice(slash + 1) };
}

/** What is left of a name at a glance. */
function outline(name: string): string {
  return LOOK_ALIKES.reduce((text, [from, to]) => text.replace(from, to), name.toLowerCase());
}

function distinctiveLength(name: string): number {
  return name.replace(COMMON_WORDS, '').length;
}

function swapsNeighbours(a: string, b: string): boolean {
  if (a.length !== b.length) return false;
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  return a[at] === b[at + 1] && a[at + 1] === b[at] && a.slice(at + 2) === b.slice(at + 2);
}

/** Short names lie close together by chance (`exa-mcp-server`, `eva-mcp-server`), so they get less slack. */
function misspells(name: string, original: string): boolean {
  const length = distinctiveLength(original);
  if (length < 5) return false;
  return distance(name, original) <= (length < 12 ? 1 : 2) || swapsNeighbours(name, original);
}

function looksAlike(name: string, original: string): boolean {
  return outline(name) === outline(original);
}

function isMisspelling(name: string, original: string): boolean {
  const [ours, theirs] = [split(name), split(original)];
  if (ours.scope === null || theirs.scope === null) return misspells(name, original);
  // Only a scope's owner can publish in it, so the scope is what an impostor has to imitate.
  return looksAlike(ours.scope, theirs.scope) || misspells(ours.scope, theirs.scope);
}

function swapsScope(name: string, original: string): boolean {
  const { scope, base } = split(original);
  // Many scopes hold an `inspector` or an `mcp-server`; only a name like `server-filesystem` points to one owner.
  const isTelling = /mcp|server/.test(base) && distinctiveLength(base) >= 5;
  return scope !== null && isTelling && looksAlike(split(name).base, base);
}

const TESTS = [
  ['look-alike', looksAlike],
  ['misspelling', isMisspelling],
  ['swapped-scope', swapsScope],
] as const;

/** The popular package that `name` could be mistaken for, if any. */
export function findResemblance(name: string, popularNames: readonly string[]): Resemblance | null {
  const { scope, base } = split(name);
  const isGenuine = (popular: string): boolean =>
    popular === name || (scope !== null && split(popular).scope === scope);
  if (popularNames.some(isGenuine)) return null;

  for (const [kind, resembles] of TESTS) {
    const originals = popularNames.filter((popular) => resembles(name, popular));
    const original = originals.find((popular) => split(popular).base === base) ?? originals[0];
    if (original !== undefined) return { original, kind };
  }
  return null;
}
