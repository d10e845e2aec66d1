import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { InputError } from '../../core/model/errors.js';
import { soundTools } from '../../test/lint/manifests.js';
import { linesOf } from './line-numbers.js';
import { parseManifest } from './manifest-file.js';

const tools = soundTools(2);
const json = JSON.stringify;
const answer = (result) => json({ jsonrpc: '2.0', id: 1, result });
const parse = (text) => parseManifest(text, 'tools.json');

describe('what is read', () => {
  it.each([
    ['a result', json({ tools, nextCursor: null, instructions: null })],
    ['an envelope', answer({ tools })],
    ['a bare array', json(tools)],
    ['a batch', `[${answer({ tools })}]`],
    ['an event stream', `: ping\nevent: message\nid: 4\ndata: ${answer({ tools })}\n\n`],
    [
      'pages as JSON Lines',
      `${answer({ tools: [tools[0]], nextCursor: 'b' })}\n\n${answer({ tools: [tools[1]] })}\n`,
    ],
  ])('%s', (_, text) => {
    expect(parse(text)).toMatchObject({ manifest: { tools }, caveat: undefined });
  });

  it('gathers a whole session, and knows the line of each part', () => {
    const prompts = [{ name: 'review' }];
    const notice = json({ jsonrpc: '2.0', method: 'notifications/message' });
    const file = parse(
      [answer({ instructions: 'Hello.' }), notice, '', answer({ tools }), answer({ prompts })].join('\n'),
    );
    expect(file.manifest).toEqual({ tools, prompts, instructions: 'Hello.' });
    expect(
      linesOf(file.json, ['/instructions', '/tools', '/tools/1/name', '/prompts/0'].map(file.pathOf)),
    ).toEqual([1, 4, 4, 5]);
  });

  it('leaves odd tools to the rules', () => {
    expect(parse(json([{ name: 'bare' }])).manifest.tools).toHaveLength(1);
    expect(parse(json([tools[0], { description: 'Nameless.' }])).manifest.tools).toHaveLength(2);
  });

  it('says when the grade covers less than the server', () => {
    expect(parse(json({ tools, nextCursor: 'b' })).caveat).toContain('more tools');
    expect(parse('[]').caveat).toContain('no tools');
  });
});

describe('what is refused', () => {
  it.each([
    [' \n', 'it is empty'],
    ['42', 'it holds a number'],
    ['null', 'it holds null'],
    [json(json({ tools })), 'it holds a string'],
    ['{}', 'an empty object'],
    ['{"tool": []}', 'no "tools", only "tool"'],
    ['{"tools": {"a": {}}}', '"tools" is an object, not an array'],
    ['{"tools": null}', '"tools" is null'],
    ['["a"]', 'tool 1 is a string'],
    ['[{"id": 1}]', 'none of its entries has a "name"'],
    ['[{"name": "Ada", "age": 36}]', 'they are not tools'],
    ['{"tools": [], "instructions": 1}', '"instructions" is a number'],
    [json(tools[0]), 'a single tool'],
    ['{"mcpServers": {}}', 'a list of servers'],
    ['{"name": "x", "packages": []}', 'server.json'],
    ['{"jsonrpc": "2.0", "method": "tools/list"}', 'a request'],
    [answer({ protocolVersion: '2025-11-25' }), 'the answer to initialize'],
    ['{"jsonrpc": "2.0", "error": {"message": "Sign in"}}', 'an error, "Sign in"'],
    ['[{"type": "function", "function": {}}]', 'a model API’s functions'],
    ['[{"name": "a", "input_schema": {}}]', '"input_schema"'],
    ['{"tools": [], "tools": []}', '"tools" appears twice'],
    ['<!doctype html>', 'HTML'],
    ['```json\n[]\n```', 'Markdown fence'],
    ['{"tools": [', 'ends early'],
    ['{"tools": [{"name": "a', 'cut short'],
    ['{\n  "tools": [],\n}', 'line 3, column 1: remove the comma'],
    ['{\n  // mine\n}', 'line 2, column 3: JSON has no comments'],
    ["{'tools': []}", 'double quotes'],
    [`${answer({ tools })}\n{"a": nope}`, 'line 2, column 7'],
    [`Server started\n${answer({ tools })}`, '"Server started" is unexpected'],
    ['['.repeat(600), 'nests deeper'],
    [json(Array.from({ length: 20_001 }, () => ({}))), 'more than 20000 tools'],
  ])('case %#', (text, cause) => {
    expect(() => parse(text)).toThrow(InputError);
    expect(() => parse(text)).toThrow(cause);
  });

  it('never fails in any other way on a damaged file', () => {
    const whole = `${answer({ instructions: 'Hello.' })}\n${answer({ tools })}`;
    const edit = fc.tuple(
      fc.nat(whole.length),
      fc.nat(30),
      fc.constantFrom('', '"', ',', '\n', '}', '[', 'null', '\ndata:'),
    );
    const damaged = edit.map(
      ([at, length, insert]) => whole.slice(0, at) + insert + whole.slice(at + length),
    );
    const outcome = (text) => {
      try {
        return Array.isArray(JSON.parse(`[${parse(text).json}]`));
      } catch (error) {
        return error instanceof InputError && error.message.startsWith('Cannot lint tools.json: ');
      }
    };
    fc.assert(
      fc.property(fc.oneof(damaged, fc.json()), (text) => {
        expect(outcome(text)).toBe(true);
      }),
      { seed: 7, numRuns: 500 },
    );
  });
});
