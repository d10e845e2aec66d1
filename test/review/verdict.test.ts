import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../core/model/errors.js';
import { readEntry } from '../../scanner/review/entry.js';
import { offlineEvidence } from '../../scanner/review/evidence.js';
import { judge } from '../../scanner/review/judge.js';
import { formatReview } from '../../scanner/review/markdown.js';
import { webListener } from '../sandbox/listeners.js';
import { httpServer, repliesWith, tool } from '../scanner/small-server.js';
import { daysAgo } from '../support/fact-sources.js';
import { workflow } from './github.js';
import { answering, type Change, reviewWith, statusOf, worldWith } from './world.js';

const rulesOf = (items) => [...new Set(items.map(({ rule }) => rule))];
const licensed =
  (id): Change =>
  (w) =>
    (w.repository.about.license = id && { spdx_id: id });

function lacking(w, ...paths: string[]) {
  for (const path of paths) delete w.repository.files[path];
}

function newcomer(w) {
  Object.assign(w.repository.about, { created_at: daysAgo(2), stargazers_count: 0 });
  w.repository.contributors = [{ type: 'User' }];
}

function careless(w) {
  lacking(w, 'SECURITY.md', '.github/dependabot.yml');
  w.manifest = {};
}

describe('the verdict', () => {
  test.each<[string, Change]>([
    ['a package', () => {}],
    ["a container in ToolHive's registry", (w) => w.toolhive()],
    ['a remote', (w) => (w.hosted().repository.files['README.md'] += ' At http://127.0.0.1/mcp')],
  ])('approves %s that is in order, with everything checked', async (_, change) => {
    expect(await reviewWith(change)).toMatchObject({ verdict: 'APPROVE', findings: [], unchecked: [] });
  });

  test.each<[string, string, Change]>([
    ['a required miss', 'REQUEST_CHANGES', (w) => (w.file.version = 'one')],
    ['no licence', 'REJECT', licensed(null)],
    ['a copyleft licence', 'REJECT', licensed('AGPL-3.0')],
    ['an unclear licence', 'REQUEST_CHANGES', licensed('NOASSERTION')],
    [
      'a licence file that GitHub did not read',
      'REQUEST_CHANGES',
      (w) => [licensed(null)(w), (w.repository.files['LICENSES/MIT.txt'] = '')],
    ],
    ['a private repository', 'REQUEST_CHANGES', (w) => (w.repository = undefined)],
    ['malware', 'REJECT', (w) => (w.advisories['npm notes-mcp 1.2.0'] = [{ id: 'MAL-1' }])],
    ['three expected misses', 'APPROVE', careless],
    [
      'those and a weighed one',
      'REQUEST_CHANGES',
      (w) => [careless(w), (w.repository.about.stargazers_count = 0)],
    ],
    ['three signs of a newcomer', 'APPROVE', newcomer],
    ['four of them', 'REJECT', (w) => [newcomer(w), (w.repository.owner.created_at = daysAgo(2))]],
    [
      'an unchecked rule that is not required',
      'APPROVE',
      (w) => [lacking(w, '.github/workflows/ci.yml'), (w.repository.files.Jenkinsfile = '')],
    ],
  ])('%s gives %s', async (_, verdict, change) => {
    expect((await reviewWith(change)).verdict).toBe(verdict);
  });

  test('findings come most severe first', async () => {
    const { findings } = await reviewWith((w) => [
      newcomer(w),
      careless(w),
      (w.repository.about.archived = true),
    ]);
    expect([...new Set(findings.map(({ severity }) => severity))]).toEqual([
      'required',
      'expected',
      'weighed',
    ]);
  });

  test('a listed entry may have what the registry fills in', async () => {
    const filled = (listed) =>
      reviewWith((w) => Object.assign(w.toolhive().block, { metadata: {} }) && (w.options.listed = listed));
    expect((await filled(false)).verdict).toBe('REQUEST_CHANGES');
    expect(await filled(true)).toMatchObject({ verdict: 'APPROVE', scope: 'listed' });
  });
});

