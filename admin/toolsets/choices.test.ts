import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isChosen, withServer, withTool } from './choices.js';

const EMPTY = { summary: '', servers: [], tools: [], exclude: [], descriptions: {}, compact: false };

test('after any clicks, each box shows the last click that bore on it', () => {
  const tools = ['a__x', 'a__y', 'b__x'];
  const click = fc.tuple(fc.constantFrom('a', 'b', ...tools), fc.boolean());
  const property = fc.property(fc.array(click), (clicks) => {
    const entry = clicks.reduce(
      (before, [name, chosen]) =>
        name.length === 1 ? withServer(before, name, chosen) : withTool(before, name[0], name, chosen),
      EMPTY,
    );
    for (const tool of tools)
      expect(isChosen(entry, tool[0], tool)).toBe(
        clicks.findLast(([name]) => tool.startsWith(name))?.[1] ?? false,
      );
  });
  fc.assert(property, { seed: 11 });
});

test('a tool that a pattern may bring is left to the gateway, until it is unticked', () => {
  const entry = { ...EMPTY, tools: ['a__get_*'] };
  expect(isChosen(entry, 'a', 'a__get_x')).toBeUndefined();
  expect(withTool(entry, 'a', 'a__get_x', false)).toMatchObject({
    tools: ['a__get_*'],
    exclude: ['a__get_x'],
  });
});
