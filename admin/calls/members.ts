/** A string, or a bracket or comma outside one. */
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\],]/gs;
const MEMBER = /^\s*("[^"\\]*(?:\\.[^"\\]*)*")\s*:(.*)$/s;

function isWholeObject(json: string): boolean {
  try {
    JSON.parse(json);
    return json.startsWith('{');
  } catch {
    return false;
  }
}

/** The names in a JSON object, each with its value as written, since parsing rounds large numbers. None for any other text. */
export function membersOf(json: string): [name: string, value: string][] {
  if (!isWholeObject(json)) return [];
  const members: [string, string][] = [];
  let [depth, start] = [0, 0];
  for (const { 0: token, index } of json.matchAll(TOKEN)) {
    if (token === '{' || token === '[') depth++;
    if (depth === 1 && '{,}'.includes(token)) {
      const [, name, value] = MEMBER.exec(json.slice(start, index)) ?? [];
      if (name && value) members.push([JSON.parse(name), value.trim()]);
      start = index + 1;
    }
    if (token === '}' || token === ']') depth--;
  }
  return members;
}

/** A string as a person reads it. Undefined for any other value, and for a string that would pass for one or hide its ends. */
export function wordsOf(value: string): string | undefined {
  if (!value.startsWith('"')) return undefined;
  const text: string = JSON.parse(value);
  const isPlain = text !== '' && !/^[\s"[{]|[^\S\n]$|^(true|false|null|-?[\d.e+-]+)\s*$/i.test(text);
  return isPlain && (text.trim() === text || text.trim().includes('\n')) ? text : undefined;
}
