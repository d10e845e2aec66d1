import { SaxesParser } from 'saxes';
import { FetchError } from '../../core/net/guarded-client.js';
import { fieldsOf } from '../facts/fields.js';
import { MIB } from './bounds.js';
import type { Batch, SourceReader, Turn } from './reader.js';

/** The sitemap protocol's own limit. */
const MAX_SITEMAP_BYTES = 50 * MIB;
const SERVER_SHARD = /^(?!\/api\/).*servers[^?#]*\.xml$/;
const SERVER_PAGE = /^(?:\/[a-z]{2}(?:-[a-z]{2,4})?)?(\/(?:remote-mcp-)?servers\/([^/]+(?:\/[^/]+)?))\/?$/i;

export interface Sitemap {
  readonly isIndex: boolean;
  readonly locations: readonly URL[];
}

interface Pointer {
  readonly name: string;
  readonly url: string;
}

/** Only XML's own five entities and character references are read. A DTD, which could declare more, is refused. */
export function parseSitemap(text: string): Sitemap {
  const parser = new SaxesParser();
  const open: string[] = [];
  const locations: URL[] = [];
  let root = '';
  let content = '';
  parser.on('doctype', () => {
    throw new FetchError('its sitemap has a DTD, whose entities are never expanded');
  });
  parser.on('error', () => {
    throw new FetchError(`its sitemap is not well-formed XML (line ${parser.line})`);
  });
  parser.on('opentag', ({ name }) => {
    open.push(name.replace(/^.*:/, ''));
    root = open[0] ?? '';
    content = '';
  });
  parser.on('text', (part) => (content += part));
  parser.on('cdata', (part) => (content += part));
  parser.on('closetag', () => {
    const isLocation = open.pop() === 'loc' && open.length === 2;
    if (isLocation && URL.canParse(content.trim())) locations.push(new URL(content.trim()));
  });
  parser.write(text.trimStart()).close();
  if (root !== 'urlset' && root !== 'sitemapindex') throw new FetchError('its answer is not a sitemap');
  return { isIndex: root === 'sitemapindex', locations };
}

/** A page is listed once for each language. */
export function pointersOf({ locations }: Sitemap): Pointer[] {
  const pointers = new Map<string, Pointer>();
  for (const { origin, pathname } of locations) {
    const [, path, name] = SERVER_PAGE.exec(pathname) ?? [];
    if (name !== undefined) pointers.set(name, { name, url: origin + path });
  }
  return [...pointers.values()];
}

/** A directory's sitemaps. The pages that they list are never fetched. */
export const sitemapReader: SourceReader = {
  identify(row) {
    const { name } = fieldsOf(row);
    return typeof name === 'string' ? { name, version: '' } : undefined;
  },

  async *batches(turn): AsyncIterable<Batch> {
    const { source, position } = turn;
    const { url } = position;
    const top = await fetchSitemap(turn, source.url);
    const isShard = ({ origin, pathname }: URL): boolean =>
      source.origins.includes(origin) && SERVER_SHARD.test(pathname);
    const shards = top.isIndex ? [...new Set(top.locations.filter(isShard).map(String))] : [source.url.href];
    if (shards.length === 0)
      throw new FetchError('its sitemap lists no server sitemaps on an allowed origin');
    const first = Math.max(shards.indexOf(position.cursor ?? ''), 0);
    for (const [index, shard] of shards.entries()) {
      if (index < first) continue;
      const rows = pointersOf(top.isIndex ? await fetchSitemap(turn, new URL(shard)) : top);
      const at = shard === position.cursor ? position : { url, cursor: shard };
      yield {
        origin: shard,
        rows,
        at,
        next: { url, cursor: shards[index + 1] },
        isLast: index === shards.length - 1,
      };
    }
  },
};

async function fetchSitemap({ get }: Turn, url: URL): Promise<Sitemap> {
  return parseSitemap(
    (await get({ url, accept: 'application/xml, text/xml', maxBytes: MAX_SITEMAP_BYTES })).text,
  );
}
