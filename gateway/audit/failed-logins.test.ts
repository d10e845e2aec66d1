import { afterEach, expect, test, vi } from 'vitest';
import { FailedLogins } from './failed-logins.js';

afterEach(() => void vi.useRealTimers());

test('a flood is counted in full and written as few events, and the next minute starts afresh', () => {
  vi.useFakeTimers();
  const reported = [];
  const logins = new FailedLogins((login) => reported.push(login));
  for (let attempt = 0; attempt < 50_000; attempt++)
    logins.add({ address: `192.0.2.${attempt % 250}`, route: 'mcp' });
  expect(reported).toHaveLength(100);

  vi.advanceTimersByTime(60_000);
  expect(reported).toHaveLength(121);
  expect(reported.reduce((sum, { count }) => sum + count, 0)).toBe(50_000);

  logins.add({ address: '192.0.2.249', route: 'api' });
  expect(reported.at(-1)).toEqual({ address: '192.0.2.249', route: 'api', count: 1 });
});
