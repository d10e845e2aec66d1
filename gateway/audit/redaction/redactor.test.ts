import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { KnownSecrets } from '../../../core/secrets/known-secrets.js';
import { excerptOf } from './excerpt.js';
import { Redactor } from './redactor.js';
import { rewriteJson } from './rewrite-json.js';

const SECRET = 'pl4nted/"quoted"\\value';
const known = new KnownSecrets();
known.add(SECRET);
known.add('31415926535');
const redactor = new Redactor(known, { keys: [], paths: [] });
const redacted = (value, by = redactor) => JSON.parse(by.json(JSON.stringify(value)));
const filler = (length) => 'aB3'.repeat(length).slice(0, length);
const RUNS = { seed: 7, numRuns: 300 };

describe('credentials are hidden', () => {
  test.each([
    `ghp_${filler(36)}`,
    `github_pat_${filler(60)}`,
    `glpat-${filler(20)}`,
    `xoxb-${filler(30)}`,
    `xapp-1-${filler(30)}`,
    `sk-ant-api03-${filler(40)}`,
    `sk-${filler(48)}`,
    `sk_live_${filler(24)}`,
    `rk_test_${filler(24)}`,
    `whsec_${filler(32)}`,
    `AKIA${'Q'.repeat(16)}`,
    `AIza${filler(35)}`,
    `ya29.${filler(40)}`,
    `npm_${filler(36)}`,
    `pypi-AgE${filler(60)}`,
    `hf_${'q'.repeat(34)}`,
    `hvs.${filler(24)}`,
    `SG.${filler(22)}.${filler(43)}`,
    `eyJ${filler(20)}.${filler(30)}.${filler(43)}`,
    `hooks.slack.com/services/T0/B0/${filler(24)}`,
    `gth_mcp_${filler(43)}`,
    `-----BEGIN EC PRIVATE KEY-----\n${filler(64)}\n-----END EC PRIVATE KEY-----`,
  ])('by their shape: %s', (token) => {
    expect(redacted({ note: `use\n${token} today` })).toEqual({ note: 'use\n[redacted] today' });
  });

  test.each([
    ['postgres://app:hunter2@db/main', 'postgres://app:[redacted]@db/main'],
    ['curl -H "Authorization: Basic dXNlcjpwdw=="', 'curl -H "Authorization: Basic [redacted]"'],
    [`Bearer ${filler(30)}`, 'Bearer [redacted]'],
    ['DB_PASSWORD=hunter2 npm start', 'DB_PASSWORD=[redacted] npm start'],
    ['/v1?api_key=abc123&page=2', '/v1?api_key=[redacted]&page=2'],
    ['Sent: {"password": "two words"}', 'Sent: {"password": "[redacted]"}'],
    ["client_secret = 'abc'", "client_secret = '[redacted]'"],
    ['db:\n  password: hunter2\n  port: 1', 'db:\n  password: [redacted]\n  port: 1'],
  ])('by their label: %s', (text, expected) => {
    expect(redacted([text])).toEqual([expected]);
  });

  test('under a sensitive key, whatever the value', () => {
    const value = {
      Password: 1234,
      'x-api-key': 'a',
      credentials: { user: ['b'] },
      accessToken: 'c',
      after: 'kept',
    };
    expect(Object.values(redacted(value))).toEqual([...Array(4).fill('[redacted]'), 'kept']);
    expect(redactor.json(String.raw`{"p\u0061ssword":"a"}`)).toBe(String.raw`{"p\u0061ssword":"[redacted]"}`);
  });

  test('at the keys and paths that an admin chose, also inside JSON that is held in a string', () => {
    const chosen = new Redactor(known, { keys: ['SSN'], paths: ['cards.*.number', 'body.to.1'] });
    const value = {
      ssn: 1,
      number: 2,
      cards: [{ number: 3, type: 'visa' }],
      body: JSON.stringify({ to: ['a', 'b'] }),
    };
    expect(redacted(value, chosen)).toEqual({
      ssn: '[redacted]',
      number: 2,
      cards: [{ number: '[redacted]', type: 'visa' }],
      body: '{"to":["a","[redacted]"]}',
    });
  });

  test("the gateway's own, wherever they stand and however deeply they are escaped, in full mode too", () => {
    const wrap = fc.constantFrom(
      (inner) => ({ member: inner }),
      (inner) => [1, inner, null],
      (inner) => JSON.stringify(inner),
      (inner) => JSON.stringify(inner).replaceAll('pl4', '\\u0070l4'),
    );
    const start = fc.constantFrom(
      `a ${SECRET} b`,
      { [SECRET]: 1 },
      encodeURIComponent(SECRET),
      31_415_926_535,
    );
    fc.assert(
      fc.property(start, fc.array(wrap, { maxLength: 11 }), fc.boolean(), (value, wraps, isFull) => {
        const json = JSON.stringify([wraps.reduce((inner, next) => next(inner), value)]);
        const result = (isFull ? new Redactor(known) : redactor).json(json);
        expect(JSON.stringify(JSON.parse(result))).not.toMatch(/l4nted|31415926535/);
      }),
      RUNS,
    );
  });
});

