// Writes the next migration: what changed in prisma/schema since the last commit.
import { execFileSync } from 'node:child_process';
import { chmod, mkdir, mkdtemp, readdir, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pino } from 'pino';
import { EmbeddedPostgres } from '../core/db/embedded.js';
import { readSchema, schemaDiff } from './schema-diff.mjs';

const [name = ''] = process.argv.slice(2);
if (!/^[a-z][a-z0-9_]*$/.test(name)) {
  console.error('Usage: npm run migration NAME (lower-case letters, digits and underscores)');
  process.exit(2);
}

const count = (await readdir('prisma/migrations')).filter((entry) => /^\d/.test(entry)).length;
const git = (...args) => execFileSync('git', args, { encoding: 'utf8' });
const committed = git('ls-tree', '--name-only', 'HEAD', 'prisma/schema/').split('\n').filter(Boolean);
const before = committed.map((file) => git('show', `HEAD:${file}`)).join('\n');
const after = await readSchema();

const scratch = await mkdtemp(join(tmpdir(), 'gatehouse-migration-'));
await chmod(scratch, 0o711);
const postgres = await EmbeddedPostgres.start(join(scratch, 'postgres'), pino({ level: 'silent' }));
try {
  const folder = `prisma/migrations/${String(count + 1).padStart(4, '0')}_${name}`;
  const sql = await schemaDiff(before, after, postgres.connection);
  await mkdir(folder);
  await writeFile(join(folder, 'migration.sql'), `${sql.trim()}\n`);
  console.log(`Wrote ${folder}/migration.sql`);
} finally {
  await postgres.stop();
  await rm(scratch, { recursive: true });
}
