/** An address without its credentials and query, either of which may hold a secret. */
export function bareUrl(url: string): string {
  return url.replace(/[?#].*/s, '').replace(/(?<=^[\w+]+:\/\/)[^/]*@/, '');
}
