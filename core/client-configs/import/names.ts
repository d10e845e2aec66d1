export const MAX_SERVER_NAME = 24;
export const MAX_SECRET_NAME = 100;

/** Letters that do not come apart into a plain letter and an accent. */
const SPELT_OUT: Readonly<Record<string, string>> = {
  ß: 'ss',
  æ: 'ae',
  œ: 'oe',
  ø: 'o',
  ł: 'l',
  đ: 'd',
  þ: 'th',
  ı: 'i',
};

export function slugOf(text: string): string {
  return text
    .normalize('NFKD')
    .toLowerCase()
    .replaceAll(/\p{M}/gu, '')
    .replaceAll(/[^a-z\d]/g, (letter) => SPELT_OUT[letter] ?? '-')
    .split('-')
    .filter(Boolean)
    .join('-');
}

/** `Café Notes` becomes `cafe-notes`. Cline names a server by its repository, of which the last part says most. */
export function serverNameFor(written: string): string {
  const whole = slugOf(written);
  const slug = whole.length > MAX_SERVER_NAME ? slugOf(written.split('/').at(-1) ?? '') || whole : whole;
  return cut(/^[a-z]/.test(slug) ? slug : `server-${slug}`, MAX_SERVER_NAME);
}

/** The name itself, or else the first of `name-2`, `name-3`… that will do. */
export function firstFree(name: string, maxLength: number, willDo: (name: string) => boolean): string {
  for (let number = 1; ; number++) {
    const suffix = number === 1 ? '' : `-${number}`;
    const candidate = cut(name, maxLength - suffix.length) + suffix;
    if (willDo(candidate)) return candidate;
  }
}

function cut(slug: string, length: number): string {
  return slug.slice(0, length).replace(/-$/, '');
}
