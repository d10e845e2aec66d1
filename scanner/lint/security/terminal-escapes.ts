import type { SecurityRule } from './rule.js';

/* oxlint-disable no-control-regex -- control characters are this rule's subject */
const SIGNS = [
  {
    severity: 'high',
    claim: 'holds a terminal escape sequence',
    pattern: /\u001b[ -~]|\u009b[\d;?]{1,16}[a-zA-Z]|\u009d\d{1,4};|\u0008{3}/,
  },
  // A Python docstring with `\b` or `\f` in it yields one of these by accident.
  { severity: 'low', claim: 'holds a control character', pattern: /[^\P{Cc}\t\n\r]/u },
] as const;

export const terminalEscapes: SecurityRule = {
  id: 'terminal-escapes',
  reason: 'A terminal obeys escape sequences, which can hide or overwrite text that the model still reads.',
  fix: 'Remove the control characters.',
  check({ raw }) {
    for (const { severity, claim, pattern } of SIGNS) {
      const at = raw.search(pattern);
      if (at !== -1) return { severity, claim, evidence: raw.slice(Math.max(0, at - 20)) };
    }
    return undefined;
  },
};
