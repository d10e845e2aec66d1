import { scopeSchema } from '../../core/model/oauth-settings.js';

const MAX_SCOPES = 100;
/** A parameter with its value, or a word that stands alone: the name of a scheme. RFC 9110, section 11.6.1. */
const PART = /([^\s,="]+)(?:\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^\s,]*)))?/g;

/** The parameters of the Bearer challenge in a `WWW-Authenticate` header, by their names in lower case. */
export function bearerChallenge(header: string | readonly string[] | undefined): Map<string, string> {
  const parameters = new Map<string, string>();
  let scheme = '';
  for (const [, name = '', quoted, bare] of [header ?? []].flat().join(', ').matchAll(PART)) {
    const value = quoted?.replaceAll(/\\(.)/g, '$1') ?? bare;
    if (value === undefined) scheme = name.toLowerCase();
    else if (scheme === 'bearer') parameters.set(name.toLowerCase(), value);
  }
  return parameters;
}

/** The well-formed scopes in a list that somebody else wrote. */
export function scopesIn(list: string | undefined): string[] {
  return [...new Set(list?.split(' '))]
    .filter((scope) => scopeSchema.safeParse(scope).success)
    .slice(0, MAX_SCOPES);
}
