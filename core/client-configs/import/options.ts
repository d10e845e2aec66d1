/** A launcher's own options, and the words from the first that is none of them. */
export interface Options {
  readonly given: readonly (readonly [option: string, value: string])[];
  readonly rest: readonly string[];
}

/** `takesValue` must know each option that does, or its value would be taken for the package. */
export function leadingOptions(words: readonly string[], takesValue: RegExp): Options {
  const given: [string, string][] = [];
  let at = 0;
  for (let word = words[0]; word?.startsWith('-'); word = words[at]) {
    at++;
    if (word === '--') break;
    const [, option = word, attached] = /^(--[^=]*|-[^-])=(.*)$/s.exec(word) ?? [];
    const short = word.slice(0, 2);
    if (attached !== undefined) given.push([option, attached]);
    else if (takesValue.test(word)) given.push([word, words[at++] ?? '']);
    else given.push(takesValue.test(short) ? [short, word.slice(2)] : [word, '']);
  }
  return { given, rest: words.slice(at) };
}

export function valuesOf({ given }: Options, option: RegExp): string[] {
  return given.filter(([name]) => option.test(name)).map(([, value]) => value);
}

export function namesOf({ given }: Options, option: RegExp): string[] {
  return [...new Set(given.map(([name]) => name).filter((name) => option.test(name)))];
}
