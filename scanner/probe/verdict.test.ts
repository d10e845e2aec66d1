import { expect, test } from 'vitest';
import { UpstreamError } from '../../core/upstream/errors.js';
import { judgeFailure } from './verdict.js';

const crash = new UpstreamError('closed', 'exited with code 1');

test.each([
  ['needs-credentials', 'Error: BRAVE_API_KEY environment variable is required'],
  ['needs-credentials', 'Please set SLACK_BOT_TOKEN and SLACK_TEAM_ID'],
  ['needs-credentials', "KeyError: 'OPENAI_API_KEY'"],
  ['needs-credentials', 'DATABASE_URL is not set'],
  ['needs-credentials', 'Please provide a database URL as a command-line argument'],
  ['needs-credentials', 'Credentials not found. Run with "auth" first.'],
  ['needs-credentials', 'No access token was given'],
  ['needs-credentials', 'Please log in at https://example.com/device'],
  ['failed', 'SyntaxError: Invalid or unexpected token'],
  ['failed', "Error: Cannot find module 'jsonwebtoken'"],
  ['failed', "ModuleNotFoundError: No module named 'tiktoken'"],
  ['failed', "ModuleNotFoundError: No module named 'secretstorage'"],
  ['failed', '    at requireToken (file:///app/missing-secret.js:1:1)'],
  ['failed', "const token = require('./token');"],
  ['failed', 'Loaded the API key'],
  ['failed', 'Warning: no API key is set, so requests are rate limited'],
  ['unsupported', 'Error: getaddrinfo ENOTFOUND api.example.com'],
  ['unsupported', 'This server only runs on macOS'],
])('%s: %s', (outcome, line) => {
  expect(judgeFailure(crash, ['Starting', line]).outcome).toBe(outcome);
});

test('a reason quotes the complaint, printable and short', () => {
  const output = [
    'Starting',
    `TypeError: \u001b[31m${'x'.repeat(900)}`,
    '    at main (index.js:1:1)',
    'Node.js v20',
  ];
  expect(judgeFailure(crash, output).reason).toMatch(
    /^The server exited with code 1\. It said: "TypeError: \\u001b\[31mx{283}…"$/,
  );
});
