import { expect, test } from 'vitest';
import { compileMatch } from './match.js';

const SCORED = {
  user: 'user@example.com',
  groups: ['staff'],
  method: 'tools/call',
  server: 'files',
  sandboxed: true,
  tool: 'move_file',
  prompt: 'greet',
  resource: 'file:///a/b',
  elicitation: 'url',
  risk: 'write',
  hints: { readOnlyHint: false, destructiveHint: false, idempotentHint: true, openWorldHint: false },
  safety: { score: 70, floor: 40, band: 'caution', flags: [{ id: 'deprecated' }] },
  quality: 60,
  vulnerabilities: ['high'],
  installScripts: true,
};

test.each([
  ['users', ['*@example.com'], ['*@example.org']],
  ['groups', ['other', 'sta*'], ['other']],
  ['methods', ['tools/call'], ['prompts/get']],
  ['servers', ['fil*'], ['file']],
  ['tools', ['move_*'], ['Move_*']],
  ['prompts', ['*'], ['other']],
  ['resources', ['file:///*'], ['file:///b/*']],
  ['elicitation', ['url'], ['form']],
  ['risk', ['write'], ['read', 'destructive']],
  [
    'annotations',
    { idempotentHint: true, openWorldHint: false },
    { idempotentHint: true, openWorldHint: true },
  ],
  ['safetyBelow', 71, 70],
  ['floorBelow', 41, 40],
  ['bands', ['caution'], ['unscored']],
  ['flags', ['stale', 'deprecated'], ['stale']],
  ['qualityBelow', 61, 60],
  ['vulnerabilities', ['high', 'critical'], ['critical']],
  ['installScripts', true, false],
  ['sandboxed', true, false],
])('%s matches %j and not %j', (field, matching, other) => {
  expect(compileMatch({ [field]: matching })(SCORED)).toBeUndefined();
  expect(compileMatch({ [field]: other })(SCORED)?.field).toBe(field);
});

test('an unscored server matches only its band', () => {
  const unscored = { ...SCORED, safety: undefined, quality: undefined };
  expect(compileMatch({ bands: ['unscored'] })(unscored)).toBeUndefined();
  for (const field of ['safetyBelow', 'floorBelow', 'qualityBelow'])
    expect(compileMatch({ [field]: 101 })(unscored)?.field).toBe(field);
});
