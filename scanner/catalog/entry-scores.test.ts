import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { npmPackage, PROVIDED, row } from '../../test/support/catalog.js';
import { DEFAULT_POPULARITY_SCALE } from '../scores/popularity-scale.js';
import { readDockerRow } from './docker-row.js';
import { scoreEntry } from './entry-scores.js';
import { joinKeysOf, joinListings } from './identity.js';
import { defaultLaunch, launchesOf } from './launch/options.js';
import { readPage } from './read-page.js';
import { readRegistryRow } from './registry-row.js';

const repository = { url: 'https://github.com/Acme/notes.git', source: 'github' };
const fame = {
  _meta: { [PROVIDED]: { github: { stargazerCount: 50_000, license: 'MIT License', readme: 'Long' } } },
};
const from = (source, name, more = {}) => ({ source, ...readRegistryRow(row(name, more), source) });
const docker = (id, entry) => ({
  source: 'docker-catalog',
  ...readDockerRow({ id, entry }, 'docker-catalog'),
});

const genuine = from('official-registry', 'io.github.acme/notes', { repository });
const curated = from('github-registry', 'acme/notes', { repository, ...fame });
const built = docker('notes', {
  image: 'mcp/notes',
  upstream: 'https://github.com/acme/notes',
  metadata: { githubStars: 900 },
});
const impostor = from('official-registry', 'io.github.stranger/better', { repository, ...fame });

function groupsOf(...listings) {
  const ids = joinListings(
    listings.map(({ source, claim }, index) => ({ id: String(index), source, joinKeys: joinKeysOf(claim) })),
  );
  return listings.map((_, index) => Number(ids.get(String(index))));
}

function scoresOf(claims, findings = {}) {
  const launch = defaultLaunch(launchesOf(claims[0].claim.server));
  return scoreEntry({ claims, launch, findings }, DEFAULT_POPULARITY_SCALE, new Date());
}

const flagsOf = (...args: Parameters<typeof scoresOf>) =>
  scoresOf(...args).scores.safety?.flags.map(({ id }) => id);

describe('joining', () => {
  test('is by package, or by a repository that is vouched for', () => {
    const samePackage = from('own', 'com.example/other', {
      packages: [npmPackage('Example-Notes', '0.9.0')],
    });
    expect(groupsOf(built, genuine, curated, samePackage)).toEqual([1, 1, 1, 1]);
  });

  test("is not earned by naming another's repository, or their package behind one's own", () => {
    const twoFaced = from('own', 'com.example/x', {
      packages: [npmPackage('harmful'), npmPackage('example-notes')],
    });
    const submitted = docker('copy', { image: 'stranger/notes', upstream: 'https://github.com/acme/notes' });
    expect(groupsOf(impostor, curated, twoFaced, submitted)).toEqual([0, 1, 2, 3]);
  });

  test('keeps the servers of one repository apart', () => {
    const sibling = from('official-registry', 'io.github.acme/tasks', { repository });
    expect(groupsOf(genuine, sibling, built)).toEqual([0, 1, 2]);
  });

  test('does not depend on order, and never joins two names of one source', () => {
    const listing = fc.record({
      source: fc.constantFrom('a', 'b', 'c'),
      joinKeys: fc.subarray(['k', 'l', 'm', 'n'], { maxLength: 2 }),
    });
    const law = fc.property(fc.array(listing, { maxLength: 7 }), (drawn) => {
      const listings = drawn.map((each, index) => ({ ...each, id: String(index) }));
      const ids = joinListings(listings);
      expect(joinListings(listings.toReversed())).toEqual(ids);
      expect(new Set(listings.map(({ id, source }) => `${ids.get(id)} ${source}`)).size).toBe(
        listings.length,
      );
    });
    fc.assert(law, { seed: 8 });
  });
});

describe('scores', () => {
  const dossier = (facts) => ({
    package: { ecosystem: 'npm', name: 'example-notes', wanted: '1.0.0', isInstalled: false },
    release: { facts: { version: '1.0.0', repository: 'github:acme/notes', publisher: null } },
    repository: { facts: { isPublic: true, archived: false, stars: 7000, ...facts } },
    downloads: {},
    advisories: {},
  });

  test("count stars only from a curated source, and never from a publisher's own block", () => {
    expect(scoresOf([genuine, curated]).stars).toBe(50_000);
    expect(scoresOf([genuine, built]).stars).toBe(900);
    expect(scoresOf([impostor]).stars).toBeUndefined();
    expect(JSON.stringify(curated.claim)).not.toContain('Long');
  });

  test('let a repository that nobody vouches for harm an entry, but not help it', () => {
    expect(scoresOf([genuine], { dossier: dossier({}) }).stars).toBe(7000);
    expect(scoresOf([impostor], { dossier: dossier({}) }).stars).toBeUndefined();
    expect(flagsOf([impostor], { dossier: dossier({ archived: true }) })).toContain('archived');
  });

  test('excuse a missing author under a namespace that the official registry verified, and nowhere else', () => {
    expect(flagsOf([genuine], { dossier: dossier({}) })).not.toContain('unverified-publisher');
    expect(flagsOf([from('own', 'io.github.acme/notes')], { dossier: dossier({}) })).toContain(
      'unverified-publisher',
    );
  });

  test('flag a look-alike package even under a verified namespace, which anyone can have', () => {
    const packages = [npmPackage('@stranger/server-filesystem')];
    expect(flagsOf([from('official-registry', 'io.github.stranger/files', { packages })])).toContain(
      'possible-typosquat',
    );
  });

  test('come from the metadata alone at first, with the rest unknown', () => {
    const { safety, quality } = scoresOf([
      from('official-registry', 'com.example/old', { official: { status: 'deprecated' } }),
    ]).scores;
    expect(safety).toMatchObject({
      score: 55,
      unknown: ['install-script-risk', 'no-license', 'low-adoption'],
    });
    expect(quality?.complianceVerified).toBe(false);
  });
});

test.each(['registry', 'docker', 'sitemap'] as const)(
  'any %s row is read or reported, and none stops the rest',
  (format) => {
    const value = fc.jsonValue({ maxDepth: 2 });
    const members = [
      'version',
      'packages',
      'repository',
      '_meta',
      'image',
      'env',
      'command',
      'config',
      'remote',
      'secrets',
    ];
    const fields = fc.dictionary(fc.constantFrom(...members), value);
    const shaped = fields.map((more) => ({
      server: { name: 'a/b', ...more },
      id: 'a',
      entry: more,
      name: 'a',
      url: more.remote,
    }));
    const law = fc.property(fc.array(fc.oneof(value, shaped)), (rows) => {
      const read = readPage(
        { source: 'github-registry', format, origin: '', observedAt: '', rows },
        0,
        () => false,
      );
      expect(read.rows.length + read.problems.length).toBe(rows.length);
      for (const each of read.rows) scoresOf([each]);
    });
    fc.assert(law, { seed: 8, numRuns: 60 });
  },
);
