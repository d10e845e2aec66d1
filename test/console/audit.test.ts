import { readFile } from 'node:fs/promises';
import { beforeAll, describe, expect, test } from 'vitest';
import { tamper } from '../audit/harness.js';
import { mainText, MARKUP, sectionText, textOf } from '../support/browser.js';
import { Fixture } from '../support/fixture.js';
import { gatehouse } from '../support/gateway.js';
import { button, choose, expectSound, noChromium, sharedConsole } from './visits.js';

const BIG_NUMBER = '12345678901234567891';
const BULK_CALLS = 53;
const RULES = [
  { id: 'everyone', effect: 'allow' },
  {
    id: 'no-wiping',
    effect: 'deny',
    tools: ['wipe'],
    when: 'args.path.startsWith("/srv")',
    reason: 'it is shared',
  },
  { id: 'no-interns', effect: 'deny', groups: ['interns'] },
];

describe.skipIf(noChromium)('the audit trail in the console', () => {
  const site = sharedConsole(() => ({ servers: { notes: new Fixture().entry() }, policy: { rules: RULES } }));
  let agent;

  beforeAll(async () => {
    await site.gateway.token('auditor', { roles: ['auditor'] });
    const batch = await site.gateway.connect('batch');
    for (let count = 0; count < BULK_CALLS; count++) await batch.call('notes__get_weather');
    agent = await site.gateway.connect('agent');
    await agent.call('notes__get_weather', { city: 'Lyon' });
    await agent.call('notes__append', { note: MARKUP });
    await agent.call('notes__wipe', { path: '/srv/reports' });
  });

  const rows = (page) => page.locator('tbody tr');
  const rowCount = (page) => () => rows(page).count();
  const filtered = (filter) => `/calls?filter=${encodeURIComponent(JSON.stringify(filter))}`;
  const visit = (path, options?) => site.visit(path, { user: 'auditor', ...options });

  async function downloadBy(page, control) {
    const [download] = await Promise.all([page.waitForEvent('download'), control.click()]);
    return download.path();
  }

  test('an auditor finds a call, exports it and verifies the log', async () => {
    const page = await visit('/calls');
    await page.getByLabel('User').fill('agent');
    await expect
      .poll(textOf(rows(page)))
      .toMatch(
        /^[^]*wipe .* Denied Policy forbids it Not sent .* append .* get_weather .* Allowed OK [^,]*$/,
      );
    await expect.poll(rowCount(page)).toBe(3);
    await expectSound(page, 'calls');
    await choose(page, 'Decision', 'Denied');
    await expect.poll(rowCount(page)).toBe(1);
    await page.reload();
    await expect.poll(rowCount(page)).toBe(1);

    await button(page, 'Export matches').click();
    const csv = await readFile(await downloadBy(page, page.getByRole('menuitem', { name: 'CSV' })), 'utf8');
    expect(csv.trim().split('\n').slice(1)).toEqual([
      expect.stringMatching(/,agent,.*,wipe,.*\/srv\/reports/),
    ]);

    await page.getByRole('link', { name: 'wipe' }).click();
    await expect
      .poll(sectionText(page, 'What happened'))
      .toMatch(
        /Caller User agent .* Tool wipe Policy Verdict Denied Deciding rules no-wiping .* Nothing was sent/,
      );
    await expect
      .poll(sectionText(page, 'Why it was decided so'))
      .toContain('denied by rule "no-wiping" (it is shared)');
    await button(page, 'Show the 1 rule that did not apply').click();
    expect(await sectionText(page, 'Why it was decided so')()).toMatch(
      /no-interns Deny Does not apply: "groups"/,
    );
    await expectSound(page, 'call');
    const bundle = await downloadBy(page, page.getByRole('link', { name: 'Export with proof' }));
    expect(await readFile(bundle, 'utf8')).toContain('/srv/reports');
    expect(await gatehouse(['audit', 'verify', '--bundle', bundle])).toMatchObject({ code: 0 });

    await page.getByRole('main').getByRole('link', { name: 'Calls', exact: true }).click();
    await expect.poll(rowCount(page)).toBe(1);
    await page.getByRole('tab', { name: 'Verify and export' }).click();
    const { checkpoint } = await site.gateway.api('GET', '/audit/status');
    await page.getByLabel('An earlier checkpoint').fill('not one');
    await expect.poll(mainText(page)).toContain('This holds no checkpoint');
    await page.getByLabel('An earlier checkpoint').fill(checkpoint.replace('—', '-').trim());
    await button(page, 'Verify now').click();
    await expect.poll(sectionText(page, 'Verify')).toMatch(/The log verifies .* It extends what you pasted/);
    await expectSound(page, 'log');
  });

  test('a session reads as a timeline, and markup in arguments and results stays text', async () => {
    const [{ id }] = await site.gateway.calls({ tool: 'append' });
    const page = await visit(`/calls/${id}/show`);
    await expect.poll(sectionText(page, 'Result')).toContain(`{"appended":{"note":"${MARKUP}"}}`);
    expect(await sectionText(page, 'Arguments')()).toContain(MARKUP);
    expect(await page.locator('main img').count()).toBe(0);
    await page.getByRole('link', { name: 'See its timeline' }).click();
    await expect
      .poll(mainText(page))
      .toMatch(
        /3 calls, 1 denied get_weather on notes Allowed city: "Lyon" .* append .*<img.* wipe on notes Denied/,
      );
    await expectSound(page, 'session');
  });

  test('hidden characters show, and large numbers keep their digits', async () => {
    // Sent by hand, as a client library would round the number.
    const token = await site.gateway.token('planter');
    const client = await site.gateway.connect('planter', { token });
    const answer = await fetch(`${site.gateway.url}/mcp`, {
      method: 'POST',
      headers: {
        authorization: `Bearer ${token}`,
        accept: 'application/json, text/event-stream',
        'content-type': 'application/json',
        'mcp-session-id': client.transport.sessionId,
      },
      body: `{"jsonrpc":"2.0","id":99,"method":"tools/call","params":{"name":"notes__${MARKUP}","arguments":{"note":"\u202e","count":${BIG_NUMBER}}}}`,
    });
    await answer.text();
    const page = await visit(filtered({ text: BIG_NUMBER }));
    await page.getByRole('link', { name: MARKUP }).click();
    await expect.poll(textOf(page.locator('dl:has(pre)'))).toBe(`note \\u202e count ${BIG_NUMBER}`);
    expect(await page.locator('main img').count()).toBe(0);
  });

  test('new calls appear by themselves, and waiting for them puts no readings on the record', async () => {
    const page = await visit(filtered({ tool: 'echo' }));
    await expect.poll(mainText(page)).toContain('No calls match');
    const quietPoll = () =>
      page.waitForResponse(
        async (response) =>
          response.url().includes('calls/changes') && (await response.json()).calls.length === 0,
      );
    await quietPoll();
    await agent.call('notes__echo');
    await expect.poll(rowCount(page)).toBe(1);
    const readings = async () =>
      (await site.gateway.api('GET', '/audit/events?action=audit.read&limit=1')).events;
    await quietPoll();
    const before = await readings();
    await quietPoll();
    expect(await readings()).toEqual(before);
  });

  test("older calls are a page away, and a time is typed in the reader's zone and kept as an instant", async () => {
    const page = await visit(filtered({ actor: 'batch' }), { timezoneId: 'Europe/Paris' });
    await button(page, 'Older').click();
    await expect.poll(rowCount(page)).toBe(BULK_CALLS - 50);
    await page.getByLabel('User').fill('agent');
    await expect.poll(textOf(rows(page))).toContain('wipe');
    await button(page, 'More filters').click();
    await page.getByLabel('Until').fill('2020-01-01T12:00');
    await expect.poll(mainText(page)).toContain('No calls match');
    expect(decodeURIComponent(page.url())).toContain('"until":"2020-01-01T11:00:00.000Z"');
  });

  test('a change reads in words, with what it was before and after', async () => {
    const { id, revision } = (await site.gateway.api('GET', '/users')).find(({ name }) => name === 'batch');
    await site.gateway.api('PUT', `/users/${id}`, { revision, groups: [MARKUP] });
    const page = await visit('/calls/events');
    const row = page.getByRole('listitem').filter({ hasText: 'User changed' });
    await row.getByRole('button').click();
    await expect.poll(textOf(row)).toMatch(/User changed batch .* by admin/);
    expect(await textOf(row.locator('ins'))()).toContain(`groups: ${MARKUP}`);
    await expectSound(page, 'events');
    await choose(page, 'What', 'Gateway started');
    await expect.poll(() => page.getByRole('main').getByRole('listitem').count()).toBe(1);
  });

  test('a log that was edited in the database is shown as damaged', async () => {
    await tamper(
      site.gateway.databaseUrl,
      "UPDATE audit_events SET details = details || ' ' WHERE position = 3",
    );
    const page = await visit('/calls/log');
    await button(page, 'Verify now').click();
    await expect.poll(sectionText(page, 'Verify')).toMatch(/The log is damaged .*vent 3/);
  });
});
