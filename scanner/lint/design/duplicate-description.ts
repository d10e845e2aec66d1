import { quoted } from '../../../core/text/printable.js';
import { type DesignRule, repeats } from './rule.js';

export const duplicateDescription: DesignRule = {
  id: 'duplicate-description',
  dimension: 'toolSurface',
  severity: 'medium',
  points: 50,
  reason: 'A model cannot choose between tools that are described alike.',
  fix: 'Say what sets each tool apart, or merge them.',
  check: ({ tools }) =>
    repeats(tools, ({ description }) => description).map(({ tool, first }) => ({
      tool,
      message: `The description is the same as that of ${quoted(first.name)}.`,
      pointer: '/description',
    })),
};
