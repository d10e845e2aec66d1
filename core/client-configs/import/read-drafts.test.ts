import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../model/errors.js';
import { serverNameSchema } from '../../model/server.js';
import { planned } from './plan.js';
import { draftsOf, findEntries } from './read-drafts.js';

const HERE = { variables: {}, home: '/home/dev', folder: '/srv/project' };
const read = (text, more = {}) =>
  draftsOf(findEntries(typeof text === 'string' ? text : JSON.stringify(text), 'file', { ...HERE, ...more }));
const outcome = (entry, more) => read({ mcpServers: { it: entry } }, more);
function one(entry, more) {
  const { drafts, skipped } = outcome(entry, more);
  expect(skipped).toEqual([]);
  return drafts[0];
}
const line = (command, more) => one({ command }, more).entry;

const NOTES = { npm: 'notes-mcp', args: ['--quiet'], env: { PORT: '8080' } };
const WIKI = { url: 'https://wiki.example.com/mcp', headers: { Accept: 'text/plain' } };

describe('each client', () => {
  const local = { command: 'npx', args: ['-y', 'notes-mcp', '--quiet'], env: { PORT: 8080 } };
  const { url, headers } = WIKI;
  test.each([
    [
      'Claude Desktop',
      {
        mcpServers: {
          notes: local,
          wiki: { command: 'npx', args: ['mcp-remote', url, '--header', 'Accept: text/plain'] },
        },
      },
    ],
    [
      'Claude Code',
      {
        mcpServers: { notes: local },
        projects: { '/a': { mcpServers: { wiki: { type: 'http', ...WIKI } } } },
      },
    ],
    ['a Claude Code plugin', { notes: local, wiki: WIKI }],
    ['Cursor', { mcpServers: { notes: local, wiki: WIKI } }],
    [
      'VS Code',
      { inputs: [], servers: { notes: { type: 'stdio', ...local }, wiki: { type: 'sse', ...WIKI } } },
    ],
    [
      "VS Code's settings",
      { 'editor.tabSize': 2, mcp: { inputs: [], servers: { notes: local, wiki: WIKI } } },
    ],
    ['Windsurf', { mcpServers: { notes: local, wiki: { serverUrl: url, headers } } }],
    [
      'Cline',
      { mcpServers: { notes: { ...local, disabled: false }, wiki: { type: 'streamableHttp', ...WIKI } } },
    ],
    [
      'Zed',
      {
        context_servers: {
          notes: { command: { path: 'npx', args: local.args, env: local.env } },
          wiki: WIKI,
        },
      },
    ],
    [
      'Gemini CLI',
      { mcp: { allowed: ['notes'] }, mcpServers: { notes: local, wiki: { httpUrl: url, headers } } },
    ],
    [
      'Codex',
      `# Mine\nmodel = "m"\n[mcp_servers.notes]\ncommand = "npx"\nargs = ["notes-mcp", "--quiet"]\nenv.PORT = 8080\n[mcp_servers.wiki]\nurl = "${url}"\nhttp_headers = { Accept = "text/plain" }`,
    ],
    [
      'opencode',
      {
        mcp: {
          notes: { type: 'local', command: ['npx', ...local.args], environment: local.env },
          wiki: { type: 'remote', ...WIKI },
        },
      },
    ],
    ['a piece of a README', `"notes": ${JSON.stringify(local)},\n"wiki": ${JSON.stringify(WIKI)}, // done`],
  ])('%s', (_client, settings) => {
    const { drafts, skipped } = read(settings);
    expect(skipped).toEqual([]);
    expect(drafts.map(({ name, entry }) => [name, entry])).toEqual([
      ['notes', NOTES],
      ['wiki', WIKI],
    ]);
  });

  test('settings with no servers list none', () => {
    for (const text of ['', '// nothing\n', '{}', '{"theme": {"name": "dark"}}', '# none', 'model = "m"'])
      expect(read(text)).toEqual({ drafts: [], skipped: [] });
  });
});

