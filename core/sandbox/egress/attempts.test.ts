import { expect, onTestFinished, test, vi } from 'vitest';
import { type EgressAttempt, MANY_HOSTS } from '../../model/egress.js';
import { AttemptCounter } from './attempts.js';

function counting() {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const reports: EgressAttempt[] = [];
  const counter = new AttemptCounter((attempt) => reports.push(attempt));
  const block = (host: string, serverId = 'a') =>
    counter.add({ serverId, host, port: 443, allowed: false, reason: 'not-listed' });
  return { reports, block };
}

test('the first attempt is reported at once, and repeats later as a count', () => {
  const { reports, block } = counting();
  for (let index = 0; index < 1000; index += 1) block('example.com');
  expect(reports.map(({ count }) => count)).toEqual([1]);
  vi.runAllTimers();
  block('example.com');
  expect(reports.map(({ count }) => count)).toEqual([1, 999, 1]);
});

test('a flood of different hosts is counted in full, and hides nothing of another server', () => {
  const { reports, block } = counting();
  for (let index = 0; index < 1000; index += 1) block(`${index}.example.com`);
  block('quiet.example.com', 'b');
  vi.runAllTimers();
  expect(reports.slice(32)).toMatchObject([
    { serverId: 'b', host: 'quiet.example.com', count: 1 },
    { serverId: 'a', host: MANY_HOSTS, port: 0, allowed: false, count: 968 },
  ]);
});
