/** A string (perhaps cut short), an empty container, a piece of punctuation, or white space. */
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"?|\{\s*\}|\[\s*\]|[{}[\],:]|\s+/gs;
/** Deeper levels move no further right, so that hostile nesting cannot blow up the page. */
const MAX_INDENT = 16;

/** Lays out JSON by changing only white space. Parsing it would round large numbers and fail on a cut-off text. */
export function indentJson(text: string): string {
  let depth = 0;
  const newLine = (step: number): string => {
    depth = Math.max(0, depth + step);
    return `\n${'  '.repeat(Math.min(depth, MAX_INDENT))}`;
  };
  return text.replace(TOKEN, (token) => {
    if (token === '{' || token === '[') return token + newLine(1);
    if (token === '}' || token === ']') return newLine(-1) + token;
    if (token === ',') return token + newLine(0);
    if (token === ':') return ': ';
    return token.trim() === '' ? '' : token;
  });
}