describe('command lines', () => {
  test.each([
    ['npx -y @scope/name@1.2.3 a', { npm: '@scope/name@1.2.3', args: ['a'] }],
    ['npx --yes --loglevel silent name@latest', { npm: 'name' }],
    ['npx -y -p suite@2 tool -- --flag', { npm: 'suite@2', bin: 'tool', args: ['--flag'] }],
    ['npm exec --package=suite -- tool', { npm: 'suite', bin: 'tool' }],
    ['pnpm dlx name', { npm: 'name' }],
    ['bunx --bun name "two words"', { npm: 'name', args: ['two words'] }],
    ['/home/dev/.nvm/bin/npx -y @scope/name', { npm: '@scope/name' }],
    ['/usr/bin/npx @scope/name', { npm: '@scope/name' }],
    ['C:\\Program Files\\nodejs\\NPX.cmd -y name', { npm: 'name' }],
    ['"C:\\Program Files\\nodejs\\npx.cmd" name', { npm: 'name' }],
    ['cmd /c npx -y name', { npm: 'name' }],
    [
      'C:\\Windows\\System32\\cmd.exe /d /s /C "set MODE=fast && npx name"',
      { npm: 'name', env: { MODE: 'fast' } },
    ],
    ['bash -lc "MODE=fast exec npx name 2>/dev/null"', { npm: 'name', env: { MODE: 'fast' } }],
    ['wsl -d Ubuntu env MODE=fast uvx name', { pypi: 'name', env: { MODE: 'fast' } }],
    ['powershell -NoProfile -Command "uvx name"', { pypi: 'name' }],
    ['uvx --python 3.12 name@1.0 -v', { pypi: 'name==1.0', args: ['-v'] }],
    ['uvx --from "suite[cli]>=2" tool', { pypi: 'suite[cli]', bin: 'tool' }],
    ['uv tool run name@latest', { pypi: 'name' }],
    ['pipx run --spec suite==1.0 tool', { pypi: 'suite==1.0', bin: 'tool' }],
    [
      'docker run -it --rm --name n -eA=1 --env=B=2 example.com/a:1 stdio',
      { image: 'example.com/a:1', args: ['stdio'], env: { A: '1', B: '2' } },
    ],
    ['podman run --pull always -i a/b', { image: 'a/b' }],
    [
      'npx -y mcp-remote@0.1 https://a.example/sse 9696 --transport sse-only',
      { url: 'https://a.example/sse' },
    ],
    ['cmd /c npx mcp-remote https://a.example/mcp', { url: 'https://a.example/mcp' }],
    ['npx supergateway --sse https://a.example/sse', { url: 'https://a.example/sse' }],
    ['uvx mcp-proxy --transport=streamablehttp https://a.example/mcp', { url: 'https://a.example/mcp' }],
  ])('%s', (command, entry) => expect(line(command)).toEqual(entry));

  test.each([
    { command: 'cmd', args: ['/c', 'npx', '-y', 'name', 'a'] },
    { command: 'cmd', args: ['/c', 'npx -y name a'] },
    { command: 'npx -y', args: ['name', 'a'] },
    { command: 'npx', args: '-y name a' },
    { command: 'npx', args: ['-y name a'] },
    { command: 'C:\\Program Files\\nodejs\\npx.cmd', args: ['name', 'a'], env: null },
  ])('split anywhere: %j', (entry) => expect(one(entry).entry).toEqual({ npm: 'name', args: ['a'] }));

  test('a container gets only the variables that -e names, and lost options are named', () => {
    const { entry, notes } = one({
      command: 'docker run --network host --privileged -e A a/b',
      env: { A: 'x', DOCKER_CONTEXT: 'y' },
    });
    expect(entry).toEqual({ image: 'a/b', env: { A: 'x' } });
    expect(notes.join()).toContain('--network, --privileged');
  });
});

