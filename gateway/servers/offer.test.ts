import { expect, test } from 'vitest';
import { Offer } from './offer.js';

const list = (...items) => ({ items, extras: {}, faults: [] });
const listing = {
  era: 'legacy' as const,
  hello: {},
  tools: list({ name: 'read' }),
  prompts: list({ name: 'greet' }),
  resources: list(),
  resourceTemplates: list(),
};

test('a listing whose resources were read again keeps its tools and prompts as they were worked out', () => {
  const before = new Offer('files', listing);
  const after = new Offer('files', { ...listing, resources: list({ uri: 'note://new' }) });
  expect(after.tools.find('read')).toBe(before.tools.all[0]);
  expect(after.prompts.find('greet')).toBe(before.prompts.all[0]);
  expect(after.hasResource('note://new')).toBe(true);
});

test('a new list of tools makes a new table', () => {
  const offers = [listing, { ...listing, tools: list({ name: 'write' }) }].map(
    (each) => new Offer('files', each),
  );
  expect(offers.map(({ tools }) => tools.all.map(({ name }) => name))).toEqual([['read'], ['write']]);
});
