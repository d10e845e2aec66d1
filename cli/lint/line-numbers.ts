/** The keys and array indexes that lead to a value. */
export type JsonPath = readonly string[];

/** A tree of the paths asked for, so that one pass over the text answers them all. */
interface Wanted {
  line?: number;
  readonly members: Map<string, Wanted>;
}

interface Container {
  readonly wanted: Wanted | undefined;
  readonly isArray: boolean;
  index: number;
}

/** The line on which each path starts in valid JSON. A path that is not there gets its nearest ancestor's. */
export function linesOf(json: string, paths: readonly JsonPath[]): number[] {
  const root: Wanted = { members: new Map() };
  const trails = paths.map((path) => {
    let at = root;
    return path.map((key) => {
      const next: Wanted = at.members.get(key) ?? { members: new Map() };
      at.members.set(key, next);
      return (at = next);
    });
  });
  markLines(json, root);
  return trails.map((trail) => trail.findLast(({ line }) => line !== undefined)?.line ?? 1);
}

function markLines(json: string, root: Wanted): void {
  const open: Container[] = [];
  let current: Wanted | undefined = root;
  let startsMember = false;
  let line = 1;
  for (let at = 0; at < json.length; at++) {
    const character = json.charAt(at);
    if (character === '\n') line++;
    if (character <= ' ') continue;
    const end = character === '"' ? closingQuote(json, at) : at;
    const container = open.at(-1);
    if (character === '}' || character === ']') open.pop();
    else if (startsMember && container) {
      const { wanted, isArray } = container;
      current = wanted?.members.get(
        isArray ? String(container.index++) : String(JSON.parse(json.slice(at, end + 1))),
      );
      if (current) current.line = line;
    }
    const opens = character === '{' || character === '[';
    if (opens) open.push({ wanted: current, isArray: character === '[', index: 0 });
    startsMember = opens || character === ',';
    at = end;
  }
}

function closingQuote(json: string, start: number): number {
  let at = start + 1;
  while (at < json.length && json[at] !== '"') at += json[at] === '\\' ? 2 : 1;
  return at;
}