describe('files as people save them', () => {
  test('comments, trailing commas, a byte order mark and CRLF', () => {
    const text =
      '\uFEFF// Mine\r\n{ /* all */ "mcpServers": { "a": { "url": "https://a.example//mcp", }, }, }\r\n';
    expect(read(text).drafts[0].entry).toEqual({ url: 'https://a.example//mcp' });
  });

  test("a page's code fence and no-break spaces", () => {
    const text =
      '```json\n{\n\u00A0\u00A0"a":\u00A0{ "command": "npx", "args": ["a", "b\u00A0c"] }\n}\n```\n';
    expect(read(text).drafts[0].entry).toEqual({ npm: 'a', args: ['b\u00A0c'] });
  });

  test('numbers keep their spelling', () => {
    const text =
      '{"a": {"command": "npx", "args": ["a", 1.10], "env": {"ID": 12345678901234567891, "ON": true, "OFF": null}}}';
    expect(read(text).drafts[0].entry).toEqual({
      npm: 'a',
      args: ['1.10'],
      env: { ID: '12345678901234567891', ON: 'true' },
    });
  });

  test.each([
    'http',
    'HTTP',
    'sse',
    'streamable-http',
    'streamable_http',
    'streamableHttp',
    'Streamable HTTP',
    'http-stream',
    'remote',
  ])('the transport %s', (type) => {
    for (const key of ['type', 'transport', 'transportType'])
      expect(one({ [key]: type, ...WIKI, command: 'unused' }).entry).toEqual(WIKI);
    expect(one({ transport: { type, ...WIKI } }).entry).toEqual(WIKI);
  });

  test('names become valid and stay apart', () => {
    const names = [
      'Café Notes',
      'cafe_notes',
      'Straße',
      '21st.dev',
      '日本語',
      'github.com/someone/a-rather-long-repository/tree/src/fetch',
      '__proto__',
    ];
    const text = `{"servers": {${names.map((name, at) => `"${name}": {"url": "https://${at}.example"}`).join()}}}`;
    expect(read(text).drafts.map(({ name }) => name)).toEqual([
      'cafe-notes',
      'cafe-notes-2',
      'strasse',
      'server-21st-dev',
      'server',
      'fetch',
      'proto',
    ]);
  });

  test.each([
    [{ ...WIKI, disabled: true }, /disabled/],
    [{ ...WIKI, enabled: false }, /disabled/],
    [null, /not an object/],
    [{}, /neither/],
    [{ source: 'extension', settings: {} }, /Zed extension/],
    [{ type: 'ws', url: 'ws://a.example' }, /transport is "ws"/],
    [{ url: 'a.example' }, /http or https URL/],
    [{ command: 'npx' }, /no package/],
    [{ command: 'npx', args: [{}] }, /"args" is not text/],
    [{ command: 'npx a', env: { 'A B': 'c' } }, /environment variable/],
    [{ command: 'npx "a' }, /quotation mark/],
    [{ command: 'npx github:someone/repository' }, /repository/],
    [{ command: 'uvx --from git+https://a.example/b b' }, /repository/],
    [{ command: 'dotnet run' }, /"dotnet".*sandbox: none/],
    [{ command: 'python -m notes' }, /--pypi/],
    [{ command: 'sh -c "a | b"' }, /shell script/],
    [{ command: 'docker run -v /var/run/docker.sock:/var/run/docker.sock a' }, /socket/],
    [{ url: 'https://${input:host}/mcp' }, /"host".*--var/],
    [
      { url: 'http://127.0.0.1:8787/mcp', headers: { Authorization: 'Bearer gth_mcp_a' } },
      /Gatehouse itself/,
    ],
  ])('a bad entry is named and skipped: %j', (bad, reason) => {
    const { drafts, skipped } = read({ mcpServers: { before: WIKI, 'Bad One': bad, after: WIKI } });
    expect(drafts.map(({ name }) => name)).toEqual(['before', 'after']);
    expect(skipped).toEqual([{ name: 'Bad One', reason: expect.stringMatching(reason) }]);
  });

  test('a server that two projects list is taken once', () => {
    const project = { mcpServers: { wiki: WIKI } };
    const { drafts, skipped } = read({ projects: { '/a': project, '/b': project } });
    expect([drafts.length, skipped[0].reason]).toEqual([1, expect.stringContaining('more than once')]);
  });

  test.each([
    ['{\n  "a": "hunter2" "b": 1}', 'file:2:18: this is not valid JSON: comma expected.'],
    ['{"a": "C:\\hunter2"}', 'must be doubled'],
    ['[a]\nkey = hunter2', 'file:2:7: this is not valid TOML'],
    ['["hunter2", 1]', 'braces'],
  ])('broken text is placed and not quoted: %s', (text, message) => {
    expect(() => read(text)).toThrow(message);
    expect(() => read(text)).not.toThrow('hunter2');
  });
});

