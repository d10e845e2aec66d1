// Runs the Prisma CLI without its native schema engine, which would be downloaded from outside npm.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

const args = process.argv.slice(2);

// With a stand-in for the engine, `migrate` and `db` would do nothing and report success.
if (!['generate', 'validate', 'format'].includes(args[0])) {
  console.error('Only generate, validate and format work here. For a migration, run: npm run migration NAME');
  process.exit(2);
}

const cli = fileURLToPath(new URL('../node_modules/prisma/build/index.js', import.meta.url));
const { status } = spawnSync(process.execPath, [cli, ...args], {
  stdio: 'inherit',
  env: { ...process.env, CHECKPOINT_DISABLE: '1', PRISMA_SCHEMA_ENGINE_BINARY: process.execPath },
});
process.exit(status ?? 1);
