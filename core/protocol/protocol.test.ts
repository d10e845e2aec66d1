import * as sdk from '@modelcontextprotocol/server';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { capabilitiesFor, FACETS, facetsOf } from './capabilities.js';
import { decodeHeaderValue, encodeHeaderValue } from './headers.js';
import { ErrorCode } from './jsonrpc.js';
import { LATEST_LEGACY_REVISION, MetaKey } from './revisions.js';
import { toolForLegacy } from './translate.js';

test("our constants are the official SDK's", () => {
  expect(Object.values(sdk)).toEqual(
    expect.arrayContaining([...Object.values(MetaKey), LATEST_LEGACY_REVISION]),
  );
  const { refused: _ours, headerMismatch: _unexported, ...specified } = ErrorCode;
  expect(Object.values(sdk.ProtocolErrorCode)).toEqual(expect.arrayContaining(Object.values(specified)));
});

test('any text travels in a header as plain ASCII, and comes back the same', () => {
  fc.assert(
    fc.property(
      fc.oneof(
        fc.string({ unit: 'binary' }),
        fc.string().map((text) => `=?base64?${text}?=`),
      ),
      (text) => {
        expect(encodeHeaderValue(text)).toMatch(/^[!-~]([ -~]*[!-~])?$/);
        expect(decodeHeaderValue(encodeHeaderValue(text))).toBe(text);
      },
    ),
    { seed: 1, numRuns: 500 },
  );
});

test('a server is told exactly the capabilities that the client declared, and no extension', () => {
  fc.assert(
    fc.property(fc.subarray([...FACETS]), (facets) => {
      fc.pre(facets.includes('sampling') || !facets.includes('sampling-tools'));
      expect(facetsOf({ ...capabilitiesFor(facets), extensions: { tasks: {} } })).toEqual(facets);
    }),
    { seed: 1 },
  );
});

test('wrapping an output schema moves its references with it', () => {
  const outputSchema = { type: 'array', items: { $ref: '#/$defs/row' }, $defs: { row: { $ref: '#' } } };
  expect(toolForLegacy({ name: 'rows', outputSchema }).outputSchema.properties.result).toEqual({
    type: 'array',
    items: { $ref: '#/properties/result/$defs/row' },
    $defs: { row: { $ref: '#/properties/result' } },
  });
});
