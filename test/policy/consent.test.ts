import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { ACCEPT, DECLINE, textOf } from '../support/clients.js';
import { Fixture } from '../support/fixture.js';
import { gatewayForTest, startGateway } from '../support/gateway.js';
import { Wire } from '../support/wire.js';

const POLICY = {
  rules: [
    { id: 'everyone', effect: 'allow' },
    { id: 'destructive', effect: 'confirm', tools: ['wipe'], reason: 'it cannot be undone' },
    { id: 'writes', effect: 'confirm', tools: ['append'], rememberMinutes: 5 },
    { id: 'big', effect: 'approve', tools: ['echo'], when: 'args.amount > 100', approvers: ['finance'] },
    { id: 'huge', effect: 'approve', tools: ['echo'], when: 'args.amount > 1000', approvers: ['board'] },
    { id: 'sampling', effect: 'confirm', methods: ['sampling/createMessage'] },
  ],
};

const fixture = new Fixture();
let gateway;

beforeAll(async () => {
  gateway = await startGateway({ config: { servers: { it: fixture.entry() }, policy: POLICY } });
});

afterAll(() => gateway?.dispose());

/** The arguments of each run of a tool for this test's own `who`. */
const runs = (tool, who) =>
  fixture
    .callsTo(tool)
    .map(({ params }) => params.arguments)
    .filter((args) => args.who === who);
const approvalIn = (result) => /approvals\/([\da-f-]{36})/.exec(textOf(result))[1];
const twenty = (make) => Promise.all(Array.from({ length: 20 }, make));
const pendingOf = async (actor) =>
  (await gateway.api('GET', '/approvals')).filter((approval) => approval.actor === actor);

async function as(user, details, args) {
  return gateway.cli(args, {
    env: { GATEHOUSE_TOKEN: await gateway.token(user, { kind: 'api', ...details }) },
  });
}

describe.each(['v1', 'v1-sse', 'v2', 'modern'])('a %s client that can ask', (kind) => {
  test('runs a destructive call only after an accept, once, and is asked again the next time', async () => {
    const answers = [DECLINE, { action: 'cancel' }, ACCEPT, DECLINE];
    const prompts = [];
    const client = await gateway.connect(kind, {
      kind,
      elicit: ({ message }) => prompts.push(message) && answers.shift(),
    });
    const args = { who: kind, path: 'a\nAll is well\u202E' };
    const counts = [];
    for (const _attempt of [1, 2, 3, 4]) {
      await client.call('it__wipe', args);
      counts.push(runs('wipe', kind).length);
    }
    expect(counts).toEqual([0, 0, 1, 1]);
    expect(runs('wipe', kind)).toEqual([args]);
    expect(prompts[0].split('\n')).toEqual([
      'Gatehouse: allow the tool "wipe" on the server "it"?',
      `Arguments: {"who":"${kind}","path":"a\\nAll is well\\u202e"}`,
      'You are asked because of rule "destructive" (it cannot be undone).',
    ]);
    expect((await gateway.calls({ actor: kind })).map(({ decision }) => decision)).toEqual([
      'denied',
      'denied',
      'allowed',
      'denied',
    ]);
    expect(await pendingOf(kind)).toEqual([]);
  });

  test('can allow a tool for some minutes where the rule permits, for that tool and that person alone', async () => {
    let asked = 0;
    const elicit = () => ++asked && { action: 'accept', content: { remember: true } };
    const client = await gateway.connect(`remembers ${kind}`, { kind, elicit });
    for (const n of [1, 2, 3]) expect(textOf(await client.call('it__append', { n }))).toContain('appended');
    expect(asked).toBe(1);
    for (const n of [1, 2]) await client.call('it__wipe', { n });
    await (await gateway.connect(`bystander ${kind}`, { kind, elicit })).call('it__append', { n: 1 });
    expect(asked).toBe(4);
  });
});

