import fc from 'fast-check';
import { expect, test } from 'vitest';
import { RawJson } from '../../../core/json/value.js';
import { unwrap } from './unwrap.js';

const through = (text, name = 'call_write_tool') => unwrap({ name, arguments: new RawJson(text) });

test('the real arguments stay the text that was sent, as an object or inside a string', () => {
  const members = fc.dictionary(fc.constantFrom('name', 'arguments', '__proto__', 'é'), fc.jsonValue());
  const property = fc.property(members, fc.bigInt(), (rest, id) => {
    const text = `{ "id":${id},  "price": 1.0, "rest": ${JSON.stringify(rest)} }`;
    for (const sent of [text, JSON.stringify(text)]) {
      const { params, refusal } = through(`{"arguments":${sent},"name":"it__echo"}`);
      expect([params, refusal]).toEqual([{ name: 'it__echo', arguments: new RawJson(text) }, undefined]);
    }
  });
  fc.assert(property, { seed: 11, numRuns: 100 });
});

test('a string of arguments over several lines becomes one line', () => {
  const { params } = through(JSON.stringify({ name: 'a', arguments: '\n{\r\n"b":"c\\n"}\n' }));
  expect(params.arguments).toEqual(new RawJson('{  "b":"c\\n"}'));
});

test.each(['{"name":"a"}', '{"name":"a","arguments":null}'])('%s has no arguments', (text) => {
  expect(through(text).params.arguments).toEqual(new RawJson('{}'));
});

test.each([
  ['{}', '"name" must be'],
  ['[]', '"name" must be'],
  ['{"name":7}', '"name" must be'],
  ['{"name":"a","path":"/tmp"}', '"path" is not one of its parameters'],
  ['{"name":"a","arguments":[]}', '"arguments" must be an object'],
  ['{"name":"a","arguments":"{"}', '"arguments" must be an object'],
  ['{"name":"a","arguments":"{},{}"}', '"arguments" must be an object'],
  [String.raw`{"name":"a","arguments":"{\"b\":1,\"b\":2}"}`, '"arguments" must be an object'],
])('%s is refused', (text, problem) => {
  expect(through(text).refusal?.message).toContain(problem);
});

test('only the read tool is held to reads, and other calls are left alone', () => {
  expect(
    ['call_read_tool', 'call_write_tool'].map((name) => through('{"name":"a"}', name).readsOnly),
  ).toEqual([true, false]);
  expect(through('{"name":"a"}', 'it__echo')).toEqual({
    params: { name: 'it__echo', arguments: new RawJson('{"name":"a"}') },
  });
});
