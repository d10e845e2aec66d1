import fc from 'fast-check';
import { expect, test } from 'vitest';
import { githubPathOf } from './github.js';

test.each([
  'acme/notes.js',
  'github:acme/notes.js#main',
  'git+https://github.com/acme/notes.js.git',
  'https://www.GitHub.com/acme/notes.js/tree/main/server',
  'git+ssh://git@github.com/acme/notes.js.git',
  'git@github.com:acme/notes.js.git',
  'github.com/acme/notes.js?tab=readme',
])('%s names a GitHub repository', (address) => {
  expect(githubPathOf(address)).toBe('acme/notes.js');
});

test.each([
  'gitlab:acme/notes',
  'gitlab.com/acme/notes',
  'https://gitlab.com/acme/notes',
  'https://github.com.example.com/acme/notes',
  'https://example.com/github.com/acme/notes',
  'https://github.com/acme',
  'https://github.com/acme/..',
  'https://github.com/../user',
])('%s names none', (address) => {
  expect(githubPathOf(address)).toBeNull();
});

test('no address leads anywhere but to one repository', () => {
  const piece = fc.constantFrom(
    'github.com',
    'acme',
    '/',
    '/',
    '.',
    '..',
    '.git',
    '?',
    '#',
    '%2e',
    '@',
    '\\',
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 5 }), (pieces) => {
      const path = githubPathOf(`acme/${pieces.join('')}`) ?? 'acme/notes';
      expect(new URL(`https://example.com/repos/${path}`).pathname.split('/')).toEqual([
        '',
        'repos',
        ...path.split('/', 2),
      ]);
    }),
    { seed: 8, numRuns: 500 },
  );
});
