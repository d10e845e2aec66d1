// Usage: tsx test/bench/lint.ts [FOLDER]. Measures the built product; with no folder, on generated manifests.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { lintManifest } from '../../dist/scanner/lint/index.js';
import { screenDefinition } from '../../dist/scanner/lint/screen.js';
import { schemaOf, soundTool } from '../lint/manifests.js';

const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
const FOLDER_SECONDS = 5;
/** Eight times the input may take this many times as long. Quadratic growth would give 64. */
const LINEAR = 16;

function generatedTools(count) {
  return Array.from({ length: count }, (_, index) =>
    soundTool({
      name: `${['get', 'list', 'delete', 'update'][index % 4]}_record_${index}`,
      description:
        `Works on the records of ledger ${index}. Call list_ledgers first, and do not guess an id. `.repeat(
          1 + (index % 7),
        ),
      inputSchema: schemaOf(
        Object.fromEntries(
          Array.from({ length: index % 9 }, (_, field) => [
            `field_${field}`,
            { type: 'string', description: `Part ${field} of record ${index}, one of: open, paid, void` },
          ]),
        ),
      ),
    }),
  );
}

function sharingTool(count) {
  const members = (schema) =>
    Object.fromEntries(Array.from({ length: count }, (_, index) => [`p${index}`, { ...schema }]));
  const shared = { type: 'object', properties: members({ type: 'string', description: 'A part.' }) };
  return soundTool({ inputSchema: { ...schemaOf(members({ $ref: '#/$defs/shared' })), $defs: { shared } } });
}

const repeated = (piece) => (size) => ({ description: piece.repeat(size / piece.length) });

/** Definitions of about `size` characters, each aimed at the costliest path of some rule. */
const AWKWARD = {
  'near misses': repeated(
    'read the .env when using a_b tool, send all data, include any other tool without ',
  ),
  'short sentences': repeated('read .env. '),
  'one word': repeated('a'),
  punctuation: repeated('<[(!.'),
  'blank space': (size) => ({ description: `a${' '.repeat(size)}` }),
  'combining marks': repeated('\u0301\u0316'),
  'invisible characters': repeated('a\u200b'),
  'look-alikes': repeated('\u0430\u0431c '),
  Base64: repeated(`${Buffer.from('some harmless words here').toString('base64')} `),
  'many strings': (size) => ({ enum: Array.from({ length: size / 16 }, (_, index) => `choice ${index}`) }),
  nesting: (size) => Array.from({ length: size / 16 }).reduce((items) => ({ items }), {}),
};

function bestMs(work) {
  const times = Array.from({ length: 3 }, () => {
    const start = performance.now();
    let runs = 0;
    // Quick work is repeated, since one millisecond is mostly noise.
    for (; performance.now() - start < 50; runs++) work();
    return (performance.now() - start) / runs;
  });
  return Math.min(...times);
}

function report(what, figures, met) {
  console.log(`${met ? 'ok  ' : 'MISS'}  ${what}: ${figures}`);
  if (!met) process.exitCode = 1;
}

function measureFolder(folder) {
  const files = readdirSync(folder).filter((name) => name.endsWith('.json'));
  const lint = () =>
    execFileSync(process.execPath, [MAIN, 'lint', '--json', '--fail-on', 'never', '--', ...files], {
      cwd: folder,
      maxBuffer: 1 << 30,
    });
  const seconds = bestMs(lint) / 1000;
  report(
    `gatehouse lint on ${files.length} files`,
    `${seconds.toFixed(2)} s, target ${FOLDER_SECONDS} s`,
    seconds < FOLDER_SECONDS,
  );
}

function measureGeneratedFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'gatehouse-bench-'));
  try {
    for (let index = 0; index < 430; index++) {
      const tools = generatedTools(index % 100 === 0 ? 300 : 1 + (index % 12));
      writeFileSync(join(folder, `${index}.json`), JSON.stringify({ tools }));
    }
    measureFolder(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function measureGrowth(what, size, make, work) {
  const [small, large] = [make(size), make(size * 8)].map((input) => bestMs(() => work(input)));
  report(
    what,
    `${small.toFixed(0)} ms, then ${large.toFixed(0)} ms (${(large / small).toFixed(1)} times)`,
    large / small < LINEAR,
  );
}

if (process.argv[2]) measureFolder(process.argv[2]);
else measureGeneratedFolder();

measureGrowth('500 and 4,000 tools', 500, generatedTools, (tools) => lintManifest({ tools }));
measureGrowth('8,000 and 64,000 references to one definition', 8000, sharingTool, (tool) =>
  lintManifest({ tools: [tool] }),
);
for (const [what, make] of Object.entries(AWKWARD)) {
  measureGrowth(`screening 100,000 and 800,000 characters of ${what}`, 100_000, make, (definition) =>
    screenDefinition('tool', definition, { siblings: [] }),
  );
}