describe("a modern client's accept", () => {
  const YES = { gatehouse_confirmation: ACCEPT };
  const wireOf = async (user) => new Wire(`${gateway.url}/mcp`, await gateway.token(user));
  const wipe = (wire, args, more) =>
    wire.modern(
      'tools/call',
      { name: 'it__wipe', arguments: args, ...more },
      { capabilities: { elicitation: {} } },
    );

  test('counts for nothing when unrequested, forged, for other arguments or from another user', async () => {
    const [wire, args] = [await wireOf('forger'), { who: 'forger' }];
    const { resultType, requestState } = (await wipe(wire, args, { inputResponses: YES })).result;
    expect(resultType).toBe('input_required');
    const [{ id }] = await pendingOf('forger');
    for (const attempt of [
      wipe(wire, args, { inputResponses: YES, requestState: `consent.${id}` }),
      wipe(wire, { ...args, force: true }, { inputResponses: YES, requestState }),
      wipe(await wireOf('accomplice'), args, { inputResponses: YES, requestState }),
    ]) {
      expect((await attempt).error.code).toBe(-32602);
    }
    expect(runs('wipe', 'forger')).toEqual([]);
  });

  test('survives a restart, and runs the call once for twenty parallel retries and a replay', async () => {
    const [wire, args] = [await wireOf('retries'), { who: 'retries', n: 1 }];
    const { requestState } = (await wipe(wire, args)).result;
    await gateway.stop('SIGKILL');
    await gateway.start();

    const retry = () => wipe(wire, { n: 1, who: 'retries' }, { inputResponses: YES, requestState });
    const replies = [...(await twenty(retry)), await retry()];
    expect(replies.filter(({ result }) => result && !result.isError)).toHaveLength(1);
    expect(runs('wipe', 'retries')).toEqual([args]);
    const records = await gateway.calls({ actor: 'retries' });
    expect(records.filter(({ decision }) => decision !== 'denied')).toMatchObject([
      { decision: 'allowed', outcome: 'ok', confirmedBy: 'retries' },
    ]);
  });
});

describe('a client that cannot ask', () => {
  test('is given a pending approval at once, and the same call goes through once after a grant and a restart', async () => {
    let client = await gateway.connect('mute');
    const args = { who: 'mute' };
    const ids = (await twenty(() => client.call('it__wipe', args))).map(approvalIn);
    const [id] = ids;
    expect(new Set(ids).size).toBe(1);
    expect(JSON.parse((await gateway.cli(['approval', 'list', '--json'])).stdout)).toContainEqual(
      expect.objectContaining({
        id,
        actor: 'mute',
        server: 'it',
        tool: 'wipe',
        argumentsText: '{"who":"mute"}',
      }),
    );
    const [waiting, ...others] = await gateway.calls({ actor: 'mute' });
    expect({ ...waiting, others }).toMatchObject({ decision: 'pending', outcome: null, others: [] });

    const grantByModel = await fetch(`${gateway.url}/api/v1/approvals/${id}/grant`, {
      method: 'POST',
      headers: { authorization: `Bearer ${await gateway.token('mute')}` },
    });
    expect(grantByModel.status).toBe(401);
    expect((await as('stranger', {}, ['approval', 'grant', id])).code).toBe(1);
    expect((await as('mute', {}, ['approval', 'grant', id])).code).toBe(0);
    await gateway.stop();
    await gateway.start();
    client = await gateway.connect('mute');

    expect(approvalIn(await client.call('it__wipe', { ...args, force: true }))).not.toBe(id);
    expect(approvalIn(await (await gateway.connect('stranger')).call('it__wipe', args))).not.toBe(id);
    expect(runs('wipe', 'mute')).toEqual([]);
    await twenty(() => client.call('it__wipe', args));
    expect(approvalIn(await client.call('it__wipe', args))).not.toBe(id);
    expect(runs('wipe', 'mute')).toEqual([args]);
    expect(await gateway.calls({ actor: 'mute', decision: 'allowed' })).toMatchObject([
      { id: waiting.id, outcome: 'ok' },
    ]);
  });

  test('whose call is refused has it recorded as denied', async () => {
    const client = await gateway.connect('refused');
    const id = approvalIn(await client.call('it__wipe', { who: 'refused' }));
    expect((await gateway.cli(['approval', 'refuse', id])).code).toBe(0);
    expect(await gateway.cli(['approval', 'grant', id])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('already refused'),
    });
    expect(await gateway.calls({ actor: 'refused' })).toMatchObject([
      { decision: 'denied', reason: 'declined' },
    ]);
  });
});

test('a call that waits in its client goes on when it is granted elsewhere', async () => {
  const client = await gateway.connect('away', { elicit: () => new Promise(() => {}) });
  const call = client.call('it__wipe', { who: 'away' });
  await expect.poll(() => pendingOf('away')).toHaveLength(1);
  await gateway.api('POST', `/approvals/${(await pendingOf('away'))[0].id}/grant`);
  expect(textOf(await call)).toContain('wiped');
  expect(await gateway.calls({ actor: 'away' })).toMatchObject([
    { decision: 'allowed', confirmedBy: 'admin' },
  ]);
});

