import { expect, test } from 'vitest';
import { Passports } from './passport.js';

const passports = new Passports(Buffer.alloc(32, 1));

test('a passport is good for its own replica, purpose, key and time alone', () => {
  const passport = passports.issue('home', 'purpose');
  expect(passports.isValid(passport, 'home', 'purpose')).toBe(true);
  expect([
    passports.isValid(passport, 'other', 'purpose'),
    passports.isValid(passport, 'home', 'other'),
    new Passports(Buffer.alloc(32, 2)).isValid(passport, 'home', 'purpose'),
    passports.isValid(passports.issue('home', 'purpose', Date.now() - 600_000), 'home', 'purpose'),
    passports.isValid(undefined, 'home', 'purpose'),
  ]).not.toContain(true);
});

test('one for a loan works once', () => {
  const passport = passports.issue('home', 'loan');
  expect([1, 2].map(() => passports.spend(passport, 'home', 'loan'))).toEqual([true, false]);
});
