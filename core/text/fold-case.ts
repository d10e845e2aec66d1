/** Through upper case, so that letters such as the long s (ſ) fold as they do in parsers that ignore case. */
export function foldCase(text: string): string {
  return text.toUpperCase().toLowerCase();
}
