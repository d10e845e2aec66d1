import { quoted } from '../../../core/text/printable.js';
import { type DesignRule, repeats } from './rule.js';

export const duplicateName: DesignRule = {
  id: 'duplicate-name',
  dimension: 'naming',
  severity: 'medium',
  points: 100,
  reason: 'Only one of two tools with the same name can be called, and near twins get confused.',
  fix: 'Give each tool a name of its own.',
  check: ({ tools }) =>
    repeats(tools, ({ words }) => words.join(' ')).map(({ tool, first }) => ({
      tool,
      message: `The name repeats that of an earlier tool, ${quoted(first.name)}.`,
      pointer: '/name',
    })),
};
