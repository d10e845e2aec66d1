import { expect, test } from 'vitest';
import { serverSpecSchema } from '../../core/model/server.js';
import { formOf, submissionOf, suggestedName, withoutSecrets } from './entry-form.js';

const submitted = (form, base?) =>
  JSON.parse(JSON.stringify(submissionOf(form, (setting) => `s-${setting}`, base)));

test.each([
  {
    npm: 'notes@1.0.0',
    args: ['', ' two\nlines '],
    env: { A: '[redacted]' },
    payloads: 'metadata',
    limits: { cpus: 2 },
  },
  {
    image: 'example.com/notes:1',
    http: { port: 80 },
    headers: { 'X-Key': '${secret:key}' },
    egress: ['example.com'],
  },
  { url: 'https://example.com/mcp', oauth: { mode: 'shared', scopes: ['read'] }, reach: 'public' },
])('a form that nobody touched gives back %j', (written) => {
  const entry = serverSpecSchema.parse(written);
  expect(serverSpecSchema.parse(submitted(formOf(entry), entry).entry)).toEqual(entry);
});

test('a secret value is in neither the entry nor the stored draft', () => {
  const env = [
    { name: 'TOKEN', value: 'hush', secret: true },
    { name: 'OTHER', value: '${secret:kept}', secret: true },
    { name: 'LEVEL', value: 'debug', secret: false },
    { name: '', value: '', secret: false },
  ];
  const form = { ...formOf({ npm: 'notes' }), env };
  const { entry, secrets } = submitted(form);
  expect(entry.env).toEqual({ TOKEN: '${secret:s-TOKEN}', OTHER: '${secret:kept}', LEVEL: 'debug' });
  expect(secrets).toEqual({ 's-TOKEN': 'hush' });
  expect(withoutSecrets(form).env.map(({ value }) => value)).toEqual(['', '', 'debug', '']);
});

test.each([
  ['npm', '@modelcontextprotocol/server-memory@1.2.3', 'memory'],
  ['npm', '@playwright/mcp', 'playwright'],
  ['pypi', 'mcp_server_time[all]==1.0', 'time'],
  ['image', 'example.com:5000/team/tracker-mcp:1.4', 'tracker'],
  ['url', 'https://mcp.wiki.example/v1/mcp?key=1', 'wiki'],
  ['url', 'http://127.0.0.1:3000/mcp', ''],
])('%s %s suggests the name %j', (kind, reference, name) => {
  expect(suggestedName({ kind, reference })).toBe(name);
});
