import fc from 'fast-check';
import { expect, test } from 'vitest';
import { POPULAR_NAMES as LISTS } from './popular-names.js';
import { resemblanceTo } from './typosquat.js';

const POPULAR_NAMES = LISTS.npm;
const FILESYSTEM = '@modelcontextprotocol/server-filesystem';

test.each([
  ['l0dash', 'look-alike', 'lodash'],
  ['rncp-rernote', 'look-alike', 'mcp-remote'],
  ['crossenv', 'look-alike', 'cross-env'],
  ['modelcontextprotocol-server-filesystem', 'look-alike', FILESYSTEM],
  ['@model-context-protocol/server-filesystem', 'look-alike', FILESYSTEM],
  ['@modelcontextprotocl/server-filesystem', 'misspelling', FILESYSTEM],
  ['@playwrigth/anything', 'misspelling', '@playwright/mcp'],
  ['axois', 'misspelling', 'axios'],
  ['firecraw-mcp', 'misspelling', 'firecrawl-mcp'],
  ['chrom-devtool-mcp', 'misspelling', 'chrome-devtools-mcp'],
  ['@acme/server-filesystem', 'swapped-scope', FILESYSTEM],
  ['server-filesystem', 'swapped-scope', FILESYSTEM],
])('%s is a %s of %s', (name, kind, original) => {
  expect(resemblanceTo(POPULAR_NAMES)(name)).toEqual({ kind, original });
});

test.each([
  ['@modelcontextprotocol/server-filesystems', 'is a sibling in the same scope'],
  ['@playwright/test', 'is a sibling in the same scope'],
  ['@acme/mcp', 'has a base name that everyone uses'],
  ['@acme/mcp-server', 'has a base name that everyone uses'],
  ['@acme/inspector', 'has a base name that everyone uses'],
  ['@acme/react', 'is scoped, where the original is not'],
  ['eva-mcp-server', 'is one edit from a very short name'],
  ['firecra-mcp', 'is two edits from a short name'],
  ['chrom-devtoo-mcp', 'is three edits from a long name'],
  ['weather-mcp', 'resembles nothing'],
])('%s passes: it %s', (name) => {
  expect(resemblanceTo(POPULAR_NAMES)(name)).toBeNull();
});

test.each([
  ['reqeusts', { kind: 'misspelling', original: 'requests' }],
  ['mcp-server-g1t', { kind: 'look-alike', original: 'mcp-server-git' }],
  ['mcp-server-jira', null],
  ['expresss', null],
])('on PyPI, %s resembles %j', (name, resemblance) => {
  expect(resemblanceTo(LISTS.pypi)(name)).toEqual(resemblance);
});

test.each(Object.entries(LISTS))('no popular name on %s is flagged', (_, names) => {
  expect(names.filter((name) => resemblanceTo(names)(name) !== null)).toEqual([]);
});

test("nothing in a popular package's own scope is flagged", () => {
  const scope = fc.constantFrom(
    ...POPULAR_NAMES.filter((name) => name.startsWith('@')).map((name) => name.split('/')[0]),
  );
  const base = fc.constantFrom(...POPULAR_NAMES.map((name) => name.split('/').at(-1)));
  fc.assert(
    fc.property(scope, base, fc.stringMatching(/^[a-z0-9]?$/), (owner, name, extra) => {
      expect(resemblanceTo(POPULAR_NAMES)(`${owner}/${name}${extra}`)).toBeNull();
    }),
    { seed: 3 },
  );
});
