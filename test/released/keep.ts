// Has the built product write each of its formats into kept/KIND-VERSION. A folder that exists is never touched.
import { existsSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import { dirname, join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { PRODUCT } from '../../core/config/product.js';
import { startSource } from '../support/catalog.js';
import { ROOT, startGateway } from '../support/gateway.js';
import setUp from '../support/global-setup.js';
import { dumpAsSql, migrationsOf } from './sql-dump.js';
import { actOut, CATALOG, configWith, KEPT } from './story.js';

const versionOf = (text) => JSON.parse(text.toString().split('\n')[0]).version;

async function writeFormats(gateway, source) {
  const [crawlConfig, crawl, bundle, backup] = ['crawl.json', 'crawl.jsonl', 'bundle.jsonl', 'backup.gz'].map(
    (name) => join(gateway.folder, name),
  );
  const output = async (out, ...args) => {
    const { code, stderr } = await gateway.cli([...args, '--out', out], {
      env: { DATABASE_URL: gateway.databaseUrl },
    });
    if (code !== 0) throw new Error(`gatehouse ${args[0]} failed: ${stderr}`);
    return readFile(out);
  };
  const keyIn = async (name) => (await readFile(join(gateway.data, name), 'utf8')).trim();

  const sources = { 'official-registry': { url: source.url } };
  await writeFile(crawlConfig, JSON.stringify({ scanner: { sources } }));
  const crawled = await output(crawl, 'crawl', '--source', 'official-registry', '--config', crawlConfig);
  const known = await actOut(gateway, crawl);
  const exported = await output(bundle, 'audit', 'export');
  await gateway.stop();
  const dumped = await dumpAsSql(gateway.databaseUrl);
  const backedUp = await output(backup, 'backup');

  const schema = (await migrationsOf(gateway.databaseUrl)).at(-1).split('_')[0];
  const keys = { master: await keyIn('master.key'), signing: await keyIn('signing.key') };
  return [
    { name: `database-${schema}`, file: 'database.sql', content: dumped, facts: { ...known, keys } },
    {
      name: `bundle-${versionOf(exported)}`,
      file: 'bundle.jsonl',
      content: exported,
      facts: { log: known.log },
    },
    { name: `crawl-${versionOf(crawled)}`, file: 'crawl.jsonl', content: crawled, facts: {} },
    { name: `backup-${versionOf(gunzipSync(backedUp))}`, file: 'backup.gz', content: backedUp, facts: known },
  ];
}

/** Columns of bytes are written in hex. */
function refuseLocalNames(file, content, gateway) {
  const text = (file.endsWith('.gz') ? gunzipSync(content) : content).toString();
  const host = hostname().length > 3 ? [hostname()] : [];
  for (const name of [
    ROOT,
    gateway.folder,
    process.env.TEST_DATABASE_HOST,
    dirname(process.execPath),
    ...host,
  ])
    if (text.includes(name) || text.includes(Buffer.from(name).toString('hex')))
      throw new Error(`${file} names ${name}, which belongs to this machine.`);
}

async function keepNew(gateway, source) {
  const formats = await writeFormats(gateway, source);
  for (const { file, content } of formats) refuseLocalNames(file, content, gateway);
  const fresh = formats.filter(({ name }) => !existsSync(join(KEPT, name)));
  if (fresh.length === 0) {
    console.error('Every format is kept at its present version already, and none is overwritten.');
    process.exitCode = 1;
  }
  for (const { name, file, content, facts } of fresh) {
    const folder = join(KEPT, name);
    await mkdir(folder, { recursive: true });
    await writeFile(join(folder, file), content);
    await writeFile(
      join(folder, 'facts.json'),
      `${JSON.stringify({ release: PRODUCT.version, ...facts }, null, 2)}\n`,
    );
    console.log(`Kept ${name}.`);
  }
}

const tearDown = await setUp();
const source = await startSource(CATALOG);
try {
  const gateway = await startGateway({ config: configWith() });
  await keepNew(gateway, source).finally(() => gateway.dispose());
} finally {
  await Promise.all([source.close(), tearDown()]);
}
