// `npm run bench [NAME [ARGUMENTS]]` runs one benchmark, or all of the short ones.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

const SHORT = ['speed', 'start', 'relay', 'policy', 'sandbox', 'lint', 'catalog', 'sign-in', 'replicas'];
/** These take many minutes, or need an argument. */
const ON_REQUEST = ['audit', 'console', 'scale', 'soak', 'compact', 'telemetry'];

const [name, ...args] = process.argv.slice(2);
if (name !== undefined && ![...SHORT, ...ON_REQUEST].includes(name)) {
  console.error(`Choose one of ${[...SHORT, ...ON_REQUEST].join(', ')}.`);
  process.exit(2);
}

for (const each of name === undefined ? SHORT : [name]) {
  console.log(`\n${each}`);
  const file = fileURLToPath(new URL(`${each}.ts`, import.meta.url));
  if (spawnSync(process.execPath, [...process.execArgv, file, ...args], { stdio: 'inherit' }).status !== 0)
    process.exitCode = 1;
}
