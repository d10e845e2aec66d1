// Checks JSON without building anything, in one flat loop: several times faster than parsing it.

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const COMMA = 0x2c;
const COLON = 0x3a;
const OPEN_OBJECT = 0x7b;
const OPEN_ARRAY = 0x5b;
/** In ASCII, each closing bracket lies two after its opening one. */
const TO_CLOSER = 2;

const ESCAPE = /\\(?:["\\/bfnrt]|u[\da-fA-F]{4})/y;
const SCALAR = /true|false|null|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/y;

/** Where the value that starts at `start` ends, or -1 if it is malformed or nests deeper than `maxDepth`. */
export function endOfValue(text: string, start: number, maxDepth: number): number {
  const open: number[] = [];
  let inner = 0;
  for (let at = start; at !== -1;) {
    if (inner === OPEN_OBJECT) at = afterKey(text, at);
    if (at === -1) return -1;
    const code = text.charCodeAt(at);
    if (code === OPEN_OBJECT || code === OPEN_ARRAY) {
      if (open.length >= maxDepth) return -1;
      at = afterSpace(text, at + 1);
      if (text.charCodeAt(at) !== code + TO_CLOSER) {
        open.push(inner);
        inner = code;
        continue;
      }
      at++;
    } else at = code === QUOTE ? afterString(text, at) : afterScalar(text, at);

    while (at !== -1) {
      if (inner === 0) return at;
      at = afterSpace(text, at);
      const next = text.charCodeAt(at++);
      if (next === COMMA) break;
      if (next !== inner + TO_CLOSER) return -1;
      inner = open.pop() ?? 0;
    }
    if (at !== -1) at = afterSpace(text, at);
  }
  return -1;
}

function afterKey(text: string, start: number): number {
  const end = text.charCodeAt(start) === QUOTE ? afterString(text, start) : -1;
  const colon = end === -1 ? -1 : afterSpace(text, end);
  return colon !== -1 && text.charCodeAt(colon) === COLON ? afterSpace(text, colon + 1) : -1;
}

export function afterSpace(text: string, start: number): number {
  let at = start;
  for (; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code !== 0x20 && code !== 0x0a && code !== 0x0d && code !== 0x09) break;
  }
  return at;
}

function afterString(text: string, start: number): number {
  for (let at = start + 1; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) return at + 1;
    if (code < 0x20) return -1;
    if (code !== BACKSLASH) continue;
    ESCAPE.lastIndex = at;
    if (!ESCAPE.test(text)) return -1;
    at = ESCAPE.lastIndex - 1;
  }
  return -1;
}

function afterScalar(text: string, start: number): number {
  // Plain whole numbers are most of what there is, and need no regular expression.
  let at = start;
  while (at < text.length && text.charCodeAt(at) >= 0x30 && text.charCodeAt(at) <= 0x39) at++;
  const next = text.charCodeAt(at);
  const goesOn = next === 0x2e || next === 0x45 || next === 0x65;
  if (at > start && !goesOn && text.charCodeAt(start) !== 0x30) return at;
  SCALAR.lastIndex = start;
  return SCALAR.test(text) ? SCALAR.lastIndex : -1;
}
