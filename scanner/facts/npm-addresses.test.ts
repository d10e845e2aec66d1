import { expect, test } from 'vitest';
import { InputError } from '../../core/model/errors.js';
import { npmAddresses } from './npm-addresses.js';

const publicNpm = { registry: 'https://registry.npmjs.org/', strictSSL: true };
const mirror = 'https://mirror.example.com/npm';
const onMirror = `${mirror}/@acme%2Fnotes`;

test.each([
  [
    'the public registry',
    {},
    {},
    'https://registry.npmjs.org/@acme%2Fnotes',
    'https://api.npmjs.org/downloads/point/last-week/@acme/notes',
  ],
  ["npm's own mirror", {}, { registry: mirror }, onMirror, null],
  ["a scope's registry", {}, { '@acme:registry': `${mirror}/` }, onMirror, null],
  [
    'an endpoint, over a scope',
    { npm: mirror },
    { '@acme:registry': 'https://other.example.com' },
    onMirror,
    null,
  ],
  [
    'both endpoints',
    { npm: mirror, npmDownloads: 'https://counts.example.com' },
    {},
    onMirror,
    'https://counts.example.com/downloads/point/last-week/@acme/notes',
  ],
])('addresses with %s', (_, endpoints, config, metadata, downloads) => {
  expect(npmAddresses('@acme/notes', endpoints, { ...publicNpm, ...config })).toEqual({
    metadata,
    downloads,
  });
});

test.each(['', '..', '../-/whoami', 'a/b', '@acme', 'a?write=true', 'a'.repeat(215)])(
  '%j is no package name',
  (name) => {
    expect(() => npmAddresses(name, {}, publicNpm)).toThrow(InputError);
  },
);

test.each(['mirror.example.com', 'file:///srv/npm'])('%s is no registry address', (registry) => {
  expect(() => npmAddresses('notes', {}, { ...publicNpm, registry })).toThrow('not an http or https URL');
});
