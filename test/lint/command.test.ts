import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { gatehouse, scratchFolder } from '../support/gateway.js';
import { POISONED, soundTool, soundTools } from './manifests.js';

const SOUND = JSON.stringify({ tools: [soundTool({ name: 'get_total', title: 'Größe' })] }, undefined, 2);
const FILES = {
  'sound.json': SOUND,
  'bom.json': `\ufeff${SOUND.replaceAll('\n', '\r\n')}`,
  'utf16le.json': Buffer.from(`\ufeff${SOUND}`, 'utf16le'),
  'utf16be.json': Buffer.from(`\ufeff${SOUND}`, 'utf16le').swap16(),
  'unmarked.json': JSON.stringify(soundTools(8, { annotations: undefined })),
  'my tools.json': `[\n${JSON.stringify(soundTool())},\n${JSON.stringify(POISONED)}\n]`,
  'escapes.json': JSON.stringify([
    soundTool({ name: '[x](y){0}\u001b[2J\u202e\nforged', description: 'Hi\u009b2K' }),
  ]),
  'config.json': '{"mcpServers": {}}',
};

let folder;
beforeAll(async () => {
  folder = await scratchFolder();
  await Promise.all(Object.entries(FILES).map(([name, content]) => writeFile(join(folder, name), content)));
});
afterAll(() => rm(folder, { recursive: true }));

const lint = (...args) => gatehouse(['lint', ...args], { cwd: folder });

it('prints the grade, the cost and each rule’s reason and fix', async () => {
  const { code, stdout, stderr } = await lint('unmarked.json');
  expect([code, stderr]).toEqual([0, '']);
  expect(stdout).toMatch(/^unmarked\.json: A, 90 out of 100\n {2}8 tools, about \d+ tokens/);
  expect(stdout).toMatch(/medium {2}no-annotations\n.*get_invoice_4: .*\n.*And 3 more.*\n.*Why: .*\n.*Fix: /);
  expect((await lint('unmarked.json', '--all')).stdout).toContain('get_invoice_7: The tool has neither');
});

it('says why a well-designed manifest is an F', async () => {
  expect((await lint('my tools.json')).stdout).toContain(
    'F, 59 out of 100, the most with a high security finding',
  );
});

it('gives the same report however the file was saved, and from stdin', async () => {
  const args = ['lint', '--json', 'sound.json', 'bom.json', 'utf16le.json', 'utf16be.json', '-'];
  const { stdout } = await gatehouse(args, { cwd: folder, input: FILES['utf16le.json'] });
  const reports = JSON.parse(stdout);
  expect(reports[0]).toMatchObject({ file: 'sound.json', score: 100, grade: 'A', findings: [] });
  expect(reports).toEqual(args.slice(2).map((file) => ({ ...reports[0], file })));
});

it('prices a year at the given rates', async () => {
  const { stdout } = await lint(
    'sound.json',
    '--json',
    '--requests-per-day',
    '2000000',
    '--price-per-million',
    '0.5',
  );
  const [{ tokens, cost }] = JSON.parse(stdout);
  expect(cost).toEqual({ requestsPerDay: 2_000_000, pricePerMillion: 0.5, perYear: tokens * 365 });
});

it.each([
  [1, '1 finding of high severity', ['my tools.json']],
  [0, '', ['my tools.json', '--fail-on', 'never']],
  [0, '', ['my tools.json', '--ignore', 'hidden-from-user']],
  [1, '8 findings of medium severity or worse', ['unmarked.json', '--fail-on', 'medium']],
  [0, '', ['unmarked.json', '--min-score', '90']],
  [1, 'scores 90, below 91', ['unmarked.json', '--min-score', '91']],
  [2, 'from 0 to 100', ['sound.json', '--min-score', '101']],
  [2, 'plain number', ['sound.json', '--price-per-million', '$3']],
  [2, 'Did you mean missing-enum?', ['sound.json', '--ignore', 'missing-enums']],
  [2, 'no such file', ['absent.json']],
])('exits %i saying %j for %j', async (code, said, args) => {
  const run = await lint(...args);
  expect([run.code, run.stderr === '']).toEqual([code, said === '']);
  expect(run.stderr).toContain(said);
});

it('lints the other files when one is no manifest', async () => {
  const { code, stdout, stderr } = await lint('config.json', 'sound.json', '--json');
  expect(code).toBe(2);
  expect(stderr).toMatch(/^Cannot lint config\.json: it looks like a list of servers/);
  expect(JSON.parse(stdout)).toMatchObject([{ file: 'sound.json' }]);
});

it('writes SARIF that leads to the rule, the file and the line', async () => {
  const log = JSON.parse(
    (await lint(join(folder, 'my tools.json'), 'config.json', '--format', 'sarif')).stdout,
  );
  const [{ tool, results, invocations }] = log.runs;
  expect(log.version).toBe('2.1.0');
  expect(invocations).toMatchObject([{ executionSuccessful: false }]);
  expect(results).toMatchObject([
    {
      ruleId: 'hidden-from-user',
      level: 'error',
      locations: [
        {
          physicalLocation: {
            artifactLocation: { uri: expect.stringMatching(/my%20tools\.json$/) },
            region: { startLine: 3 },
          },
        },
      ],
    },
  ]);
  expect(tool.driver.rules[results[0].ruleIndex].id).toBe('hidden-from-user');
});

it.each([
  ['text', String.raw`\u001b[2J\u202e\u000aforged`],
  ['json', String.raw`\u001b[2J\u202e\nforged`],
  ['sarif', String.raw`\\[x\\](y){{0}}`],
])('keeps a server’s text as text in %s', async (format, escaped) => {
  const { stdout } = await lint('escapes.json', '--format', format);
  expect(stdout).toContain(escaped);
  expect(stdout).not.toMatch(/[^\P{Cc}\n]|\p{Cf}/u);
});