describe('variables', () => {
  const header = (text, more) => one({ url: WIKI.url, headers: { Authorization: text } }, more);
  test.each(['${KEY}', '${env:KEY}', '${KEY:-other}', '$KEY', '%KEY%', '{env:KEY}', '${input:KEY}'])(
    '%s',
    (written) => {
      const { entry, secrets } = header(`Bearer ${written}`, { variables: { KEY: 'hunter2' } });
      expect(entry.headers).toEqual({ Authorization: 'Bearer ${secret:it-authorization}' });
      expect(secrets).toEqual({ 'it-authorization': 'hunter2' });
    },
  );

  test("Codex's names of variables", () => {
    const text =
      '[mcp_servers.a]\nurl = "https://a.example"\nbearer_token_env_var = "T"\nenv_http_headers = { X-Team = "U" }\n[mcp_servers.b]\ncommand = "npx b"\nenv_vars = ["T", "UNSET"]';
    const [a, b] = read(text, { variables: { T: 'one', U: 'two' } }).drafts;
    expect([a.secrets, b.secrets]).toEqual([
      { 'a-authorization': 'one', 'a-x-team': 'two' },
      { 'b-t': 'one' },
    ]);
    expect(b.notes.join()).toContain('"UNSET", which is not set');
  });

  test('one that is not set becomes a secret to fill in', () => {
    expect(header('Bearer ${WIKI_KEY}').secrets).toEqual({ 'it-wiki-key': null });
    expect(one({ url: 'https://a.example/mcp?k=${input:key}' }).entry.url).toBe(
      'https://a.example/mcp?k=${secret:it-key}',
    );
  });

  test('defaults, places and files', () => {
    expect(header('${KEY:-}').entry).toEqual({ url: WIKI.url });
    expect(line('npx a@${VERSION:-2} ${workspaceFolder}${/}docs ${userHome}/notes').args).toEqual([
      '/srv/project/docs',
      '/home/dev/notes',
    ]);
    expect(
      read({
        inputs: [{ id: 'host', default: 'a.example' }],
        servers: { a: { url: 'https://${input:host}/mcp' } },
      }).drafts[0].entry,
    ).toEqual({ url: 'https://a.example/mcp' });
    const readFile = (path) =>
      ({ '/home/dev/key': 'hunter2\n', '/srv/project/.env': '# Mine\nAPI_KEY="a b"\nMODE=fast' })[path];
    expect(header('{file:~/key}', { readFile }).secrets).toEqual({ 'it-authorization': 'hunter2' });
    expect(one({ command: 'npx a', envFile: '${workspaceFolder}/.env' }, { readFile })).toMatchObject({
      entry: { env: { MODE: 'fast' } },
      secrets: { 'it-api-key': 'a b' },
    });
  });

  test("a password's own signs are no variables", () => {
    for (const password of ['pa$$WORD', 'a$B1', '100%SURE%', '$2b$10$ABC'])
      expect(one({ command: 'npx a', env: { PASSWORD: password } }).secrets).toEqual({
        'it-password': password,
      });
  });

  test("a file cannot name one of the gateway's secrets", () => {
    expect(header('${secret:payroll}').secrets).toEqual({ 'it-secret-payroll': null });
  });
});

