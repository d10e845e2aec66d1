import { distance } from 'fastest-levenshtein';

export interface Resemblance {
  readonly original: string;
  readonly kind: 'look-alike' | 'misspelling' | 'swapped-scope';
}

/** What the tests compare, worked out once: a catalog holds tens of thousands of names. */
interface Spelling {
  readonly text: string;
  readonly outline: string;
  readonly distinctiveLength: number;
}

interface Name extends Spelling {
  readonly scope: Spelling | null;
  readonly base: Spelling;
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

/** What is left of a name at a glance. */
function outline(name: string): string {
  return LOOK_ALIKES.reduce((text, [from, to]) => text.replace(from, to), name.toLowerCase());
}

function spellingOf(text: string): Spelling {
  return { text, outline: outline(text), distinctiveLength: text.replace(COMMON_WORDS, '').length };
}

function nameOf(text: string): Name {
  const slash = text.indexOf('/');
  const scope = slash < 0 ? null : spellingOf(text.slice(1, slash));
  return { ...spellingOf(text), scope, base: spellingOf(text.slice(slash + 1)) };
}

function swapsNeighbours(a: string, b: string): boolean {
  if (a.length !== b.length) return false;
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  return a[at] === b[at + 1] && a[at + 1] === b[at] && a.slice(at + 2) === b.slice(at + 2);
}

/** Short names lie close together by chance (`exa-mcp-server`, `eva-mcp-server`), so they get less slack. */
function misspells({ text }: Spelling, original: Spelling): boolean {
  const length = original.distinctiveLength;
  if (length < 5 || Math.abs(text.length - original.text.length) > 2) return false;
  return distance(text, original.text) <= (length < 12 ? 1 : 2) || swapsNeighbours(text, original.text);
}

function looksAlike(name: Spelling, original: Spelling): boolean {
  return name.outline === original.outline;
}

function isMisspelling(name: Name, original: Name): boolean {
  if (name.scope === null || original.scope === null) return misspells(name, original);
  // Only a scope's owner can publish in it, so the scope is what an impostor has to imitate.
  return looksAlike(name.scope, original.scope) || misspells(name.scope, original.scope);
}

function swapsScope(name: Name, { scope, base }: Name): boolean {
  // Many scopes hold an `inspector` or an `mcp-server`; only a name like `server-filesystem` points to one owner.
  return (
    scope !== null &&
    looksAlike(name.base, base) &&
    /mcp|server/.test(base.text) &&
    base.distinctiveLength >= 5
  );
}

const TESTS = [
  ['look-alike', looksAlike],
  ['misspelling', isMisspelling],
  ['swapped-scope', swapsScope],
] as const;

/** Gives a function that finds the popular package that a name could be mistaken for, if any. */
export function resemblanceTo(popularNames: readonly string[]): (text: string) => Resemblance | null {
  const popular = popularNames.map(nameOf);
  return (text) => {
    const name = nameOf(text);
    const isGenuine = (other: Name): boolean =>
      other.text === text || (name.scope !== null && other.scope?.text === name.scope.text);
    if (popular.some(isGenuine)) return null;

    for (const [kind, resembles] of TESTS) {
      const originals = popular.filter((other) => resembles(name, other));
      const original = originals.find(({ base }) => base.text === name.base.text) ?? originals[0];
      if (original !== undefined) return { original: original.text, kind };
    }
    return null;
  };
}
