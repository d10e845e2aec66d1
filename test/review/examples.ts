import { schemaUrl } from '../../core/server-json/schema-dates.js';
import { daysAgo } from '../support/fact-sources.js';
import { COMMIT, issue, PINNED, README, run, workflow } from './github.js';
import { answering, type Change, FOLDER, serving } from './world.js';

/** Each is a change to a server that passes everything. A failing one also gives words from its finding. */
interface Examples {
  pass: Change[];
  fail: [Change, string][];
  unchecked?: Change[];
}

const set = Object.assign;
const asIs: Change = () => {};
const toolhive: Change = (w) => w.toolhive();
const variable =
  (fields): Change =>
  (w) =>
    w.pkg.environmentVariables.push(fields);
const image =
  (identifier, version?): Change =>
  (w) =>
    set(w.toolhive().pkg, { identifier, version });
const engine =
  (name, value?): Change =>
  (w) =>
    (w.toolhive().pkg.runtimeArguments = [{ type: 'named', name, value }]);
const block =
  (fields): Change =>
  (w) =>
    set(w.toolhive().block, fields);
const outbound =
  (fields): Change =>
  (w) =>
    set(w.toolhive().outbound, fields);
const about =
  (fields): Change =>
  (w) =>
    set(w.repository.about, fields);
const listing =
  (fields): Change =>
  (w) =>
    set(w.repository, fields);
const files =
  (added, ...removed: string[]): Change =>
  (w) => {
    for (const path of removed) delete w.repository.files[path];
    set(w.repository.files, added);
  };
const both =
  (...changes: Change[]): Change =>
  (w) =>
    changes.forEach((change) => change(w));
const update = (change: Change): Change => both((w) => w.toolhive().updated(), change);
const flaw = (severity, id = 'GHSA-1'): object => ({
  id,
  summary: 'Runs any command',
  database_specific: { severity },
});
const flawed =
  (key, ...records): Change =>
  (w) =>
    (w.advisories[key] = records);

const CI = '.github/workflows/ci.yml';
const NPM = 'npm notes-mcp 1.2.0';
const RANDOM = 'k3J9'.repeat(8);
const DIGEST = `sha256:${'b'.repeat(64)}`;
const BUNDLE = {
  registryType: 'mcpb',
  identifier: 'https://github.com/acme/notes/releases/download/v1.2.0/notes.mcpb',
};
const official = block({ tier: 'Official' });
const bumped: Change = (w) => (w.pkg.identifier = 'ghcr.io/acme/notes:1.3.0');

const released =
  (manifest): Change =>
  (w) => {
    w.pkg.version = '1.1.0';
    w.updated().pkg.version = '1.2.0';
    set(w.manifest, manifest);
  };