describe('secrets', () => {
  const KEY = 'hunter2';
  const RANDOM = 'q7Zr2Lm9Xw4Kp1Vb8Nc3';
  test.each([
    { command: 'npx a', env: { GITHUB_PAT: KEY } },
    { command: 'npx a', env: { clientSecret: KEY, PGPASSWORD: KEY } },
    { command: 'npx a', env: { DATABASE: `postgres://dev:${KEY}@db.example/app` } },
    { command: 'npx a', env: { OPTIONS: `{"Authorization": "Bearer ${KEY}"}` } },
    { command: 'npx a', env: { ANYTHING: RANDOM } },
    { command: 'npx a', env: { AWS_SECRET_ACCESS_KEY: `/${KEY}/x+y` } },
    { command: `npx a --api-key ${KEY}` },
    { command: `npx a --access-token=${KEY}` },
    { command: `npx a API_KEY=${KEY}` },
    { command: `npx a ${RANDOM}` },
    { command: `npx a postgres://dev:${KEY}@db.example/app` },
    { command: `npx a "Server=db;User Id=dev;Password=${KEY}"` },
    { command: `npx a --config '{"apiKey":"${KEY}"}'` },
    { command: `npx a --header "X-Api-Key: ${KEY}"` },
    { command: `env TOKEN=${KEY} npx a` },
    { command: `docker run -e TOKEN=${KEY} a` },
    {
      command: 'npx mcp-remote https://a.example --header Authorization:${AUTH}',
      env: { AUTH: `Bearer ${KEY}` },
    },
    { url: 'https://a.example', headers: { 'x-api-key': KEY, Cookie: `id=${KEY}` } },
    { url: `https://a.example/mcp?tools=all&apiKey=${KEY}` },
    { url: 'https://a.example', headers: { 'X-Vendor-Access': KEY } },
    { url: `https://a.example/s/${RANDOM}/mcp` },
  ])('moves to the store: %j', (entry) => {
    const draft = one(entry);
    const secret = new RegExp(`${KEY}|${RANDOM}`);
    expect(JSON.stringify(planned(draft))).not.toMatch(secret);
    expect(Object.values(draft.secrets).join()).toMatch(secret);
    for (const name of Object.keys(draft.secrets))
      expect(JSON.stringify(draft.entry)).toContain(`\${secret:${name}}`);
  });

  test('a login in a URL becomes a header', () => {
    expect(one({ url: 'https://dev:p%40ss@a.example/mcp' })).toMatchObject({
      entry: { url: 'https://a.example/mcp', headers: { Authorization: 'Basic ${secret:it-authorization}' } },
      secrets: { 'it-authorization': btoa('dev:p@ss') },
    });
  });

  test('ordinary settings stay in sight', () => {
    const env = {
      MAX_TOKENS: '4096',
      USE_AUTH: 'true',
      MODEL: 'model-3-5-20241022',
      AUTHOR: 'dev',
      REGION: 'eu-west-1',
    };
    expect(one({ command: 'npx a --no-auth --port 80', env })).toMatchObject({
      entry: { args: ['--no-auth', '--port', '80'], env },
    });
  });

  test.each([
    `TOKEN=${KEY} tool --token ${KEY}`,
    `uvx --from git+https://${KEY}@a.example/b b`,
    `docker run --secret=${KEY} --entrypoint sh a`,
    `sh -c "curl -u ${KEY} a | b"`,
  ])('no reason for skipping shows one: %s', (command) => {
    const { skipped } = outcome({ command });
    expect(skipped).toHaveLength(1);
    expect(skipped[0].reason).not.toContain(KEY);
  });
});

describe('mounts', () => {
  test('paths keep their place, and only a known writer may write', () => {
    expect(
      line('npx @modelcontextprotocol/server-filesystem ~/Documents ~/Documents/tax . /tmp'),
    ).toMatchObject({
      args: ['/home/dev/Documents', '/home/dev/Documents/tax', '/srv/project', '/mnt/tmp'],
      mounts: [
        { from: '/home/dev/Documents', to: '/home/dev/Documents', write: true },
        { from: '/srv/project', to: '/srv/project', write: true },
        { from: '/tmp', to: '/mnt/tmp', write: true },
      ],
    });
    expect(line('npx a --vault=/srv/v --endpoint /mcp').mounts).toEqual([{ from: '/srv/v', to: '/srv/v' }]);
    expect(line('npx a /srv/v', { writable: true }).mounts[0].write).toBe(true);
  });

  test('a data file brings its folder, unless that is the home folder', () => {
    expect(line('uvx mcp-server-sqlite --db-path ~/data/app.db')).toMatchObject({
      args: ['--db-path', '/home/dev/data/app.db'],
      mounts: [{ from: '/home/dev/data', write: true }],
    });
    const { entry, notes } = one({ command: 'uvx mcp-server-sqlite --db-path ~/app.db' });
    expect([entry.mounts[0].from, notes[0]]).toEqual([
      '/home/dev/app.db',
      expect.stringContaining('folder of its own'),
    ]);
  });

  test('Windows paths, variables, scripts and volumes', () => {
    expect(line('cmd /c npx a "D:\\My Notes"')).toMatchObject({
      args: ['/mnt/d/My Notes'],
      mounts: [{ from: 'D:\\My Notes', to: '/mnt/d/My Notes' }],
    });
    expect(one({ command: 'npx a', env: { PATH: '/usr/bin', CREDENTIALS: '/srv/key.json' } }).entry).toEqual({
      npm: 'a',
      env: { CREDENTIALS: '/srv/key.json' },
      mounts: [{ from: '/srv/key.json', to: '/srv/key.json' }],
    });
    expect(one({ command: 'node build/index.js', cwd: '/srv/tool' }).entry).toEqual({
      command: 'node',
      args: ['/srv/tool/build/index.js'],
      mounts: [{ from: '/srv/tool', to: '/srv/tool' }],
    });
    expect(line('node ~/server.js').mounts[0].from).toBe('/home/dev/server.js');
    expect(line('uv --directory /srv/tool run main.py').args).toEqual([
      '--directory',
      '/srv/tool',
      'run',
      'main.py',
    ]);
    expect(
      line('docker run -v ./a:/a --mount type=bind,src=/srv/b,dst=/b,ro -v kept:/c image /a').mounts,
    ).toEqual([
      { from: '/srv/project/a', to: '/a', write: true },
      { from: '/srv/b', to: '/b' },
    ]);
  });
});

