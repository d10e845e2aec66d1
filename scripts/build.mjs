// Builds dist/: the Prisma client, the gateway, and the console.
import { execFileSync } from 'node:child_process';
import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { BUILD_STAMP, sourceDigest } from './source-digest.mjs';

// Progress belongs on stderr: `npm pack --json` and `npm start` keep stdout for their results.
function run(step, script, ...args) {
  console.error(`Building ${step}`);
  try {
    execFileSync(process.execPath, [script, ...args], { stdio: 'pipe', maxBuffer: 64 << 20 });
  } catch (error) {
    console.error(`${error.stdout}${error.stderr}`);
    process.exit(1);
  }
}

const digest = sourceDigest();
rmSync('dist', { recursive: true, force: true });
run('the database client', 'scripts/prisma.mjs', 'generate');
run('the gateway', 'node_modules/typescript/bin/tsc', '-p', '.');
run('the console', 'node_modules/vite/bin/vite.js', 'build', 'admin');
for (const name of readdirSync('dist/admin/assets')) {
  const path = `dist/admin/assets/${name}`;
  writeFileSync(`${path}.gz`, gzipSync(readFileSync(path), { level: 9 }));
}
chmodSync('dist/cli/main.js', 0o755);
writeFileSync(BUILD_STAMP, digest);
