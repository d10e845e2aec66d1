import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { configSchema } from '../../core/config/schema.js';
import { YamlSource } from '../../core/config/yaml-source.js';
import { policyOfConfig } from '../../gateway/policy/text.js';
import { ROOT } from '../support/gateway.js';

const pages = [
  'README.md',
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
