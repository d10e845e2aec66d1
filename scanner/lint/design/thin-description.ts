import { asString } from '../../../core/json/value.js';
import { quoted } from '../../../core/text/printable.js';
import { type DesignRule, eachTool } from './rule.js';

/** In UTF-8 bytes, since Chinese and Japanese say as much in fewer characters. */
const SHORTEST = 30;

export const thinDescription: DesignRule = {
  id: 'thin-description',
  dimension: 'descriptions',
  severity: 'low',
  points: 40,
  reason: 'A few words that restate the name do not tell a model when to use the tool.',
  fix: 'Add when to use the tool, and what it needs.',
  check: eachTool(({ description, definition }) =>
    description !== '' && Buffer.byteLength(description) < SHORTEST
      ? `The description is only ${quoted(asString(definition.description)?.trim() ?? '')}.`
      : undefined,
  ),
};
