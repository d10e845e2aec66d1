import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';

/** For a tool that needs a newer Node than the project does, so that neither is a dependency. */
export async function installWithNode24(folder, spec) {
  if (existsSync(join(folder, 'node_modules/node/bin/node'))) return;
  await mkdir(folder, { recursive: true });
  await promisify(execFile)('npm', ['install', '--prefix', folder, '--no-audit', spec, 'node@24']);
}
