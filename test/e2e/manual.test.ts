import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Command } from 'commander';
import { split } from 'shlex';
import { expect, test, vi } from 'vitest';
import { configSchema } from '../../core/config/schema.js';
import { YamlSource } from '../../core/config/yaml-source.js';
import { policyOfConfig } from '../../gateway/policy/text.js';
import { ROOT } from '../support/gateway.js';

const pages = [
  'README.md',
  'SECURITY.md',
  ...readdirSync(join(ROOT, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];
const read = (page) => readFileSync(join(ROOT, page), 'utf8');
const anchorsOf = (text) =>
  [...text.matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replaceAll(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

/** The real commands, caught where they would read their arguments. */
const parse = vi.spyOn(Command.prototype, 'parseAsync').mockResolvedValue(undefined);
await import('../../cli/main.js');
const [program] = parse.mock.contexts;

/** What follows `gatehouse` in shell examples and in code spans, and the spans that begin with a group of commands. */
function commandLinesIn(text) {
  const shell = [...text.matchAll(/^```sh\n(.*?)^```/gms)].flatMap(([, block]) =>
    block.replaceAll('\\\n', '').split('\n'),
  );
  const spans = [...text.replaceAll(/^```.*?^```/gms, '').matchAll(/`([^`]+)`/g)].map(([, span]) =>
    span.replaceAll('\\|', '|').replaceAll('\n', ' '),
  );
  const groups = program.commands.filter(({ commands }) => commands.length > 0).map((each) => each.name());
  const whole = /(?:^|=\S+ |\$\(|[|&] |npx |gateway |-u gatehouse )gatehouse (.*?)(?: [#>|&<]|\)|$)/;
  return [
    ...[...shell, ...spans].flatMap((line) => whole.exec(line)?.[1] ?? []),
    ...spans.filter((span) => /^\w+ [a-z]/.test(span) && groups.includes(span.split(' ')[0])),
  ];
}

/** The words that the command does not know. `a|b` offers a choice, and square brackets mark what is optional. */
function unknownIn([word, ...rest], command = program) {
  if (word === undefined || word === '--' || word === '…') return [];
  if (/^-./.test(word)) {
    const option = command
      .createHelp()
      .visibleOptions(command)
      .find(({ long, short }) => [long, short].includes(word.split('=')[0]));
    if (!option) return [word];
    const values = option.required && !word.includes('=') ? (rest.shift()?.split('|') ?? []) : [];
    const wrong = values.filter(
      (value) => /[a-z]/.test(value) && option.argChoices?.includes(value) === false,
    );
    return [...wrong, ...unknownIn(rest, command)];
  }
  if (command.commands.length === 0)
    return command.registeredArguments.length > 0 ? unknownIn(rest, command) : [word];
  return word.split('|').flatMap((name) => {
    const below = command.commands.find((each) => [each.name(), ...each.aliases()].includes(name));
    if (below) return unknownIn(rest, below);
    return /^[A-Z]+$/.test(name) ? [] : [name];
  });
}

const mistakesIn = (text) =>
  commandLinesIn(text).flatMap((line) =>
    unknownIn(split(line.replaceAll(/[[\]]/g, ''))).map((word) => `${word} in: ${line}`),
  );

test('every command line names real commands, flags and choices', () => {
  expect(pages.flatMap((page) => commandLinesIn(read(page))).length).toBeGreaterThan(100);
  expect(pages.flatMap((page) => mistakesIn(read(page)).map((mistake) => `${page}: ${mistake}`))).toEqual([]);
});

test.each([
  ['`gatehouse server lsit`', 'lsit'],
  ['`audit search --format xml`', 'xml'],
  ['```sh\nA=1 gatehouse serve --port 80 # wrong\n```', '--port'],
  ['`gatehouse doctor now`', 'now'],
])('a mistake such as %j would be found', (text, word) => {
  expect(mistakesIn(text)).toEqual([expect.stringMatching(`^${word} in: `)]);
});

test('the table of limits has every key under `limits`, with its default', () => {
  const [, table] = /^\| Key under `limits`.*?\n.*?\n(.*?)\n\n/ms.exec(read('docs/configuration.md'));
  const stated = table.split('\n').flatMap((line) => {
    const [, keys, , defaults] = line.split('|').map((cell) => cell.trim().replaceAll('`', '').split(', '));
    return keys.map((key, index) => [key, Number(defaults[index])]);
  });
  expect(Object.fromEntries(stated)).toEqual(configSchema.parse({}).limits);
});

test('every YAML example is a valid config', () => {
  const examples = pages.flatMap((page) =>
    [...read(page).matchAll(/^```yaml\n(.*?)^```/gms)].map(([, text]) => new YamlSource(page, text)),
  );
  expect(examples.length).toBeGreaterThan(3);
  for (const source of examples)
    expect(() => source.read(configSchema).policy && policyOfConfig(source)).not.toThrow();
});

test('every link between pages leads somewhere', () => {
  const links = pages.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].map(([, file, anchor]) => ({
      page,
      anchor,
      target: file ? join(dirname(page), file) : page,
    })),
  );
  expect(links.length).toBeGreaterThan(10);
  expect(
    links.filter(
      ({ target, anchor }) =>
        !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(read(target)).includes(anchor)),
    ),
  ).toEqual([]);
});
