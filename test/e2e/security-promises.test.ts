import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../support/gateway.js';

const read = (path) => (existsSync(join(ROOT, path)) ? readFileSync(join(ROOT, path), 'utf8') : '');
const [, defended] = /^## What is defended\n(.*?)^## /ms.exec(read('SECURITY.md'));
const promises = defended
  .split(/^- /m)
  .slice(1)
  .map((text) => ({
    text,
    tests: [...text.matchAll(/^ {2}- (.*)/gm)].map(
      ([, line]) => /^\[(.+)\]\((\S+)\)$/.exec(line) ?? [line, line, ''],
    ),
  }));

test('every promise in SECURITY.md names a test', () => {
  expect(promises.length).toBeGreaterThan(30);
  expect(promises.filter(({ tests }) => tests.length === 0)).toEqual([]);
});

test('every test that SECURITY.md names exists under that title', () => {
  const titlesIn = (file) =>
    [...read(file).matchAll(/(?:\btest|\.concurrent|\blaw|\))\(\s*(['"])(.+?)\1,/g)].map(
      ([, , title]) => title,
    );
  const named = promises.flatMap(({ tests }) => tests.map(([, title, file]) => ({ title, file })));
  expect(named.filter(({ title, file }) => !titlesIn(file).includes(title))).toEqual([]);
});