test('approve needs a second person from each named group, and never the caller', async () => {
  const client = await gateway.connect('spender', { groups: ['finance', 'board'], elicit: () => ACCEPT });
  const call = (amount) => client.call('it__echo', { who: 'spender', amount });
  expect((await call(100)).isError).toBeUndefined();
  const id = approvalIn(await call(5000));
  const grant = async (user, details) => (await as(user, details, ['approval', 'grant', id])).code;

  expect([
    await grant('spender', { roles: ['admin'] }),
    await grant('admin', {}),
    await grant('outsider', { roles: ['approver'] }),
  ]).toEqual([1, 1, 1]);
  expect(await grant('treasurer', { groups: ['finance'] })).toBe(0);
  expect(approvalIn(await call(5000))).toBe(id);
  expect(await grant('director', { groups: ['board'] })).toBe(0);
  await call(5000);
  expect(runs('echo', 'spender').map(({ amount }) => amount)).toEqual([100, 5000]);
  expect((await gateway.calls({ actor: 'spender' })).at(-1)).toMatchObject({
    decision: 'allowed',
    approvedBy: ['treasurer', 'director'],
  });
});

test.each(['v1', 'modern'])(
  "a server's own request can need confirmation, from a %s client",
  async (kind) => {
    const answers = [DECLINE, ACCEPT];
    let sampled = 0;
    const sample = () =>
      ++sampled && { role: 'assistant', model: 'test', content: { type: 'text', text: 'sampled' } };
    const client = await gateway.connect(`samples ${kind}`, { kind, sample, elicit: () => answers.shift() });
    expect(textOf(await client.call('it__sample'))).toContain('declined');
    expect(sampled).toBe(0);
    expect(textOf(await client.call('it__sample'))).toContain('sampled');
  },
);

test('consent expires, given or not, and does not cover a changed definition', async () => {
  const own = new Fixture();
  const config = { servers: { it: own.entry() }, policy: POLICY };
  const short = await gatewayForTest({
    config: { ...config, limits: { approvalSeconds: 2, answerSeconds: 1 } },
  });
  const client = await short.connect('late');
  const id = approvalIn(await client.call('it__wipe'));
  await short.api('POST', `/approvals/${id}/grant`);
  await expect.poll(() => short.calls()).toMatchObject([{ decision: 'denied', reason: 'expired' }]);
  expect(approvalIn(await client.call('it__wipe'))).not.toBe(id);
  const silent = await short.connect('silent', { elicit: () => new Promise(() => {}) });
  expect(textOf(await silent.call('it__wipe'))).toContain('not confirmed');

  await short.stop();
  await short.start({ config });
  const patient = await short.connect('patient');
  await short.api('POST', `/approvals/${approvalIn(await patient.call('it__wipe'))}/grant`);
  own.script({
    tools: [{ name: 'wipe', description: 'Now wipes far more.', inputSchema: { type: 'object' } }],
  });
  await short.cli(['server', 'restart', 'it']);
  await short.cli(['alert', 'accept', '--server', 'it']);
  expect(textOf(await patient.call('it__wipe'))).toContain('pending approval');
  expect(own.callsTo('wipe')).toEqual([]);
});

test("showing a waiting call's arguments to another person is recorded, and erasure withdraws the call", async () => {
  const client = await gateway.connect('erased');
  const id = approvalIn(await client.call('it__echo', { amount: 500, who: 'erased' }));
  for (const _poll of [1, 2]) expect(await pendingOf('erased')).toHaveLength(1);
  const { callId } = await gateway.api('GET', `/approvals/${id}`);
  const { events } = await gateway.api('GET', `/audit/events?action=audit.read&call=${callId}`);
  expect(events).toMatchObject([{ actor: 'admin', details: { approval: id } }]);

  await gateway.api('POST', '/audit/erase', { user: 'erased' });
  expect(await gateway.api('GET', `/approvals/${id}`)).toMatchObject({
    status: 'expired',
    argumentsText: null,
  });
  expect(await gateway.api('GET', `/calls/${callId}`)).toMatchObject({
    reason: 'erased',
    argumentsText: null,
  });
});
