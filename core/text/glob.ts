export type Matcher = (text: string) => boolean;

/** `*` stands for any run of characters, slashes included. Nothing else is special, and nothing backtracks. */
export function compileGlob(pattern: string): Matcher {
  const [head = '', ...middle] = pattern.split('*');
  const tail = middle.pop();
  if (tail === undefined) return (text) => text === pattern;
  return (text) => {
    if (!text.startsWith(head) || !text.endsWith(tail)) return false;
    let at = head.length;
    for (const part of middle) {
      const found = text.indexOf(part, at);
      if (found === -1) return false;
      at = found + part.length;
    }
    return at <= text.length - tail.length;
  };
}

export function compileGlobs(patterns: readonly string[]): Matcher {
  const matchers = patterns.map(compileGlob);
  const [only] = matchers;
  return only && matchers.length === 1 ? only : (text) => matchers.some((matches) => matches(text));
}
