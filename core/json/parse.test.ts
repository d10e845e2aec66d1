import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MAX_JSON_DEPTH, parseJson } from './parse.js';
import { endOfValue } from './skip.js';
import { canonicalJson, writeJson } from './write.js';

const SEEDED = { seed: 1, numRuns: 1000 };
const keepRaw = (_key, level) => level === 2;
const documents = fc
  .tuple(fc.jsonValue({ stringUnit: 'binary' }), fc.constantFrom(0, 2, '\t'))
  .map(([value, indent]) => JSON.stringify(value, null, indent));

function attempt(read) {
  try {
    return read();
  } catch {
    return 'refused';
  }
}

test('what is read and written again means the same, and is one line', () => {
  fc.assert(
    fc.property(documents, (text) => {
      for (const written of [writeJson(parseJson(text)), writeJson(parseJson(text, { keepRaw }))]) {
        expect(JSON.parse(written)).toEqual(JSON.parse(text));
        expect(written).not.toMatch(/[\r\n]/);
      }
    }),
    SEEDED,
  );
});

test('a damaged text is refused exactly when JSON.parse refuses it, inside a raw member too', () => {
  const damage = fc.constantFrom(
    '',
    '"',
    '\\',
    ',',
    ':',
    '}',
    ']',
    '[',
    '0',
    '-',
    '.',
    'e',
    '\n',
    '\u0001',
    '\u00A0',
  );
  fc.assert(
    fc.property(documents, fc.nat(), fc.nat(1), damage, (document, position, removed, inserted) => {
      const at = position % document.length;
      const text = `{"a":{"b":${document.slice(0, at)}${inserted}${document.slice(at + removed)}}}`;
      for (const options of [{}, { keepRaw }, { keepLongString: () => true }]) {
        const ours = attempt(() => writeJson(parseJson(text, options)));
        expect(ours === 'refused' ? ours : JSON.parse(ours)).toEqual(attempt(() => JSON.parse(text)));
      }
    }),
    { ...SEEDED, numRuns: 5000 },
  );
});

test('the quick check finds the end of every value by itself', () => {
  fc.assert(
    fc.property(documents, (text) => {
      expect(endOfValue(`${text},1`, 0, MAX_JSON_DEPTH)).toBe(text.length);
    }),
    SEEDED,
  );
});

test('every number keeps its spelling', () => {
  fc.assert(
    fc.property(fc.stringMatching(/^-?(0|[1-9]\d{0,30})(\.\d{1,25})?([eE][+-]?\d{1,3})?$/), (number) => {
      expect(writeJson(parseJson(`[${number}]`))).toBe(`[${number}]`);
    }),
    SEEDED,
  );
});

test('the canonical text ignores key order and white space, and nothing else', () => {
  const canonical = (text) => canonicalJson(parseJson(text, { keepRaw }));
  expect(canonical('{"x":{"y":{ "b":1, "a":[2,1] }}}')).toBe(canonical('{"x":{"y":{"a":[2,1],"b":1}}}'));
  expect(canonical('{"x":{"y":9007199254740993}}')).not.toBe(canonical('{"x":{"y":9007199254740992}}'));
});

test('duplicate keys are refused on request, however they are spelt and wherever they stand', () => {
  for (const text of [
    '{"a":1,"\\u0061":1}',
    '{"x":{"y":[{"a":1,"a":2}]}}',
    '{"__proto__":1,"__proto__":2}',
  ]) {
    expect(() => parseJson(text, { refuseDuplicates: true, keepRaw })).toThrow('appears twice');
  }
  const repeatedApart = '{"constructor":1,"b":{"constructor":2}}';
  expect(writeJson(parseJson(repeatedApart, { refuseDuplicates: true }))).toBe(repeatedApart);
});

test('nesting is allowed up to the limit and no further', () => {
  const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth);
  expect(writeJson(parseJson(nested(MAX_JSON_DEPTH)))).toBe(nested(MAX_JSON_DEPTH));
  expect(() => parseJson(nested(MAX_JSON_DEPTH + 1))).toThrow('nests deeper');
  const inRaw = (depth) => parseJson(`{"a":{"b":${nested(depth - 2)}}}`, { keepRaw });
  expect(inRaw(MAX_JSON_DEPTH)).toHaveProperty('a.b.text');
  expect(() => inRaw(MAX_JSON_DEPTH + 1)).toThrow('nests deeper');
});
