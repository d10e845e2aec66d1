// `npm run bench [NAME [ARGUMENTS]]` runs one benchmark, or all but the long one on the audit trail.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

const USUAL = ['start', 'relay', 'policy', 'sandbox', 'lint'];
const [name, ...args] = process.argv.slice(2);
if (name !== undefined && ![...USUAL, 'audit'].includes(name)) {
  console.error(`Choose one of ${USUAL.join(', ')} or audit.`);
  process.exit(2);
}

for (const each of name === undefined ? USUAL : [name]) {
  console.log(`\n${each}`);
  const file = fileURLToPath(new URL(`${each}.ts`, import.meta.url));
  if (spawnSync(process.execPath, [...process.execArgv, file, ...args], { stdio: 'inherit' }).status !== 0)
    process.exitCode = 1;
}
