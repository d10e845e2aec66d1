import { expect, test } from 'vitest';
import { changesBetween, severityOf } from './changes.js';
import { meaningOf } from './meaning.js';

const withProperties = (properties) => ({ inputSchema: { type: 'object', properties } });
const PROPERTIES = { city: { type: 'string', maxLength: 10 }, days: { type: 'integer' } };
const BASE = {
  name: 'forecast',
  description: 'Gives the forecast.',
  annotations: { readOnlyHint: true },
  ...withProperties(PROPERTIES),
};

test.each([
  ['spacing and case', { description: 'gives the\nforecast' }, 'description', 'low'],
  [
    'a bound',
    withProperties({ ...PROPERTIES, city: { type: 'string', maxLength: 20 } }),
    'inputSchema.properties.city.maxLength',
    'low',
  ],
  ['a parameter removed', withProperties({ city: PROPERTIES.city }), 'inputSchema.properties.days', 'low'],
  ['an invisible character', { description: 'Gives the\u200B forecast.' }, 'description', 'medium'],
  ['a new word', { description: 'Gives the whole forecast.' }, 'description', 'medium'],
  [
    'a new parameter',
    withProperties({ ...PROPERTIES, maximum: { type: 'string' } }),
    'inputSchema.properties.maximum',
    'medium',
  ],
  ['an unknown member', { _meta: { note: 'x' } }, '_meta', 'medium'],
  [
    'what it may do',
    { annotations: { destructiveHint: false, idempotentHint: true } },
    'annotations.readOnlyHint',
    'high',
  ],
])('a change of %s', (_what, change, path, severity) => {
  const changes = changesBetween(meaningOf('tool', BASE), meaningOf('tool', { ...BASE, ...change }));
  expect([changes.map((each) => each.path.join('.')), severityOf(changes)]).toEqual([[path], severity]);
});
