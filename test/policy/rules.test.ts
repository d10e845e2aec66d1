import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { ACCEPT, textOf } from '../support/clients.js';
import { Fixture } from '../support/fixture.js';
import { gatehouse, startGateway } from '../support/gateway.js';
import { openSession } from '../support/wire.js';

const EVERYONE = { id: 'everyone', effect: 'allow' };
const SAMPLED = { role: 'assistant', model: 'test', content: { type: 'text', text: 'sampled' } };

const fixture = new Fixture();
const modern = new Fixture({ era: 'modern' });
let gateway;

beforeAll(async () => {
  gateway = await startGateway({
    config: {
      servers: {
        it: fixture.entry(),
        doubted: fixture.entry({ trustAnnotations: false }),
        modern: modern.entry(),
      },
    },
  });
});

afterAll(() => gateway?.dispose());

const cli = (...args) => gateway.cli(args, { cwd: gateway.folder });
const json = async (...args) => JSON.parse((await cli(...args, '--json')).stdout);
const setRules = (...rules) => gateway.api('PUT', '/policy', { text: stringify({ rules }) });
const toolsOf = async (client) => (await client.listTools()).tools.map(({ name }) => name);
const draft = (...rules) => writeFile(join(gateway.folder, 'draft.yaml'), stringify({ rules }));

describe('the starter policy', () => {
  const asksAbout = async (client, tools) => {
    const waiting = [];
    for (const tool of tools)
      if (textOf(await client.call(tool)).includes('pending approval')) waiting.push(tool);
    return waiting;
  };

  test('lets reads through, and asks about writes on an unscored server, unannotated tools and belied claims', async () => {
    const client = await gateway.connect('starter');
    const asked = ['it__wipe', 'it__append', 'it__get_weather', 'it__delete_all', 'doubted__echo'];
    expect(await asksAbout(client, ['it__echo', ...asked])).toEqual(asked);
    expect((await client.getPrompt({ name: 'it__greet' })).messages).toHaveLength(1);
    expect((await client.readResource({ uri: 'gatehouse://it/note://shared' })).contents).toHaveLength(1);
    expect((await gateway.server('it')).warnings.join()).toContain(
      '"delete_all" claims not to be destructive',
    );
  });

  test('stops asking about the classes that an admin accepts, in bulk or one by one', async () => {
    const client = await gateway.connect('classes');
    expect(await json('server', 'tools', 'it')).toContainEqual(
      expect.objectContaining({ name: 'get_weather', risk: 'destructive', suggested: 'read' }),
    );
    await cli('server', 'classify', 'doubted', '--accept-suggestions', 'link=destructive');
    const tools = ['echo', 'get_weather', 'link', 'delete_all', 'wipe'].map((tool) => `doubted__${tool}`);
    expect(await asksAbout(client, tools)).toEqual(tools.slice(2));
    expect(await cli('server', 'classify', 'it', 'nothing=read')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('no tool named'),
    });
  });

  test('denies sampling and URL elicitation until a server is exempted, and again when that expires', async () => {
    let asked = 0;
    const client = await gateway.connect('asked', {
      urls: true,
      sample: () => ++asked && SAMPLED,
      elicit: () => ++asked && ACCEPT,
    });
    expect(textOf(await client.call('it__sample'))).toContain('no-sampling');
    expect(textOf(await client.call('it__visit'))).toContain('no-url-elicitation');
    await expect(client.call('it__gated')).resolves.toMatchObject({ isError: true });
    expect(asked).toBe(0);

    const exempt = (server, until) =>
      cli('policy', 'exempt', 'no-sampling', '--server', server, '--reason', 'summaries', '--until', until);
    expect((await exempt('it', '2999-01-01')).stdout).toContain('+      - {');
    await exempt('doubted', '2001-01-01');
    expect(textOf(await client.call('it__sample'))).toContain('sampled');
    expect(textOf(await client.call('doubted__sample'))).toContain('no-sampling');
  });
});

