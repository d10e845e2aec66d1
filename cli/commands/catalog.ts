import { type Command, InvalidArgumentError } from 'commander';
import type { CatalogEntry, CatalogPage, CatalogRun, CatalogSourceStatus } from '../../core/model/catalog.js';
import { type AdminApi, adminCommand, type AdminOptions, path, withApi } from '../admin-api.js';
import { describeEntry, ENTRY_COLUMNS, RUN_COLUMNS } from '../catalog/formats.js';
import { importFile, reportRun } from '../catalog/runs.js';
import { parseCount } from '../option-values.js';
import { note, print, printJson, printList } from '../output.js';
import { addSourceOptions } from './crawl.js';

type Filters = Partial<
  Record<'source' | 'minSafety' | 'minQuality' | 'startTest' | 'status' | 'sort', string>
>;

export function addCatalogCommands(program: Command): void {
  const catalog = program.command('catalog').description('find public servers, with their scores');

  withApi<Filters & { limit?: number }>(
    adminCommand(catalog, 'search [text...]', 'search names, descriptions, packages and tools')
      .option('--source <key>', 'only those that this source lists')
      .option('--min-safety <score>', 'only those with at least this Safety score', checkScore)
      .option('--min-quality <score>', 'only those with at least this Quality score', checkScore)
      .option('--start-test <outcome>', 'verified, needs-credentials, failed, unsupported or untested')
      .option('--status <status>', 'active, deprecated or deleted (default: the first two)')
      .option('--sort <order>', 'relevance (the default), quality, safety or name')
      .option('--limit <count>', 'how many to show, up to 200 (default: 25)', parseCount),
    search,
  );

  withApi(
    adminCommand(catalog, 'show <entry>', "show an entry's scores, its versions and what each source claims"),
    async (api, [name = ''], { json }) => {
      const entry = await api.get<CatalogEntry>(path`/catalog/entries/${name}`);
      if (json) return printJson(entry);
      await print(describeEntry(entry));
      return entry.launch
        ? note(`\nAdd it with: gatehouse server add NAME --catalog ${entry.id}`)
        : undefined;
    },
  );

  adminCommand(catalog, 'import <file>', "import a crawl's artifact, or a saved answer of a source")
    .option('--source <key>', 'the source that a saved answer came from (default: file)')
    .action(importFile);

  withApi<{ source?: string[]; maxRecords?: number }>(
    addSourceOptions(
      adminCommand(catalog, 'sync', 'have the gateway crawl and import, from where it last stopped'),
    ),
    async (api, _args, options) => {
      const request = { sources: options.source, maxRecords: options.maxRecords };
      await reportRun(api, await api.send('POST', '/catalog/crawls', request), options);
    },
  );

  withApi(
    adminCommand(catalog, 'runs', 'list the latest crawls and imports'),
    async (api, _args, { json }) => {
      await printList(
        await api.get<CatalogRun[]>('/catalog/runs'),
        json,
        RUN_COLUMNS,
        'Nothing has been crawled or imported.',
      );
    },
  );

  withApi(adminCommand(catalog, 'sources', 'list the sources'), async (api, _args, { json }) => {
    await printList(
      await api.get<CatalogSourceStatus[]>('/catalog/sources'),
      json,
      {
        SOURCE: ({ key }) => key,
        SERVERS: ({ servers }) => servers,
        CRAWLED: ({ isDefault, refusal }) =>
          refusal !== null ? 'no' : isDefault ? 'by default' : 'when named',
        URL: ({ url }) => url,
      },
      'There are no sources.',
    );
  });
}

function checkScore(text: string): string {
  if (/^\d+(\.\d+)?$/.test(text) && Number(text) <= 100) return text;
  throw new InvalidArgumentError('Give a number from 0 to 100.');
}

async function search(
  api: AdminApi,
  words: string[],
  options: Filters & AdminOptions & { limit?: number },
): Promise<void> {
  const { json, data: _folder, ...filters } = options;
  const { entries, total } = await api.get<CatalogPage>('/catalog/entries', {
    ...filters,
    q: words.join(' '),
  });
  const isEmpty = total === 0 && (await api.get<CatalogPage>('/catalog/entries', { limit: 1 })).total === 0;
  await printList(
    entries,
    json,
    ENTRY_COLUMNS,
    isEmpty
      ? 'The catalog is empty. Fill it with: gatehouse catalog sync'
      : 'Nothing matches. Try fewer words or filters, or crawl more with: gatehouse catalog sync',
  );
  if (total > entries.length) note(`\nThese are ${entries.length} of ${total}. Add words, or raise --limit.`);
  if (!json && entries.some(({ safety, enriched }) => safety !== null && !enriched))
    note("\n* Scored from its sources' claims alone. See what is unknown with: gatehouse catalog show NAME");
}
