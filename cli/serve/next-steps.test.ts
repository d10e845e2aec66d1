import { expect, test } from 'vitest';
import { nextSteps } from './next-steps.js';

const usual = { GATEHOUSE_DATA: '/srv/data' };

test('after npm start, which installs no command, it says what to type', () => {
  expect(nextSteps('/srv/data', { ...usual, npm_lifecycle_event: 'start' })).toContain(
    'node dist/cli/main.js',
  );
  expect(nextSteps('/srv/data', usual)).not.toContain('node dist');
});

test('it names a data folder that commands would not find by themselves', () => {
  expect(nextSteps('/srv/other', usual)).toMatch(/--data.* \/srv\/other$/);
  expect(nextSteps('/srv/data', usual)).not.toContain('--data');
});