test('a new version applies at once, tells clients, has an author and a diff, and can be rolled back', async () => {
  const client = await gateway.connect('versions');
  const { version } = await setRules(EVERYONE);
  await expect.poll(() => client.notifications).toHaveLength(3);
  await draft(EVERYONE, { id: 'no-echo', effect: 'deny', tools: ['ec*'] });
  expect((await cli('policy', 'set', 'draft.yaml', '--base', String(version - 1))).code).toBe(1);
  expect((await cli('policy', 'set', 'draft.yaml', '-m', 'too loud')).code).toBe(0);

  await expect.poll(() => client.notifications).toHaveLength(6);
  expect(await toolsOf(client)).not.toContain('it__echo');
  expect(textOf(await client.call('it__echo'))).toMatch(/rule "no-echo".*tell the user/);
  expect((await json('policy', 'history'))[0]).toMatchObject({
    version: version + 1,
    author: 'admin',
    comment: 'too loud',
    diff: expect.stringContaining('+  - id: no-echo'),
  });

  expect(await json('policy', 'rollback', String(version))).toMatchObject({ version: version + 2 });
  await client.call('it__echo');
  expect(
    (await gateway.calls({ actor: 'versions' })).map(({ policyVersion, decision }) => [
      policyVersion,
      decision,
    ]),
  ).toEqual([
    [version + 1, 'denied'],
    [version + 2, 'allowed'],
  ]);
});

test('a call that is waiting for its confirmation is judged by the policy in force when it is sent', async () => {
  await setRules(EVERYONE, { id: 'ask', effect: 'confirm' });
  const elicit = async () => (await setRules(EVERYONE, { id: 'stop', effect: 'deny' })) && ACCEPT;
  expect(textOf(await (await gateway.connect('overtaken', { elicit })).call('it__wipe'))).toContain(
    'rule "stop"',
  );
  expect(fixture.callsTo('wipe')).toEqual([]);
});

test('a call that waits between two rounds is not continued once it is denied', async () => {
  await setRules(EVERYONE);
  const elicit = async () =>
    (await setRules(EVERYONE, { id: 'stop', effect: 'deny', tools: ['ask'] })) && ACCEPT;
  expect(textOf(await (await gateway.connect('interrupted', { elicit })).call('modern__ask'))).toContain(
    'between two rounds',
  );
  expect(modern.callsTo('ask')).toHaveLength(1);
});

test('a rule on arguments does not hide its tool, and one that cannot be evaluated denies', async () => {
  await setRules(EVERYONE, { id: 'cap', effect: 'deny', tools: ['echo'], when: 'args.amount > 100' });
  const wire = await openSession(gateway, 'conditions', { path: '/servers/it/mcp' });
  expect((await wire.request('tools/list')).result.tools.map(({ name }) => name)).toContain('echo');
  const isSent = async (args) =>
    !(
      await wire.post(
        `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"echo","arguments":${args}}}`,
      )
    ).result.isError;
  for (const args of ['{"amount":100}', '{"amount":99.50,"id":9007199254740993}'])
    expect(await isSent(args)).toBe(true);
  for (const args of ['{"amount":101}', '{}', '{"amount":"5"}', '{"amount":100.00000000000000000001}'])
    expect(await isSent(args)).toBe(false);
});

test('resources and prompts are hidden and refused, however the URI is spelt', async () => {
  await setRules(
    EVERYONE,
    { id: 'private', effect: 'deny', resources: ['page://fixture/private/*', 'note://shared'] },
    { id: 'no-prompts', effect: 'deny', prompts: ['*'] },
  );
  const client = await gateway.connect('reader', { path: '/servers/it/mcp' });
  expect((await client.listResources()).resources.map(({ uri }) => uri)).toEqual(['note://fixture']);
  expect((await client.listPrompts()).prompts).toEqual([]);
  for (const path of ['private/1', 'public/../private/1', '%70rivate/1', '/private/1']) {
    await expect(client.readResource({ uri: `page://fixture/${path}` })).rejects.toThrow('"private"');
  }
  await expect(client.subscribeResource({ uri: 'note://shared' })).rejects.toThrow('"private"');
  await expect(
    client.complete({ ref: { type: 'ref/prompt', name: 'greet' }, argument: { name: 'who', value: '' } }),
  ).rejects.toThrow('"no-prompts"');
  expect((await client.readResource({ uri: 'page://fixture/public/1' })).contents).toHaveLength(1);
});

