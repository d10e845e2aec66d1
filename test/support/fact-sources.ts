import type { IncomingHttpHeaders, RequestListener } from 'node:http';
import { text } from 'node:stream/consumers';
import { FACT_SOURCES, type FactSourceId } from '../../core/model/scan.js';
import { webListener } from '../sandbox/listeners.js';
import { healthyPackument } from './npm-metadata.js';

export const daysAgo = (days: number) => new Date(Date.now() - days * 86_400_000).toISOString();

/** Contacts nothing. Spread it first, then name the endpoints that a test stands in for. */
export const ENDPOINTS_OFF = Object.fromEntries(FACT_SOURCES.map((source) => [source, 'off']));

/**
 * Stands in for all six sources for one test, each below a path of its own name. `documents` is keyed by
 * source and path. A handler in `faults` answers in a source's place, and may pass to the real answer.
 */
export async function factSources() {
  const documents = new Map<string, unknown>();
  /** OSV's pages of records, by `ECOSYSTEM NAME VERSION` or by commit. */
  const advisories = new Map<string, object[][]>();
  const faults = new Map<
    FactSourceId,
    (...args: [...Parameters<RequestListener>, next: () => void]) => unknown
  >();
  const requests: { source: string; path: string; headers: IncomingHttpHeaders }[] = [];

  function osvPage(body: string) {
    const { package: pkg, version, commit, page_token: token = '0' } = JSON.parse(body);
    const pages = advisories.get(commit ?? `${pkg.ecosystem} ${pkg.name} ${version}`) ?? [];
    const [vulns, next] = [pages[Number(token)], Number(token) + 1];
    return { ...(vulns?.length && { vulns }), ...(next < pages.length && { next_page_token: String(next) }) };
  }

  const listener = await webListener((request, response) => {
    const path = decodeURIComponent(new URL(request.url ?? '', 'http://stand-in').pathname).slice(1);
    const source = path.split('/')[0] as FactSourceId;
    requests.push({ source, path, headers: request.headers });
    const answer = () =>
      void text(request).then((body) => {
        const document =
          path === 'osv/v1/query' && request.method === 'POST' ? osvPage(body) : documents.get(path);
        response.writeHead(document === undefined ? 404 : 200, { 'content-type': 'application/json' });
        response.end(JSON.stringify(document ?? { message: 'Not Found' }));
      });
    (faults.get(source) ?? answer)(request, response, answer);
  });

  function addRepository(path: string, fields: object = {}) {
    documents.set(`github/repos/${path}`, {
      full_name: path,
      private: false,
      archived: false,
      pushed_at: daysAgo(2),
      stargazers_count: 1000,
      forks_count: 50,
      open_issues_count: 25,
      topics: [],
      ...fields,
    });
  }

  /** A package that raises no flag, with its count and its repository, `acme/notes`. */
  function addNpm(name: string, { manifest = {}, ...release }: Parameters<typeof healthyPackument>[1] = {}) {
    const described = {
      description: 'Notes',
      keywords: ['mcp'],
      repository: 'github:acme/notes',
      ...manifest,
    };
    documents.set(`npm/${name}`, healthyPackument(name, { ...release, manifest: described }));
    documents.set(`npmDownloads/downloads/point/last-week/${name}`, { downloads: 10_000, package: name });
    addRepository('acme/notes');
  }

  /** The same on PyPI. The version that was added last is the latest. */
  function addPypi(name: string, { version = '1.0.0', ageDays = 3, info = {}, status = 'active' } = {}) {
    const document = {
      info: {
        name,
        version,
        summary: 'Notes',
        keywords: 'mcp,notes',
        author: 'Example Org',
        license_expression: 'MIT',
        project_urls: { Source: 'https://github.com/acme/notes' },
        yanked: false,
        ...info,
      },
      urls: [{ packagetype: 'bdist_wheel', upload_time_iso_8601: daysAgo(ageDays) }],
    };
    documents.set(`pypi/pypi/${name}/json`, document).set(`pypi/pypi/${name}/${version}/json`, document);
    documents.set(`pypi/simple/${name}/`, { name, files: [], 'project-status': { status } });
    documents.set(`pypistats/api/packages/${name}/recent`, { data: { last_week: 10_000 }, package: name });
    addRepository('acme/notes');
  }

  return {
    endpoints: Object.fromEntries(FACT_SOURCES.map((source) => [source, listener.url + source])),
    documents,
    advisories,
    faults,
    requests,
    asked: (source: FactSourceId) => requests.filter((request) => request.source === source),
    addNpm,
    addPypi,
    addRepository,
  };
}