test.each([
  [{ command: 'npx @modelcontextprotocol/server-memory' }, 'none', []],
  [{ command: 'docker run ghcr.io/github/github-mcp-server:1' }, 'hosts', ['api.github.com']],
  [{ command: 'uvx mcp-server-fetch' }, 'hosts', []],
  [{ command: 'npx a', env: { API_KEY: 'hunter2' } }, 'hosts', []],
  [
    {
      command: 'npx a postgres://dev:pw@db.example/app',
      env: { SITE: 'https://a.example/x', REDIS_HOST: 'localhost', REDIS_PORT: 6380 },
    },
    'hosts',
    ['db.example:5432', 'a.example', 'localhost:6380'],
  ],
  [{ command: 'npx a' }, 'unknown', []],
])('the network that %j needs is told, and not granted', (written, need, hosts) => {
  const { network, entry } = one(written);
  expect(network).toEqual({ need, hosts });
  expect(entry.egress).toBeUndefined();
});

test('every entry is either imported under a valid name or explained', () => {
  const word = fc.oneof(
    fc.string({ unit: 'binary', maxLength: 6 }),
    fc.constantFrom(
      'npx',
      'uvx',
      'docker',
      'run',
      'cmd',
      '/c',
      'node',
      '-e',
      '-v',
      '--from',
      '&&',
      'cd',
      '${A}',
      '/a',
      'a',
      'mcp-remote',
      'https://a.example/${B}',
      'constructor',
    ),
  );
  const value = fc.oneof(word, fc.array(word), fc.dictionary(word, word), fc.jsonValue({ maxDepth: 1 }));
  const entry = fc.oneof(
    fc.dictionary(
      fc.constantFrom('command', 'args', 'env', 'url', 'headers', 'type', 'cwd', 'transport'),
      value,
    ),
    fc.record({
      command: fc.constantFrom('npx', 'uvx', 'docker run', 'cmd /c', 'node'),
      args: fc.array(word),
      env: fc.dictionary(word, word, { maxKeys: 1 }),
    }),
  );
  fc.assert(
    fc.property(fc.dictionary(word, entry), (mcpServers) => {
      const { drafts, skipped } = read({ mcpServers });
      expect(drafts.length + skipped.length).toBe(Object.keys(mcpServers).length);
      for (const { name } of drafts) serverNameSchema.parse(name);
    }),
    { seed: 11, numRuns: 400 },
  );
});

test('any text is read, or refused as input', () => {
  const faultOf = (text) => {
    try {
      read(text);
      return undefined;
    } catch (error) {
      return error instanceof InputError ? undefined : error;
    }
  };
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...'{}[]":,=#/\n a1\\'.split('')) }), (text) => {
      expect(faultOf(text)).toBeUndefined();
    }),
    { seed: 11, numRuns: 1000 },
  );
});
