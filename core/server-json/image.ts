import type { Package } from '../model/server-json.js';

export interface Image {
  /** Without tag or digest. */
  readonly name: string;
  readonly tag?: string;
  readonly digest?: string;
  /** What to pull. */
  readonly reference: string;
}

/** The image of an `oci` package. Older files keep its registry and its tag outside the identifier. */
export function imageOf({ identifier, version, registryBaseUrl }: Package): Image {
  const [named = '', written] = identifier.split('@');
  const [, path = named, ownTag] = /^(.*):([^:/]+)$/.exec(named) ?? [];
  const outside = ownTag === undefined && written === undefined ? version : undefined;
  const [tag, digest] = outside?.startsWith('sha256:') ? [undefined, outside] : [ownTag ?? outside, written];
  const host = registryBaseUrl && URL.canParse(registryBaseUrl) ? new URL(registryBaseUrl).host : '';
  const namesHost = /^([^/.:]*[.:][^/]*|localhost)\//.test(path);
  const name = host && !namesHost ? `${host}/${path}` : path;
  return { name, tag, digest, reference: `${name}${tag ? `:${tag}` : ''}${digest ? `@${digest}` : ''}` };
}
