import fc from 'fast-check';
import { expect, test } from 'vitest';
import { changesBetween } from './differences.js';

const snapshot = (listed: object) => ({
  version: '1.0.0',
  takenAt: '2026-06-01T00:00:00.000Z',
  listed: { tools: [], prompts: [], resources: 0, ...listed },
});

test('order and the number of resources are no change', () => {
  const before = snapshot({ tools: [{ name: 'a', title: 'A' }, { name: 'b' }] });
  expect(
    changesBetween(before, snapshot({ tools: [{ name: 'b' }, { title: 'A', name: 'a' }], resources: 9 })),
  ).toBeNull();
});

test('prompts and instructions count', () => {
  expect(changesBetween(snapshot({}), snapshot({ instructions: 'Be brief.' }))).toMatchObject({
    instructions: true,
  });
  expect(changesBetween(snapshot({}), snapshot({ prompts: [{ name: 'p' }] }))).toMatchObject({
    instructions: false,
    prompts: { added: ['p'] },
  });
});

test('applying the changes to the earlier tools gives the later ones', () => {
  const tools = fc.uniqueArray(
    fc.record({ name: fc.constantFrom('a', 'b', 'c', '__proto__'), title: fc.constantFrom('x', 'y') }),
    { selector: ({ name }) => name },
  );
  const sorted = (list) => list.toSorted((a, b) => a.name.localeCompare(b.name));
  fc.assert(
    fc.property(tools, tools, (earlier, later) => {
      const {
        added = [],
        removed = [],
        changed = [],
      } = changesBetween(snapshot({ tools: earlier }), snapshot({ tools: later }))?.tools ?? {};
      const kept = earlier.filter(({ name }) => ![...removed, ...changed].includes(name));
      expect(sorted([...kept, ...later.filter(({ name }) => [...added, ...changed].includes(name))])).toEqual(
        sorted(later),
      );
    }),
    { seed: 10 },
  );
});