test('a rate limit holds for parallel calls, per user, and a rule in monitor mode only records', async () => {
  await setRules(
    EVERYONE,
    { id: 'slow-down', effect: 'limit', tools: ['append'], calls: 5, seconds: 3600 },
    { id: 'would-limit', effect: 'limit', calls: 1, seconds: 3600, per: ['tool'], monitor: true },
    { id: 'would-deny', effect: 'deny', monitor: true },
  );
  const client = await gateway.connect('eager');
  const results = await Promise.all(Array.from({ length: 20 }, () => client.call('it__append')));
  expect(fixture.callsTo('append')).toHaveLength(5);
  expect(textOf(results.find(({ isError }) => isError))).toMatch(/"slow-down".*Try again in \d+ s/);
  expect((await (await gateway.connect('calm')).call('it__append')).isError).toBeUndefined();
  expect(await gateway.calls({ actor: 'calm' })).toMatchObject([
    { decision: 'allowed', monitored: ['would-deny:deny', 'would-limit:limit'] },
  ]);
});

describe("the admin's tools", () => {
  test.each([
    ['    tool: [x]', 'draft.yaml:4:5: rules[0].tool: unknown key "tool". Did you mean "tools"?'],
    ['    when: user > 5', 'draft.yaml:4:5: rules[0].when: no such overload: string > int'],
    ['    approvers: [x]', 'draft.yaml:4:5: rules[0].approvers: only a rule with "effect: approve"'],
  ])('policy check refuses %j with its line, and needs no gateway', async (line, message) => {
    await writeFile(join(gateway.folder, 'draft.yaml'), `rules:\n  - id: a\n    effect: deny\n${line}\n`);
    expect(await gatehouse(['policy', 'check', 'draft.yaml'], { cwd: gateway.folder })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(message),
    });
  });

  test('a rule whose names match nothing is saved with a warning, which stays until it is put right', async () => {
    await draft(
      EVERYONE,
      { id: 'right', effect: 'deny', servers: ['mod*'], tools: ['wi*'] },
      { id: 'server', effect: 'deny', servers: ['modren'], tools: ['wipe'] },
      { id: 'tool', effect: 'deny', tools: ['delete_al'] },
      { id: 'prefixed', effect: 'deny', tools: ['it__wipe'] },
    );
    for (const args of [['replay', 'draft.yaml'], ['set', 'draft.yaml'], ['show']]) {
      const { code, stderr } = await cli('policy', ...args);
      expect(code).toBe(0);
      expect(stderr.match(/^Warning.*/gm)).toEqual([
        'Warning: in rule "prefixed", no known tool matches "it__wipe". Rules use the server\'s own name for a tool: servers: ["it"], tools: ["wipe"]',
        'Warning: in rule "server", no server matches "modren". Did you mean "modern"?',
        'Warning: in rule "tool", no known tool matches "delete_al". Did you mean "delete_all"?',
      ]);
    }
  });

  test('saving the policy that is in force says so, and shows no diff', async () => {
    await draft(EVERYONE);
    expect((await cli('policy', 'set', 'draft.yaml')).stdout).toContain('+++ version');
    expect(await cli('policy', 'set', 'draft.yaml')).toMatchObject({
      code: 0,
      stdout: '',
      stderr: expect.stringMatching(/^Nothing changed. Version \d+ stays in force.\n$/),
    });
  });

  test.each([
    [['server', 'show', 'modren'], 'There is no server named "modren". Did you mean "modern"?'],
    [['server', 'classify', 'it', 'wpie=read'], '"it" has no tool named "wpie". Did you mean "wipe"?'],
    [['policy', 'explain', '--user', 'a', '--server', 'it', '--tool', 'it__wipe'], ', but has "wipe".'],
    [['token', 'create', 'slip', '--server', 'modren'], 'Warning: There is no server named "modren" yet.'],
    [['server', 'add', 'Refused', '--command', 'npx'], 'Use --npm PACKAGE in its place.'],
    [['server', 'add', 'new', '--', 'npx', '-y', 'a'], 'gatehouse server add new --npm PACKAGE -- ARGS'],
  ])('the slip in %j is answered with what was meant', async (args, advice) => {
    expect((await cli(...args)).stderr).toContain(advice);
  });

  test('a token that is refused is traced to its variable', async () => {
    const env = { GATEHOUSE_TOKEN: await gateway.token('client') };
    expect(await gateway.cli(['policy', 'show'], { env })).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/api token is needed.*GATEHOUSE_TOKEN. Unset it/),
    });
  });

  test('server list gives a note that several servers share once', async () => {
    const { stderr } = await cli('server', 'list');
    expect(stderr.match(/^.*"delete_all" claims not to be destructive/gm)).toEqual([
      expect.stringMatching(/^(doubted, )?it, modern: /),
    ]);
  });

  test('policy explain says why, for a described call and for a recorded one under its own version', async () => {
    await setRules(EVERYONE, { id: 'cap', effect: 'deny', groups: ['interns'], when: 'args.amount > 100' });
    await (await gateway.connect('intern', { groups: ['interns'] })).call('it__echo', { amount: 500 });
    const described = await cli(
      'policy',
      'explain',
      '--user',
      'staff',
      '--server',
      'it',
      '--tool',
      'echo',
      '--args',
      '{"amount":500}',
    );
    expect(described.stdout).toMatch(/allowed by rule "everyone".*cap +deny +no +"groups" does not match/s);

    await setRules(EVERYONE);
    const [{ id }] = await gateway.calls({ actor: 'intern' });
    expect(await json('policy', 'explain', id)).toMatchObject({ effect: 'deny', rules: ['cap'] });
  });

  test('policy replay lists what would change, and what it could not judge', async () => {
    const since = new Date().toISOString();
    const client = await gateway.connect('replayed');
    await gateway.api('PUT', '/secrets/key', { value: 'a-known-secret' });
    for (const args of [{ amount: 5 }, { amount: 500 }, { amount: 5, note: 'a-known-secret' }])
      await client.call('it__echo', args);
    await client.call('it__append', { note: 'a-known-secret' });
    const ids = (await gateway.calls({ actor: 'replayed' })).map(({ id }) => id);

    await draft(
      EVERYONE,
      { id: 'cap', effect: 'approve', tools: ['echo'], when: 'args.amount > 100' },
      { id: 'writes', effect: 'confirm', risk: ['write'] },
    );
    expect(await json('policy', 'replay', 'draft.yaml', '--since', since)).toMatchObject({
      replayed: 4,
      changes: [
        { id: ids[3], before: 'allow', after: 'confirm' },
        { id: ids[1], before: 'allow', after: 'approve', rules: ['cap'] },
      ],
      unjudged: [{ id: ids[2], reason: 'its arguments were redacted' }],
    });
  });
});

test("a saved policy survives a restart, and the config file's cannot be changed by API", async () => {
  const saved = await setRules({ id: 'mine', effect: 'allow' });
  await gateway.stop();
  await gateway.start({ settle: false });
  expect(await json('policy', 'show')).toMatchObject({ ...saved, managedBy: 'api' });

  await gateway.stop();
  await gateway.start({ config: { policy: { rules: [EVERYONE] } } });
  expect(await json('policy', 'show')).toMatchObject({
    version: saved.version + 1,
    author: 'config file',
    managedBy: 'config',
  });
  await expect(setRules(EVERYONE)).rejects.toThrow('409');
});
