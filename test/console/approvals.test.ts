import { describe, expect, test } from 'vitest';
import { mainText, MARKUP, PHONE, sectionText, textOf } from '../support/browser.js';
import { textOf as resultText } from '../support/clients.js';
import { Fixture } from '../support/fixture.js';
import { button, expectSound, noChromium, section, sharedConsole } from './visits.js';

const RULES = [
  { id: 'everyone', effect: 'allow' },
  {
    id: 'ask-first',
    effect: 'confirm',
    tools: ['wipe'],
    reason: 'It cannot be undone.',
    rememberMinutes: 15,
  },
  { id: 'four-eyes', effect: 'approve', tools: ['append'], reason: 'Others read these notes.' },
];

describe.skipIf(noChromium)('approvals in the console', () => {
  let fixture;
  const site = sharedConsole(() => ({
    servers: { notes: (fixture = new Fixture()).entry() },
    policy: { rules: RULES },
  }));

  const linkIn = (result) => /http:\S+(\/approvals\/[\w-]+)/.exec(resultText(result));
  const sent = (tool, note) => fixture.callsTo(tool).filter(({ params }) => params.arguments.note === note);
  const buttonsIn = (page) => section(page, 'Decision').getByRole('button').allInnerTexts();

  test('on a phone, an approver sees a call arrive and grants it, and only then does it run', async () => {
    const note = `${MARKUP}\u202e`;
    await site.gateway.token('reviewer', { roles: ['approver'] });
    const client = await site.gateway.connect('author');
    const page = await site.visit('/approvals', { user: 'reviewer', ...PHONE, hasTouch: true });
    await expect.poll(mainText(page)).toContain('No call is waiting');

    await client.call('notes__append', { note });
    await client.call('notes__append', { note: 'another' });
    await expect.poll(() => page.getByRole('link', { name: 'append' }).count()).toBe(2);
    await expectSound(page, 'approvals');
    await page.getByRole('link', { name: 'append' }).first().tap();
    await expect
      .poll(sectionText(page, 'Request'))
      .toMatch(/User author Server notes Tool append .* Others read these notes\. Rule four-eyes Expires in/);
    expect(await textOf(page.locator('pre'))()).toBe(`${MARKUP}\\u202e`);
    await expectSound(page, 'approval');
    await client.call('notes__append', { note });
    expect(sent('append', note)).toHaveLength(0);

    await button(page, 'Grant once').tap();
    await expect.poll(sectionText(page, 'Decision')).toContain('author can now make this call');
    await client.call('notes__append', { note });
    expect(sent('append', note)).toHaveLength(1);

    await page.getByRole('link', { name: 'Next waiting call' }).tap();
    await expect.poll(textOf(page.locator('pre'))).toContain('another');
    await button(page, 'Refuse').tap();
    await expect.poll(sectionText(page, 'Decision')).toContain('was refused, and did not run');
    expect(await site.gateway.calls({ actor: 'author' })).toMatchObject([
      { decision: 'allowed', approvedBy: ['reviewer'] },
      { decision: 'denied', reason: 'declined' },
    ]);
  });

  test('a user with no role follows the link, signs in and allows their tool for some minutes', async () => {
    const client = await site.gateway.connect('caller');
    const [link] = linkIn(await client.call('notes__wipe', { note: 'first' }));
    const page = await site.open(PHONE);
    await page.goto(link);
    await expect.poll(mainText(page)).toContain(`gatehouse approval grant ${link.split('/').at(-1)}`);
    await page.goto(await site.linkFor('caller'));
    await button(page, 'Allow for 15 minutes').click();
    expect(page.url()).toBe(link);
    await expect.poll(sectionText(page, 'Decision')).toContain('Granted');
    await client.call('notes__wipe', { note: 'second' });
    expect(sent('wipe', 'second')).toHaveLength(1);
  });

  test('a call that needs a second person offers its caller no grant', async () => {
    const client = await site.gateway.connect('alone');
    const [, path] = linkIn(await client.call('notes__append'));
    const page = await site.visit(path, { user: 'alone' });
    await expect.poll(sectionText(page, 'Decision')).toContain('waits for a second person');
    expect(await buttonsIn(page)).toEqual(['Refuse']);
  });

  test('a link cannot put its own words into the command that a visitor is offered', async () => {
    const page = await site.open();
    await site.go(page, '/approvals/1;echo');
    await expect.poll(mainText(page)).toContain('gatehouse sign-in');
    expect(await mainText(page)()).not.toContain('echo');
  });
});
