/** Cyrillic, Greek, Armenian and small-capital letters that are drawn like a Latin one. */
const TWINS: Readonly<Record<string, string>> = {
  a: '\u0430\u0410\u0391\u03b1\u0251\u1d00',
  b: '\u0412\u0392\u0299',
  c: '\u0441\u0421\u03f2\u1d04',
  d: '\u0501\u1d05',
  e: '\u0435\u0415\u0395\u1d07',
  g: '\u0261\u0262',
  h: '\u04bb\u041d\u0397\u0570\u029c',
  i: '\u0456\u0406\u0399\u03b9\u026a',
  j: '\u0458\u0408\u1d0a',
  k: '\u041a\u039a\u1d0b',
  l: '\u04cf\u029f',
  m: '\u041c\u039c\u1d0d',
  n: '\u039d\u0578\u0274',
  o: '\u043e\u041e\u03bf\u039f\u0585\u1d0f',
  p: '\u0440\u0420\u03c1\u03a1\u1d18',
  q: '\u051b',
  r: '\u0280',
  s: '\u0455\u0405\ua731',
  t: '\u0422\u03a4\u1d1b',
  u: '\u03c5\u057d\u1d1c',
  v: '\u03bd\u0475\u1d20',
  w: '\u051d\u1d21',
  x: '\u0445\u0425\u03a7',
  y: '\u0443\u0423\u03a5\u028f',
  z: '\u0396\u1d22',
};

const LATIN_OF: ReadonlyMap<string, string> = new Map(
  Object.entries(TWINS).flatMap(([latin, twins]) => twins.split('').map((twin) => [twin, latin] as const)),
);

const ANY_TWIN = new RegExp(`[${Object.values(TWINS).join('')}]`, 'g');

export function withLatinLetters(text: string): string {
  return text.replaceAll(ANY_TWIN, (twin) => LATIN_OF.get(twin) ?? twin);
}
