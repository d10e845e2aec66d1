import { beforeEach, describe, expect, test } from 'vitest';
import { mainText, sectionText, textOf } from '../../support/browser.js';
import { Fixture } from '../../support/fixture.js';
import { button, choose, expectSound, noChromium, sharedConsole } from '../../console/visits.js';

const POLICY = `# Reviewed each quarter.
rules:
  - id: everyone
    effect: allow

  - id: destructive # the default
    effect: confirm
    risk: [destructive]
    tools: [wipe, delete_*]
    reason: it cannot be undone

  - id: no-sampling
    effect: deny
    methods: [sampling/createMessage]
    except: [{ servers: [wiki], reason: summaries, until: 2099-06-30 }]
`;

describe.skipIf(noChromium)('policy in the console', () => {
  const site = sharedConsole(() => ({ servers: { notes: new Fixture().entry() } }));
  const inForce = () => site.gateway.api('GET', '/policy');
  const save = (text) => site.gateway.api('PUT', '/policy', { text });
  const editor = (page) => page.getByRole('textbox', { name: 'The policy as YAML' });

  beforeEach(() => save(POLICY));

  async function appendYaml(page, text) {
    await editor(page).press('ControlOrMeta+End');
    await page.keyboard.insertText(text);
  }

  test('a rule from the form is reviewed against past calls before it applies, and comments stay', async () => {
    const client = await site.gateway.connect('dev');
    for (const tool of ['append', 'append', 'echo']) await client.call(`notes__${tool}`);
    const page = await site.visit('/policy');
    await expect
      .poll(mainText(page))
      .toContain(
        'Asks the caller to confirm every request where the tool is “wipe” or “delete_*” and the call may destroy.',
      );

    await button(page, 'Add a rule').click();
    const dialog = page.getByRole('dialog');
    await dialog.getByLabel('Name').fill('everyone');
    await choose(page, 'Servers', 'notes');
    await dialog.getByLabel('Tools').fill('app*');
    await button(dialog, 'Add to the draft').click();
    await expect.poll(() => dialog.getByLabel('Name').getAttribute('aria-invalid')).toBe('true');
    expect(await textOf(dialog)()).toContain('Another rule has the id "everyone".');
    await dialog.getByLabel('Name').fill('no-appending');
    await button(dialog, 'Add an exception').click();
    await dialog.getByRole('group', { name: 'Exception 1' }).getByLabel('Groups').fill('editors');
    await dialog.getByLabel('Why').fill('it is their job');
    await expectSound(page, 'rule');
    await button(dialog, 'Add to the draft').click();
    await dialog.waitFor({ state: 'detached' });

    await page.reload();
    await expect.poll(sectionText(page, 'Your draft')).toContain('no-appending');
    await expectSound(page, 'policy');
    await button(page, 'Review changes').click();
    await expect
      .poll(sectionText(page, 'Past calls'))
      .toMatch(
        /Of the 3 calls in that time, 2 would now be decided differently\. append on notes Allowed .*Denied 2 calls by dev/,
      );
    expect(await textOf(page.locator('ins'))()).toContain('id: no-appending');
    await expectSound(page, 'policy-review');
    expect((await inForce()).text).toBe(POLICY);

    await page.getByLabel('Why').fill('Notes are frozen');
    await button(page, 'Save and apply').click();
    await expect.poll(mainText(page)).toContain('is saved, and applies now');
    expect(await inForce()).toMatchObject({
      comment: 'Notes are frozen',
      text: `${POLICY}\n  - id: no-appending\n    effect: deny\n    servers: [notes]\n    tools: [app*]\n    except:\n      - {groups: [editors], reason: it is their job}\n`,
    });
    expect(await client.call('notes__append')).toMatchObject({ isError: true });
  });

  test('the form changes and removes rules, and points at a condition that is wrong', async () => {
    const page = await site.visit('/policy');
    await button(page, 'Remove no-sampling').click();
    await button(page, 'Remove no-sampling').waitFor({ state: 'detached' });
    await button(page, 'Edit destructive').click();
    await choose(page, 'What to do', 'Limit how often it may happen');
    await page.getByLabel('At most this many calls').fill('5');
    await page.getByLabel('In this many seconds').fill('60');
    await button(page, 'More conditions').click();
    const condition = page.getByLabel('Condition on the arguments');
    await condition.fill('args.size >');
    await button(page, 'Update the draft').click();
    await expect.poll(() => condition.getAttribute('aria-invalid')).toBe('true');
    await condition.fill('args.size > 9');
    await button(page, 'Update the draft').click();
    await button(page, 'Review changes').click();
    await button(page, 'Save and apply').click();
    const kept = POLICY.slice(0, POLICY.indexOf('\n  - id: no-sampling')).replace('confirm', 'limit');
    await expect
      .poll(async () => (await inForce()).text)
      .toBe(`${kept}    when: args.size > 9\n    calls: 5\n    seconds: 60\n`);
  });

  test('the YAML editor is fetched only when it is opened, and marks a mistake where it is', async () => {
    const page = await site.visit('/policy');
    await button(page, 'Edit everyone').waitFor();
    const fetched = page.waitForResponse(/yaml-editor.*\.js/);
    await button(page, 'YAML').click();
    await fetched;
    await appendYaml(page, '    tols: [x]\n');
    await expect.poll(textOf(page.locator('.cm-lintRange-error'))).toMatch(/^tols.*x/);
    expect(await mainText(page)()).toContain(
      'Line 16, column 5: rules[2].tols: unknown key "tols". Did you mean "tools"?',
    );
    expect(await button(page, 'Review changes').isDisabled()).toBe(true);
    await expectSound(page, 'policy-yaml');

    await button(page, 'Discard').click();
    await button(page.getByRole('dialog'), 'Discard').click();
    await expect.poll(textOf(editor(page))).not.toContain('tols');
  });

  test('an admin who is overtaken gets a conflict, and can keep both changes', async () => {
    const added = '  - { id: mine, effect: deny, tools: [crash] }\n';
    const page = await site.visit('/policy');
    await button(page, 'YAML').click();
    await appendYaml(page, added);
    await button(page, 'Review changes').click();
    const theirs = POLICY.replace('quarter', 'month');
    await save(theirs);
    await button(page, 'Save and apply').click();
    await expect.poll(sectionText(page, 'Save')).toContain('Nothing was saved');
    expect((await inForce()).text).toBe(theirs);

    await button(page, 'See their change').click();
    await expect.poll(sectionText(page, 'The policy has changed since you started')).toContain('month');
    await expectSound(page, 'policy-conflict');
    await button(page, 'Keep both changes').click();
    await button(page, 'Save and apply').click();
    await expect.poll(async () => (await inForce()).text).toBe(theirs + added);
  });

  test('an earlier version is reviewed and rolled back to', async () => {
    const { version } = await inForce();
    await save('rules: []\n');
    const page = await site.visit('/policy/versions');
    await expect.poll(mainText(page)).toContain(`Version ${version + 1} In force`);
    await expectSound(page, 'policy-versions');
    await page.getByRole('link', { name: `Version ${version}`, exact: true }).click();
    await expect.poll(sectionText(page, 'Its whole text')).toContain('Reviewed each quarter');
    await expectSound(page, 'policy-version');
    await button(page, 'Roll back to this version').click();
    await expect.poll(sectionText(page, 'What changes')).toContain('no-sampling');
    await button(page, 'Roll back').click();
    await expect.poll(mainText(page)).toContain(`Version ${version + 2} In force Back to version ${version}`);
    expect((await inForce()).text).toBe(POLICY);
  });

  test('an auditor can try a call, and change nothing', async () => {
    await site.gateway.token('auditor', { roles: ['auditor'] });
    const page = await site.visit('/policy', { user: 'auditor' });
    await expect
      .poll(mainText(page))
      .toContain('Except where the server is “wiki”, until 2099-06-30: summaries');
    expect(await page.getByRole('main').getByRole('button').allInnerTexts()).toEqual(['Form', 'YAML']);
    await page.getByRole('tab', { name: 'Try a call' }).click();
    await choose(page, 'User', 'auditor');
    await choose(page, 'Server', 'notes');
    await choose(page, 'Tool', 'wipe');
    await page.getByLabel('Arguments').fill('{oops');
    await button(page, 'Explain').click();
    await expect.poll(() => page.getByLabel('Arguments').getAttribute('aria-invalid')).toBe('true');
    await page.getByLabel('Arguments').fill('{}');
    await button(page, 'Explain').click();
    await expect
      .poll(sectionText(page, 'How it would be decided'))
      .toMatch(/Needs confirmation .* by rule "destructive"/);
    await expectSound(page, 'policy-explain');
  });
});
