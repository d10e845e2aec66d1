import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Definition } from './definition.js';
import { exposedName, exposedUri, parseExposedUri, serverOfName } from './exposed-names.js';
import { Table } from './offer.js';

const SEEDED = { seed: 1, numRuns: 500 };
const server = fc.stringMatching(/^[a-z][a-z0-9-]{0,23}$/);
const name = fc.oneof(
  fc.string({ unit: 'binary', minLength: 1 }),
  fc.stringMatching(/^[a_.-]{1,4}$/),
  fc.stringMatching(/^x{40}[ab.]{0,3}$/),
);

test("every name is usable, leads back to its own definition, and cannot be taken by another's", () => {
  fc.assert(
    fc.property(
      fc.uniqueArray(server, { maxLength: 4 }),
      fc.uniqueArray(name, { maxLength: 20 }),
      (servers, plain) => {
        const seen = new Set();
        for (const owner of servers) {
          // A server may name one tool just as we would expose another.
          const names = [
            ...new Set([...plain, ...plain.map((each) => exposedName(owner, each).slice(owner.length + 2))]),
          ];
          const table = new Table(names.map((each) => new Definition('tool', owner, { name: each })));
          for (const each of names) {
            const exposed = exposedName(owner, each);
            expect(exposed).toMatch(/^[a-z][\w-]{0,47}$/);
            expect([serverOfName(exposed), table.find(exposed, true).name, seen.has(exposed)]).toEqual([
              owner,
              each,
              false,
            ]);
            seen.add(exposed);
          }
        }
      },
    ),
    SEEDED,
  );
});

test('names never change, since clients and their users remember them', () => {
  expect(exposedName('files', 'read_file')).toBe('files__read_file');
  expect(exposedName('files', 'read.file')).toBe('files__read_file--0ab2bbda');
});

test('a resource URI comes back as it was', () => {
  fc.assert(
    fc.property(server, fc.string({ unit: 'binary' }), (owner, uri) => {
      expect(parseExposedUri(exposedUri(owner, uri))).toEqual({ server: owner, uri });
    }),
    SEEDED,
  );
});
