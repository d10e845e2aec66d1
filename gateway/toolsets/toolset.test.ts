import fc from 'fast-check';
import { expect, test } from 'vitest';
import { toolsetSpecSchema } from '../../core/model/toolsets.js';
import { Tool } from '../servers/definition.js';
import { Toolset } from './toolset.js';

const toolset = (entry) => new Toolset(toolsetSpecSchema.parse(entry));

test('a tool whose name /mcp shortens can be named either way', () => {
  const tool = new Tool('files', { name: `${'very.'.repeat(12)}long_delete` });
  for (const name of [tool.exposedName, `files__${tool.name}`, 'files__*_delete']) {
    expect(toolset({ tools: [name] }).hasTool('files', tool)).toBe(true);
    expect(toolset({ servers: ['files'], exclude: [name] }).hasTool('files', tool)).toBe(false);
  }
});

test("an exclusion always wins, and a pattern never reaches another server's tools", () => {
  const property = fc.property(fc.stringMatching(/^[a-c_.*-]{1,60}$/), (name) => {
    const tool = new Tool('a', { name });
    expect(toolset({ tools: [`a__${name}`] }).hasTool('a', tool)).toBe(true);
    expect(
      toolset({ servers: ['a'], tools: [`a__${name}`], exclude: [`a__${name}`] }).hasTool('a', tool),
    ).toBe(false);
    expect(toolset({ tools: ['a-b__*', 'b__*'] }).hasTool('a', tool)).toBe(false);
  });
  fc.assert(property, { seed: 11 });
});