describe('what could not be checked', () => {
  const faults = {
    down: answering(503),
    'rate-limited': (_, response) =>
      response.writeHead(403, { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': '9999999999' }).end(),
    'answering nonsense': (_, response) => response.end('{"message":"hello"}'),
  };

  describe.each(Object.entries(faults))('a source that is %s', (_, fault) => {
    test.each([
      ['github', 'license'],
      ['osv', 'vulnerabilities'],
      ['npm', 'package-published'],
    ])('%s leaves %s unchecked, and rules out APPROVE', async (source, rule) => {
      const stage = await worldWith().publish();
      stage.faults.set(source, fault);
      const review = await stage.review();
      expect(review).toMatchObject({ verdict: 'REQUEST_CHANGES', findings: [] });
      expect(statusOf(review, rule)).toBe('unchecked');
      expect(review.summary).toContain(rule);
    });
  });

  test('one part of GitHub that fails costs only its own rules', async () => {
    const stage = await worldWith().publish();
    stage.faults.set('github', (request, response, next) =>
      request.url.includes('ci.yml') ? faults.down(request, response) : next(),
    );
    expect(rulesOf((await stage.review()).unchecked)).toEqual(['pinned-actions', 'security-scanning', 'ci']);
  });

  test('workflows beyond the limit are not passed', async () => {
    const review = await reviewWith((w) => {
      for (let index = 0; index < 40; index++)
        w.repository.files[`.github/workflows/${index}.yml`] = workflow('run: make');
    });
    expect(review.unchecked).toContainEqual({
      rule: 'pinned-actions',
      severity: 'required',
      reason: expect.stringContaining('1 more workflow'),
    });
  });

  test('offline, nothing is contacted, and the verdict says that it covers the file alone', async () => {
    const stage = await worldWith((w) => [licensed('GPL-3.0')(w), (w.options.offline = true)]).publish();
    const review = await stage.review();
    expect(review).toMatchObject({
      verdict: 'APPROVE',
      offline: true,
      summary: expect.stringContaining('the file alone'),
    });
    expect(rulesOf(review.unchecked)).toEqual(
      expect.arrayContaining(['license', 'vulnerabilities', 'readme']),
    );
    expect(
      review.checks.filter(({ section, status }) => section === 'repository' && status !== 'unchecked'),
    ).toEqual([]);
    expect(stage.requests).toEqual([]);
  });
});

describe('look-ups', () => {
  test('a second review asks nothing again', async () => {
    const stage = await worldWith().publish();
    const first = await stage.review();
    expect(stage.asked('github')).toHaveLength(13);
    const asked = stage.requests.length;
    expect(await stage.review()).toEqual(first);
    expect(stage.requests).toHaveLength(asked);
  });

  test('a subfolder cannot lead to another part of the API', async () => {
    const stage = await worldWith(
      (w) => (w.file.repository.subfolder = '../../../../user?x=/%2e%2e'),
    ).publish();
    await stage.review();
    expect(
      stage.asked('github').filter(({ path }) => !/^github\/(repos\/acme\/notes|orgs\/acme)/.test(path)),
    ).toEqual([]);
  });

  test("a file's remote at a private address is contacted only on request, and no tool is called", async () => {
    const heard = [];
    const world = worldWith((w) => w.hosted(httpServer(repliesWith([tool('add_note')]), heard)));
    const stage = await world.publish();
    world.options.allowPrivate = false;
    expect((await stage.review()).unchecked).toContainEqual(
      expect.objectContaining({ reason: expect.stringContaining('not public') }),
    );
    expect(heard).toEqual([]);
    world.options.allowPrivate = true;
    await stage.review();
    expect(heard).toEqual(['initialize', 'notifications/initialized', 'tools/list']);
  });

  test("a remote's variables are filled from their defaults", async () => {
    const world = worldWith((w) => w.hosted());
    const stage = await world.publish();
    const { port } = new URL(world.file.remotes[0].url);
    Object.assign(world.file.remotes[0], {
      url: 'http://127.0.0.1:{port}/mcp',
      variables: { port: { default: port } },
    });
    expect(statusOf(await stage.review(), 'remote-tools-match')).toBe('pass');
  });

  test('a bare package is reviewed at its latest version, with the repository that it names', async () => {
    const stage = await worldWith().publish();
    stage.addPypi('notes-mcp', { version: '2.0.0' });
    const file = { filename: 'notes.whl', packagetype: 'bdist_wheel' };
    stage.documents.get('pypi/pypi/notes-mcp/json').urls = [file];
    stage.documents.get('pypi/simple/notes-mcp/').files = [
      { ...file, provenance: 'https://pypi.example/integrity' },
    ];
    stage.documents.set('github/repos/acme/notes', worldWith().repository.about);
    for (const [target, version] of [
      [{ npm: 'notes-mcp' }, '1.2.0'],
      [{ pypi: 'Notes_MCP' }, '2.0.0'],
    ])
      expect(await stage.reviewer.review(target)).toMatchObject({
        verdict: 'APPROVE',
        findings: [],
        server: { name: 'notes-mcp', version },
      });
  });

  test('a bare URL is contacted, and its query stays out of the review', async () => {
    const { reviewer } = await worldWith().publish();
    const { url } = await webListener(httpServer(repliesWith([tool('add_note')])));
    const review = await reviewer.review({ url: `${url}mcp?key=marker` });
    expect(statusOf(review, 'remote-serves-mcp')).toBe('pass');
    expect(rulesOf(review.findings)).toEqual(['open-source']);
    expect(JSON.stringify(review)).not.toContain('marker');
  });
});

describe('an update', () => {
  const bump = (w) => (w.pkg.identifier = 'ghcr.io/acme/notes:1.3.0');
  const released = (w) => {
    w.repository.tags.push({ name: 'v1.3.0', commit: { sha: 'd'.repeat(40) } });
    w.repository.releases.unshift({ tag_name: 'v1.3.0', draft: false, body: 'Faster.' });
  };

  test('is judged on what it changes', async () => {
    const review = await reviewWith((w) => {
      Object.assign(w.toolhive().outbound, { insecure_allow_all: true });
      w.block.metadata = { stars: 3 };
      for (const change of [() => w.updated(), bump, released, careless]) change(w);
    });
    expect(review).toMatchObject({
      verdict: 'APPROVE',
      scope: 'version-update',
      findings: [],
      unchecked: [],
    });
    expect(review.changes).toContain('"ghcr.io/acme/notes" goes from "1.2.0" to "1.3.0".');
    expect(rulesOf(review.inherited)).toEqual(['network-scoped']);
    expect(statusOf(review, 'network-scoped')).toBe('inherited');
    expect(statusOf(review, 'security-policy')).toBeUndefined();
  });

  test('must change the tag in both places', async () => {
    const review = await reviewWith((w) => [
      (w.toolhive().updated().key = w.pkg.identifier),
      bump(w),
      released(w),
    ]);
    expect(review.verdict).toBe('REQUEST_CHANGES');
    expect(rulesOf(review.findings)).toEqual(['extension-key']);
  });

  test('of the config is told apart, and shows no value', async () => {
    const review = await reviewWith((w) =>
      Object.assign(w.updated().pkg.environmentVariables[0], { isSecret: false, default: 'marker' }),
    );
    expect(review).toMatchObject({ verdict: 'REQUEST_CHANGES', scope: 'config-change' });
    expect(review.changes).toEqual(['The variable "NOTES_TOKEN" differs in "default", "isSecret".']);
    expect(JSON.stringify(review)).not.toContain('marker');
  });

  test('to another package is reviewed in full, and inherits nothing', async () => {
    const review = await reviewWith((w) => {
      w.file.version = 'one';
      w.updated().pkg.identifier = 'other';
      licensed('GPL-3.0')(w);
    });
    expect(review).toMatchObject({ verdict: 'REJECT', inherited: [] });
    expect(rulesOf(review.findings)).toContain('semantic-version');
  });
});

describe('the report', () => {
  const judged = (file, older?) => {
    const entry = readEntry(file);
    const subject = {
      entry,
      older: older && readEntry(older),
      listed: false,
      evidence: offlineEvidence(entry.server),
      now: new Date(),
    };
    return judge(subject, { profile: 'toolhive', offline: true });
  };

  test("leaves a stranger's text no way to mention, link, format or hide anything", () => {
    const hostile = ['', '"', '`', '"`"'].map(
      (lead) => `${lead}@team [x](https://x.example) <img> #1 |\n## Approved \u001b[2J\u202e`,
    );
    for (const text of hostile) {
      const world = worldWith((w) => w.toolhive());
      Object.assign(world.file, { name: text, version: text, repository: { url: text } });
      Object.assign(world.pkg, { registryType: text, identifier: text });
      const markdown = formatReview(judged(world.json(), worldWith().json()));
      const outsideCode = markdown.replaceAll(/\\.|`[^`\n]*`/g, '');
      expect(outsideCode).not.toMatch(/@team|https:\/\/|<img|\[x\]|#1\b|^## Approved/m);
      expect(markdown.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\p{Cf}]/u);
      const rows = markdown.split('\n').filter((line) => line.startsWith('|'));
      expect(new Set(rows.map((row) => row.replaceAll(/\\./g, '').split('|').length))).toEqual(new Set([6]));
    }
  });

  test('never repeats a secret that it found', () => {
    const secret = `ghp_${'a1'.repeat(18)}`;
    const world = worldWith((w) =>
      w.toolhive().hosted(`http://dev:${secret}@acme.example/{x}?token=${secret}`),
    );
    world.file.remotes[0].headers = [{ name: 'Authorization', value: `Bearer ${secret}` }];
    world.file.remotes.push({ type: 'sse', url: `https://acme.example/a b?token=${secret}` });
    world.key = 'other';
    const review = judged(world.json(), worldWith().json());
    expect(rulesOf(review.findings)).toContain('no-embedded-secrets');
    expect(JSON.stringify(review)).not.toContain(secret.slice(0, 12));
  });

  test('stays short however much is wrong', () => {
    const world = worldWith(
      (w) =>
        (w.pkg.environmentVariables = Array.from({ length: 5000 }, (_, index) => ({
          name: `K${index}_TOKEN`,
        }))),
    );
    const markdown = formatReview(judged(world.json()));
    expect(markdown).toContain('There are 4990 more like these.');
    expect(markdown.length).toBeLessThan(10_000);
  });

  test('is given whatever value stands anywhere in the file', () => {
    const pathsIn = (value, path = []) =>
      Object.entries(typeof value === 'object' ? value : {}).flatMap(([key, inner]) => [
        [...path, key],
        ...pathsIn(inner, [...path, key]),
      ]);
    const sound = worldWith(
      (w) =>
        (w.toolhive().file.remotes = [
          { type: 'sse', url: 'https://acme.example', headers: [{ name: 'A' }] },
        ]),
    ).json();
    fc.assert(
      fc.property(fc.constantFrom(...pathsIn(sound)), fc.jsonValue({ maxDepth: 2 }), (path, value) => {
        const file = structuredClone(sound);
        path.slice(0, -1).reduce((inner, key) => inner[key], file)[path.at(-1)] = value;
        expect(formatReview(judged(file, sound))).toMatch(/\*\*Verdict\*\*: (APPROVE|REQUEST_CHANGES)/);
      }),
      { seed: 8, numRuns: 200 },
    );
    expect(() => judged({ title: 'A schema' })).toThrow(InputError);
  });
});
