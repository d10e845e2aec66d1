import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export const BUILD_STAMP = 'dist/.source-digest';

const FOLDERS = ['admin', 'cli', 'core', 'gateway', 'prisma/schema', 'scanner'];
const FILES = ['package-lock.json', 'tsconfig.json', 'tsconfig.base.json'];

/** Changes whenever dist/ would. File times are no guide, since a checkout resets them. */
export function sourceDigest() {
  const sources = FOLDERS.flatMap((folder) =>
    readdirSync(folder, { recursive: true }).map((name) => join(folder, name)),
  );
  const built = sources.filter(
    (path) => /\.\w+$/.test(path) && !/\.test\.ts$|\bgenerated\b|node_modules/.test(path),
  );
  const hash = createHash('sha256');
  for (const path of [...FILES, ...built.sort()]) hash.update(path).update(readFileSync(path));
  return hash.digest('hex');
}
