import fc from 'fast-check';
import { expect, test } from 'vitest';
import { endpointNamedBy, originAsAsked } from './endpoints.js';

const PUBLIC = 'https://gateway.example.com';
const LOCAL = 'http://127.0.0.1:8787';

test.for([
  ['HTTPS://Gateway.Example.com:443', PUBLIC, '/mcp'],
  [`${PUBLIC}/servers/files/sse/`, PUBLIC, '/servers/files/mcp'],
  [`${PUBLIC}/toolsets/few/mcp?mode=compact`, PUBLIC, '/toolsets/few/mcp'],
  ['http://localhost:8787/mcp', LOCAL, '/mcp'],
  ['http://localhost:8788/mcp', LOCAL, undefined],
  ['http://127.0.0.2:8787/mcp', LOCAL, undefined],
  ['https://localhost/mcp', PUBLIC, undefined],
  ['http://gateway.example.com/mcp', PUBLIC, undefined],
  ['https://user@gateway.example.com/mcp', PUBLIC, undefined],
  [`${PUBLIC}/mcp#part`, PUBLIC, undefined],
  [`${PUBLIC}/servers/files`, PUBLIC, undefined],
  ['gatehouse', PUBLIC, undefined],
])('%s, for a gateway at %s, names %s', ([resource, publicUrl, endpoint]) => {
  expect(endpointNamedBy(resource, publicUrl)).toBe(endpoint);
});

test('no text put around our address makes another origin ours', () => {
  const text = fc.string({ unit: fc.constantFrom(...'@./:\\#?%a1'.split('')), maxLength: 5 });
  fc.assert(
    fc.property(text, text, (before, after) => {
      const host = `${before}gateway.example.com${after}`;
      const resource = `https://${host}/mcp`;
      expect(endpointNamedBy(resource, PUBLIC) === undefined || new URL(resource).origin === PUBLIC).toBe(
        true,
      );
      expect(originAsAsked(host, PUBLIC)).toBe(PUBLIC);
    }),
    { seed: 9728, numRuns: 500 },
  );
});

test('a gateway on loopback describes itself by the name that it was asked by', () => {
  expect(originAsAsked('localhost:8787', LOCAL)).toBe('http://localhost:8787');
});