export const EXAMPLES: Record<string, Examples> = {
  schema: {
    pass: [asIs],
    fail: [
      [(w) => (w.file.description = 'x'.repeat(101)), '"description" is longer than 100'],
      [(w) => (w.file.$schema = schemaUrl('2025-07-09')), 'is spelled registry_type'],
      [(w) => delete w.file.name, '"name" is missing'],
    ],
  },
  'schema-named': { pass: [asIs], fail: [[(w) => delete w.file.$schema, '2025-12-11 was assumed']] },
  'semantic-version': {
    pass: [(w) => (w.file.version = '1.0.0-beta.1')],
    fail: [[(w) => (w.file.version = '^1.2'), '"^1.2"']],
  },
  'server-type': { pass: [asIs], fail: [[(w) => (w.file.packages = []), 'neither']] },
  'package-config': {
    pass: [
      both(
        variable({ name: 'PORT' }),
        (w) => (w.pkg.transport = { type: 'streamable-http', url: 'http://localhost:{PORT}' }),
      ),
    ],
    fail: [
      [(w) => (w.pkg.identifier = 'notes-mcp@1.2.0'), 'not a valid npm identifier'],
      [(w) => (w.pkg.transport = { type: 'streamable-http', url: 'http://localhost:{port}' }), '"{port}"'],
    ],
  },
  'remote-config': {
    pass: [(w) => (w.hosted('https://{team}.acme.example/mcp').file.remotes[0].variables = { team: {} })],
    fail: [
      [(w) => w.hosted('https://{team}.acme.example/mcp'), '"{team}"'],
      [(w) => w.hosted('acme.example/mcp'), 'not a web address'],
    ],
  },
  'not-withdrawn': {
    pass: [toolhive],
    fail: [
      [block({ status: 'Deprecated' }), 'Deprecated'],
      [(w) => (w.file.status = 'deleted'), 'deleted'],
    ],
  },

  'pinned-version': {
    pass: [
      asIs,
      toolhive,
      image(`ghcr.io/acme/notes@${DIGEST}`),
      image('acme/notes', '1.2.0'),
      (w) => set(w.pkg, BUNDLE, { fileSha256: 'c'.repeat(64) }),
    ],
    fail: [
      [image('ghcr.io/acme/notes:latest', '1.2.0'), '"latest"'],
      [image('ghcr.io/acme/notes:1'), '"1"'],
      [image('localhost:5000/notes'), 'names no version'],
      [(w) => (w.pkg.version = '^1.2.0'), '"^1.2.0"'],
      [(w) => set(w.pkg, { registryType: 'pypi', version: '>=1' }), '">=1"'],
      [(w) => set(w.pkg, BUNDLE), 'fileSha256'],
    ],
  },
  'secrets-marked': {
    pass: [
      both(
        ...['MAX_TOKENS', 'TOKEN_URL', 'API_KEY_FILE', 'SORT_KEY', 'USE_TOKEN'].map((name) =>
          variable({ name }),
        ),
      ),
      variable({ name: 'AUTHORIZATION', value: 'Bearer {token}', variables: { token: { isSecret: true } } }),
    ],
    fail: [
      [variable({ name: 'NOTES_API_KEY' }), '"NOTES_API_KEY"'],
      [variable({ name: 'DEEPL_KEY' }), '"DEEPL_KEY"'],
      [(w) => (w.pkg.packageArguments = [{ type: 'named', name: '--clientSecret' }]), '"--clientSecret"'],
      [
        (w) => (w.hosted().file.remotes[0].headers = [{ name: 'Authorization', value: 'Bearer {key}' }]),
        'header',
      ],
      [block({ env_vars: [{ name: 'DB_PASSWORD' }] }), '"DB_PASSWORD"'],
    ],
  },
  'no-embedded-secrets': {
    pass: [variable({ name: 'API_KEY', isSecret: true, default: 'your-api-key-0123456789abcdef' })],
    fail: [
      [variable({ name: 'API_KEY', isSecret: true, default: RANDOM }), '"API_KEY"'],
      [variable({ name: 'MODE', value: `ghp_${'a1'.repeat(18)}` }), '"MODE"'],
      [(w) => w.hosted(`https://acme.example/mcp?api_key=${RANDOM}`), '"https://acme.example/mcp"'],
    ],
  },
  'no-filesystem-paths': {
    pass: [toolhive, engine('--mount', 'type=bind,src={folder},dst=/notes')],
    fail: [
      [(w) => (w.toolhive().block.permissions.read = ['/etc']), '"/etc"'],
      [(w) => (w.toolhive().block.permissions.write = ['/home']), '"/home"'],
      [engine('-v', '/var/run/docker.sock:/engine'), '"/var/run/docker.sock"'],
      [engine('--mount', 'type=bind,src=/root,dst=/notes'), '"/root"'],
    ],
  },
  'no-privileges': {
    pass: [engine('--cap-drop', 'ALL')],
    fail: [
      [(w) => (w.toolhive().block.permissions.privileged = true), 'privileged'],
      [engine('--cap-add', 'SYS_ADMIN'), 'SYS_ADMIN'],
    ],
  },
  'network-scoped': {
    pass: [
      outbound({ allow_host: ['.acme.example'] }),
      both(outbound({ insecure_allow_all: true }), (w) => w.block.tags.push('fetch')),
    ],
    fail: [
      [
        both(outbound({ insecure_allow_all: true }), (w) => (w.file.description = 'Fetch your notes')),
        'insecure_allow_all',
      ],
      [outbound({ allow_host: ['*.acme.example'] }), 'not a host name'],
      [outbound({ allow_host: ['localhost'] }), 'the container itself'],
      [outbound({ allow_host: ['.com'] }), 'top-level domain'],
      [engine('--network', 'host'), 'own network'],
    ],
  },
  'remote-tls': {
    pass: [(w) => w.hosted('https://acme.example')],
    fail: [[(w) => w.hosted('http://acme.example'), 'plain http']],
  },
  'extension-key': {
    pass: [toolhive],
    fail: [[(w) => (w.toolhive().key = 'ghcr.io/acme/notes:1.1.0'), 'notes:1.1.0']],
  },
  provenance: {
    pass: [asIs, toolhive],
    fail: [
      [(w) => (w.manifest = {}), 'Nothing attests'],
      [block({ provenance: {} }), 'Nothing attests'],
    ],
  },
  'package-published': {
    pass: [asIs],
    fail: [
      [(w) => (w.pkg.version = '9.9.9'), 'no version "9.9.9"'],
      [(w) => (w.pkg.identifier = 'other'), 'no such entry'],
    ],
    unchecked: [(w) => (w.pkg.registryBaseUrl = 'https://npm.acme.example')],
  },
  'package-not-deprecated': {
    pass: [asIs],
    fail: [[(w) => (w.manifest.deprecated = 'Use jots'), 'Use jots']],
  },
  'package-source': {
    pass: [
      asIs,
      both(
        about({ full_name: 'acme/jots' }),
        (w) => (w.manifest.repository = 'git+https://github.com/Acme/jots.git'),
      ),
    ],
    fail: [[(w) => (w.manifest.repository = 'github:other/notes'), 'other/notes']],
    unchecked: [(w) => (w.manifest.repository = undefined)],
  },
  vulnerabilities: {
    pass: [flawed(NPM, flaw('MODERATE')), toolhive],
    fail: [
      [flawed(NPM, flaw('HIGH')), 'high vulnerability "GHSA-1"'],
      [both(toolhive, flawed(COMMIT, flaw('CRITICAL'))), 'The source at "v1.2.0" has the critical'],
      [both((w) => (w.pkg.registryType = 'nuget'), flawed('NuGet notes-mcp 1.2.0', flaw('HIGH'))), 'GHSA-1'],
      [both((w) => (w.pkg.version = '6.6.6'), flawed('npm notes-mcp 6.6.6', { id: 'MAL-1' })), 'malware'],
    ],
    unchecked: [flawed(NPM, { id: 'PYSEC-1' }), image('ghcr.io/acme/notes:2.0')],
  },

  'remote-serves-mcp': {
    pass: [(w) => w.hosted(), (w) => w.hosted(answering(401))],
    fail: [
      [(w) => w.hosted(answering(404)), '404'],
      [(w) => w.hosted((_, response) => response.end('<html>')), '/mcp"'],
    ],
    unchecked: [(w) => (w.hosted().options.allowPrivate = false)],
  },
  'remote-tools-match': {
    pass: [(w) => w.hosted()],
    fail: [
      [(w) => w.hosted(serving('search_notes')), 'does not serve "add_note"'],
      [(w) => w.hosted(serving('search_notes', 'add_note', 'wipe')), 'also serves "wipe"'],
    ],
    unchecked: [(w) => w.hosted(answering(401))],
  },
  'remote-login-declared': {
    pass: [
      (w) => (w.hosted(answering(401)).file.remotes[0].headers = [{ name: 'Authorization', isSecret: true }]),
    ],
    fail: [[(w) => w.hosted(answering(403)), 'declares none']],
  },

  'open-source': {
    pass: [(w) => (w.file.repository.id = '4711'), (w) => delete w.file.repository],
    fail: [
      [(w) => (w.repository = undefined), 'private or does not exist'],
      [about({ private: true }), 'private or does not exist'],
      [(w) => delete w.hosted().file.repository, 'names no repository'],
      [(w) => (w.file.repository.id = '1'), 'made anew'],
    ],
    unchecked: [(w) => (w.file.repository.url = 'https://git.acme.example/acme/notes')],
  },
  license: {
    pass: [about({ license: { spdx_id: 'BSD-3-Clause' } })],
    fail: [
      [about({ license: null }), 'has no licence'],
      [about({ license: { spdx_id: 'LGPL-2.1' } }), 'copyleft'],
      [about({ license: { spdx_id: 'NOASSERTION' } }), 'recognises'],
      [about({ license: { spdx_id: 'MPL-2.0' } }), 'not among those accepted'],
    ],
  },
  'not-archived': { pass: [asIs], fail: [[about({ archived: true }), 'archived']] },
  readme: {
    pass: [
      toolhive,
      both(
        files({ 'README.md': 'Many things.', 'src/notes/README.md': README }),
        (w) => (w.file.repository.subfolder = 'src/notes'),
      ),
    ],
    fail: [
      [files({}, 'README.md'), 'no README'],
      [files({ 'README.md': '# Notes MCP' }), 'fewer than 30 words'],
      [files({ 'README.md': README.replaceAll(/mcp/gi, 'web') }), 'never mentions MCP'],
      [files({ 'README.md': README.replaceAll(/note/gi, 'sum') }), 'never names this server'],
      [block({ tools: ['send_mail'] }), 'none of its tools'],
      [(w) => delete w.hosted(serving('send_mail')).block, 'none of its tools'],
      [files({ 'README.md': `${README}\nThis project was bootstrapped with a starter.` }), 'template'],
    ],
  },
  'source-acknowledges': {
    pass: [
      asIs,
      toolhive,
      (w) => (w.hosted().repository.files['README.md'] += ' Connect to https://127.0.0.1:8443/mcp.'),
    ],
    fail: [
      [image('ghcr.io/other/notes:1.2.0'), '"ghcr.io/other/notes"'],
      [(w) => (w.pkg.identifier = 'notes-mc'), '"notes-mc"'],
      [(w) => w.hosted(), '"127.0.0.1"'],
      [
        (w) => (w.hosted().repository.files['README.md'] += ' Connect to https://127.0.0.10/mcp.'),
        '"127.0.0.1"',
      ],
    ],
  },
  'pinned-dependencies': {
    pass: [asIs, files({ 'pyproject.toml': '', 'uv.lock': '' }, 'package.json', 'package-lock.json')],
    fail: [[files({}, 'package-lock.json'), '"package.json"']],
    unchecked: [files({ 'pom.xml': '' }, 'package.json', 'package-lock.json')],
  },
  'pinned-actions': {
    pass: [
      files({ [CI]: workflow(`uses: "${PINNED}"`, 'uses: ./local', 'run: "echo uses: x@v1" # uses: y@v1') }),
    ],
    fail: [
      [
        files({ '.github/workflows/ship.yaml': workflow('{ uses: actions/checkout@v4 }') }),
        '"ship.yaml" uses "actions/checkout@v4"',
      ],
    ],
  },
  'dependency-automation': {
    pass: ['renovate.json', '.renovaterc', '.renovaterc.json', '.github/renovate.json'].map((path) =>
      files({ [path]: '{}' }, '.github/dependabot.yml'),
    ),
    fail: [[files({}, '.github/dependabot.yml'), 'no Dependabot or Renovate']],
  },
  'security-policy': {
    pass: [
      files({ 'docs/SECURITY.md': '' }, 'SECURITY.md'),
      both(files({}, 'SECURITY.md'), listing({ defaults: { 'SECURITY.md': '' } })),
    ],
    fail: [[files({}, 'SECURITY.md'), 'no SECURITY.md']],
  },
  'security-scanning': {
    pass: [
      asIs,
      both(
        files({ [CI]: workflow('run: npm test') }),
        listing({ runs: [run('success', { name: 'CodeQL', event: 'dynamic' })] }),
      ),
    ],
    fail: [[files({ [CI]: workflow('run: npm test') }), 'No workflow']],
  },
  ci: {
    pass: [
      listing({
        runs: [run('failure', { event: 'pull_request' }), run('cancelled'), run('success'), run('failure')],
      }),
    ],
    fail: [
      [files({}, CI), 'no CI workflow'],
      [listing({ runs: [] }), 'No workflow has run'],
      [listing({ runs: [run('failure'), run('success')] }), '"CI" failed'],
    ],
    unchecked: [files({ '.circleci/config.yml': '' }, CI)],
  },
  'issues-answered': {
    pass: [
      listing({
        issues: [issue(27), issue(90, { pull_request: {} }), issue(90, { author_association: 'OWNER' })],
      }),
    ],
    fail: [[listing({ issues: [issue(28), issue(40)] }), '2 issues, the oldest for 40 days']],
    unchecked: [listing({ issues: Array.from({ length: 100 }, () => issue(1)) })],
  },
  'recent-activity': {
    pass: [asIs],
    fail: [[listing({ commits: [{ commit: { committer: { date: daysAgo(200) } } }] }), '200 days']],
  },
  releases: {
    pass: [asIs, both(listing({ releases: [] }), files({ 'CHANGELOG.md': '' }))],
    fail: [
      [listing({ releases: [], tags: [] }), 'no release'],
      [listing({ releases: [{ tag_name: 'final', draft: false, body: 'Done.' }] }), '"final"'],
      [listing({ releases: [] }), 'neither release notes nor a changelog'],
    ],
  },
  'repository-age': { pass: [asIs], fail: [[about({ created_at: daysAgo(3) }), '3 days']] },
  'owner-age': {
    pass: [asIs],
    fail: [
      [
        both(
          about({ owner: { login: 'acme', type: 'User' } }),
          listing({ owner: { created_at: daysAgo(5) } }),
        ),
        '5 days',
      ],
    ],
  },
  stars: { pass: [asIs], fail: [[about({ stargazers_count: 0 }), '0 stars']] },
  contributors: {
    pass: [asIs],
    fail: [[listing({ contributors: [{ type: 'User' }, { type: 'Bot' }] }), '1 contributor,']],
  },

  'toolhive-location': {
    pass: [
      toolhive,
      (w) =>
        (set(w.toolhive(), {
          place: { ...w.place, path: '/registries/official/servers/notes/server.json' },
        }).options.listed = true),
    ],
    fail: [
      [(w) => (w.toolhive().place.path = '/registries/official/servers/notes/server.json'), 'is not in'],
      [(w) => (w.toolhive().place.path = `${FOLDER}-2/server.json`), 'is not in'],
      [(w) => (w.toolhive().file.name = 'io.github.acme/notes'), 'outside the namespace'],
      [(w) => (w.toolhive().publisher = 'io.github.acme'), 'publisher key'],
    ],
    unchecked: [(w) => (w.toolhive().place = undefined)],
  },
  'toolhive-server-type': {
    pass: [toolhive, (w) => w.toolhive().hosted()],
    fail: [[(w) => (w.options.profile = 'toolhive'), '"npm"']],
  },
  'toolhive-required-fields': {
    pass: [toolhive],
    fail: ['$schema', 'title', 'repository', 'icons'].map((key) => [
      (w) => delete w.toolhive().file[key],
      `"${key}"`,
    ]),
  },
  'toolhive-config': {
    pass: [toolhive],
    fail: [
      [image('ghcr.io/acme/notes', '1.2.0'), 'has no tag'],
      [(w) => w.toolhive().hosted(), 'not an https URL'],
    ],
  },
  'toolhive-extension-fields': {
    pass: [block({ tools: ['set_during_runtime'] })],
    fail: [
      [(w) => delete w.toolhive().block, 'no ToolHive extension'],
      [block({ tier: undefined }), '"tier" is missing'],
      [block({ status: 'active' }), '"status"'],
      [block({ tools: [] }), 'at least one tool'],
      [block({ tags: ['Notes'] }), '"tags.0"'],
    ],
  },
  'toolhive-tier': {
    pass: [
      toolhive,
      both(official, (w) => (w.repository.owner.is_verified = true)),
      both(official, (w) => (w.file.repository.url = 'https://github.com/modelcontextprotocol/servers')),
    ],
    fail: [[both(official, about({ owner: { login: 'acme', type: 'User' } })), 'personal account']],
    unchecked: [
      official,
      both(official, (w) => set(w.repository.owner, { is_verified: true, blog: 'other.example' })),
    ],
  },
  'toolhive-icons': {
    pass: [toolhive],
    fail: [
      [(w) => (w.toolhive().file.icons[0].src = 'https://acme.example/icon.svg'), "not this entry's icon"],
      [(w) => (w.toolhive().file.icons[0].mimeType = 'image/png'), 'image/svg+xml'],
      [(w) => (w.toolhive().place.neighbours = []), 'beside the file'],
    ],
  },
  'toolhive-overview': {
    pass: [toolhive],
    fail: [
      [block({ overview: 'One. Two. Three.' }), 'heading'],
      [block({ overview: '## Notes\n\nOne. Two.' }), '2 sentences'],
      [block({ overview: '## Notes\n\nOne. Two. Three. Four? Five! Six.' }), '6 sentences'],
    ],
  },
  'toolhive-no-auto-fields': {
    pass: [toolhive],
    fail: [
      [block({ metadata: { stars: 1 } }), '"metadata"'],
      [block({ tool_definitions: [] }), '"tool_definitions"'],
    ],
  },
  'toolhive-remote': {
    pass: [
      (w) => w.toolhive().hosted(),
      (w) => (w.toolhive().hosted(answering(401)).block.oauth_config = {}),
    ],
    fail: [
      [(w) => (w.toolhive().hosted().block.tags = []), '"remote"'],
      [(w) => w.toolhive().hosted(answering(401)), 'oauth_config'],
      [(w) => w.toolhive().hosted('https://acme.example').block.tags.push('oauth'), 'oauth_config'],
    ],
  },
  'toolhive-container': {
    pass: [(w) => (w.toolhive().pkg.transport = { type: 'streamable-http', url: 'http://localhost:8080' })],
    fail: [[(w) => (w.toolhive().pkg.transport = { type: 'streamable-http' }), 'no URL']],
  },

  'update-same-server': {
    pass: [update(bumped)],
    fail: [
      [update((w) => (w.pkg.identifier = 'ghcr.io/other/notes:1.3.0')), 'ghcr.io/other/notes'],
      [update((w) => (w.file.repository.url = 'https://github.com/other/notes')), 'other/notes'],
    ],
  },
  'update-moves-forward': {
    pass: [update(bumped)],
    fail: [
      [update((w) => (w.pkg.identifier = 'ghcr.io/acme/notes:1.1.0')), 'back from "1.2.0" to "1.1.0"'],
      [
        both(
          image(`ghcr.io/acme/notes:1.2.0@${DIGEST}`),
          (w) => (w.updated().pkg.identifier = w.pkg.identifier.replaceAll('bb', 'cc')),
        ),
        'another digest',
      ],
    ],
  },
  'update-changelog': {
    pass: [
      update(
        both(bumped, listing({ releases: [{ tag_name: 'notes@1.3.0', draft: false, body: 'Faster.' }] })),
      ),
    ],
    fail: [[update(bumped), 'no release notes for "1.3.0"']],
  },
  'update-tools': {
    pass: [update(bumped)],
    fail: [
      [update((w) => w.block.tools.push('wipe')), 'adds "wipe"'],
      [update((w) => w.block.tools.pop()), 'removes "add_note"'],
    ],
  },
  'update-compatible': {
    pass: [update(variable({ name: 'REGION', isRequired: true, default: 'eu' }))],
    fail: [
      [update(variable({ name: 'REGION', isRequired: true })), 'now requires the variable "REGION"'],
      [update((w) => w.pkg.environmentVariables.pop()), 'no longer has the variable'],
      [
        update((w) => (w.pkg.transport = { type: 'sse', url: 'http://localhost:8080' })),
        'no longer offers "stdio"',
      ],
      [update((w) => (w.block.oauth_config = { issuer: 'https://acme.example' })), 'oauth_config'],
    ],
  },
  'update-dependencies': {
    pass: [released({ dependencies: { zod: '4' } })],
    fail: [
      [released({ dependencies: { zod: '4', other: '1' } }), 'now depends on "other".'],
      [released({ scripts: { postinstall: 'node setup.js' } }), 'when it is installed'],
    ],
  },
  'update-permissions': {
    pass: [update((w) => w.outbound.allow_host.pop())],
    fail: [
      [update((w) => w.outbound.allow_host.push('other.example')), 'more hosts: "other.example"'],
      [update((w) => (w.outbound.insecure_allow_all = true)), 'open network'],
      [update((w) => (w.block.oauth_config = { scopes: ['admin'] })), 'more scopes: "admin"'],
      [update((w) => delete w.block.permissions), 'no longer limits'],
      [update(variable({ name: 'CLOUD_SECRET', isSecret: true })), 'a new secret'],
    ],
  },
};