describe('the rest is left alone', () => {
  test.each([
    '{ "id": "3f2b8c1e-9d4a-4f6b-8a7c-1e2d3c4b5a69", "key": "user:7", "amount": 9007199254740993, "rate": 1.0 }',
    '{"commit":"4b825dc642cb6eb9a060e54bf8d69288fbee4904","path":"a\\/b\\u00e9"}',
    '{"max_tokens":100,"pageToken":"abc","tokenId":"7","useToken":true,"secret":null}',
    '{"env":{"API_TOKEN":"${secret:tracker}"},"Authorization":"Bearer ${env:WIKI}"}',
    '{"text":"const token = await login();\\nthe task-aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa at https://example.com:8080/@me"}',
  ])('%s', (json) => {
    expect(redactor.json(json)).toBe(json);
  });

  test('in full mode, a password that is not ours', () => {
    expect(redacted({ password: 'a' }, new Redactor(known))).toEqual({ password: 'a' });
  });

  test('rewriting finds each string of any JSON, and any text comes back as it was', () => {
    const shout = (value) => {
      if (typeof value === 'string') return value.replaceAll('q', 'q!');
      if (Array.isArray(value)) return value.map(shout);
      if (value === null || typeof value !== 'object') return value;
      return Object.fromEntries(Object.entries(value).map(([key, member]) => [shout(key), shout(member)]));
    };
    fc.assert(
      fc.property(
        fc.json(),
        fc.string({ unit: fc.constantFrom(...'{}[]",:\\ a1'.split('')) }),
        (json, junk) => {
          expect(JSON.parse(rewriteJson(json, { hides: () => false, text: shout }))).toEqual(
            shout(JSON.parse(json)),
          );
          expect(rewriteJson(junk, { hides: () => false, text: (text) => text })).toBe(junk);
        },
      ),
      RUNS,
    );
  });
});

describe('an excerpt', () => {
  test('shows no part of a secret, wherever the cap or the end of the reading falls', () => {
    // The key shrinks to a few characters, which pulls the end of what was read to within the cap.
    const key = `-----BEGIN PRIVATE KEY-----${filler(32_800)}-----END PRIVATE KEY-----`;
    for (const lead of ['', key]) {
      for (let pad = 100; pad < 280; pad++) {
        const json = JSON.stringify([lead + ' '.repeat(pad) + SECRET + ' '.repeat(40_000)]);
        expect(excerptOf(json, 256, redactor).text).not.toContain('pl');
      }
    }
  });

  test('of something too long or too deep has a digest of the whole', () => {
    const json = `${'['.repeat(100_000)}"token"${']'.repeat(100_000)}`;
    const digest = createHash('sha256').update(json).digest('hex');
    expect(excerptOf(json, 150_000, redactor)).toEqual({
      text: json.slice(0, 150_000),
      digest,
      kept: 'truncated',
    });
    expect(excerptOf(json, 300_000, redactor)).toEqual({ text: json, kept: 'whole' });
  });
});
