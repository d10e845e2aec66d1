// Lets `npm start` and `npm test` work in a fresh clone: installs and builds whatever is missing or stale.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { BUILD_STAMP, sourceDigest } from './source-digest.mjs';

const read = (path) => (existsSync(path) ? readFileSync(path, 'utf8') : undefined);

function run(command, ...args) {
  const { status } = spawnSync(command, args, { stdio: ['ignore', 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

function isInstalled() {
  const installed = JSON.parse(read('node_modules/.package-lock.json') ?? '{}').packages ?? {};
  return Object.entries(JSON.parse(read('package-lock.json')).packages).every(
    ([path, { version, optional, devOptional }]) =>
      path === '' || optional || devOptional || installed[path]?.version === version,
  );
}

if (!isInstalled()) {
  console.error('Installing dependencies. This takes a minute, once.');
  // No dependency needs its install script, and some would download from outside the registry.
  run('npm', 'ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error');
}
if (read(BUILD_STAMP) !== sourceDigest()) run(process.execPath, 'scripts/build.mjs');
