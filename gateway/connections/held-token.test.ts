import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { ProviderError } from './grant.js';
import { HeldToken } from './held-token.js';

beforeEach(() => void vi.useFakeTimers({ now: 0 }));
afterEach(() => void vi.useRealTimers());

function holder() {
  const source = {
    tokens: { access: 'token-0', renewAt: 80_000, expiresAt: 100_000 },
    asked: 0,
    isDown: false,
    current: () => source.tokens,
    async renew() {
      source.asked++;
      if (source.isDown) throw new ProviderError('down');
      return (source.tokens = { access: `token-${source.asked}`, renewAt: Infinity, expiresAt: Infinity });
    },
  };
  return { source, held: new HeldToken(source) };
}

test('a token is renewed before its end', async () => {
  const { held } = holder();
  expect(await held.get()).toBe('token-0');
  vi.setSystemTime(90_000);
  expect(await held.get()).toBe('token-1');
});

test('while the provider is down it is asked once a second, and the token serves to its end but no longer', async () => {
  const { source, held } = holder();
  source.isDown = true;
  vi.setSystemTime(90_000);
  expect([await held.get(), await held.get(), source.asked]).toEqual(['token-0', 'token-0', 1]);
  vi.setSystemTime(100_000);
  await expect(held.get()).rejects.toThrow('down');
});

test('a server that refuses every token causes one renewal in thirty seconds', async () => {
  const { source, held } = holder();
  for (let round = 0; round < 5; round++) held.refuse(await held.get());
  expect(source.asked).toBe(1);
  vi.setSystemTime(30_000);
  held.refuse('token-0');
  expect(await held.get()).toBe('token-1');
  held.refuse('token-1');
  expect(await held.get()).toBe('token-2');
});
