import type { CookieSerializeOptions } from '@fastify/cookie';

export interface Cookie {
  readonly name: string;
  readonly options: CookieSerializeOptions;
}

/** Over https the prefix keeps a neighbouring subdomain from planting one. It demands the path `/`. */
export function cookieAt(publicUrl: string, name: string, sameSite: 'strict' | 'lax'): Cookie {
  return publicUrl.startsWith('https:')
    ? { name: `__Host-${name}`, options: { path: '/', httpOnly: true, sameSite, secure: true } }
    : { name, options: { path: '/api/v1', httpOnly: true, sameSite } };
}

export function consoleCookie(publicUrl: string): Cookie {
  return cookieAt(publicUrl, 'gatehouse_session', 'strict');
}
