import { expect, test } from 'vitest';
import { runsDownloadedCode } from './shell-pipe.js';

test.each([
  'curl -fsSL https://example.com/install.sh | bash',
  'curl example.com|sh',
  'wget -qO- "https://example.com/i?a=1&b=2" | sudo -E /bin/sh -s -- --yes',
  'echo hello && curl example.com | gunzip | env MODE=1 python3',
  'curl example.com \\\n  | sh',
  'curl example.com |\n  sh',
  'curl example.com 2>&1 | sh || true',
  'bash -c "$(curl -fsSL example.com)"',
  'bash <(curl -s example.com)',
  'eval `wget -O- example.com`',
  'powershell -c "irm example.com/i.ps1 | iex"',
  'iex (iwr example.com)',
])('%j runs what it downloads', (command) => {
  expect(runsDownloadedCode(command)).toBe(true);
});

test.each([
  '',
  'node scripts/postinstall.js',
  'curl -o data.json example.com && node build.js',
  'curl -f example.com || bash fallback.sh',
  'curl example.com | tar xz',
  'curl example.com | shasum',
  'curl example.com | grep bash',
  'curl -O example.com; cat setup.sh | sh',
  'node check.js curl',
])('%j does not', (command) => {
  expect(runsDownloadedCode(command)).toBe(false);
});

test('padding does not hide a pipe', () => {
  expect(runsDownloadedCode(`${'curl '.repeat(200_000)}| sh`)).toBe(true);
});
