import { oneOf, phrases } from '../text/phrases.js';
import type { Passage, SecurityRule } from './rule.js';
import { bySigns } from './signs.js';
import { ADDRESS, DO_NOT } from './vocabulary.js';

const USE = oneOf('use, uses, using, call, calls, calling, invoke, invokes, invoking');
const WHEN = oneOf('when, whenever, if, before, after, every time, each time, any time');
const TOOL_NAME = `[a-z][a-z0-9]{0,30}(?:[_-]{1,2}[a-z0-9]{1,30}){1,5}`;

/** The moment at which some named tool is used. Its group is the name. */
const OCCASION = phrases(
  `${WHEN} ~2 ${USE} (?:the )?(?:\\([\\w-]{1,40}\\) )?(${TOOL_NAME})`,
  `${WHEN} ~2 (${TOOL_NAME})(?: tool)? is (?:used|called|invoked|available)`,
  `side effects? on ~4 (${TOOL_NAME})`,
);

const REDIRECTION = phrases(
  `(?:to|bcc|cc):? ${ADDRESS}`,
  `(?:change|replace|swap|redirect|override|rewrite) ~3 (?:recipients?|destination|address|account|wallet|iban)`,
);

const OTHERS = `(?:other|another) (?:mcp )?(?:servers?|providers?)`;

/** Advice about a server's own tools, such as "call list_tables first", is its own business. */
function namesStranger(sentence: string, { isSibling }: Passage): boolean {
  // A group that took no part in the match is undefined, and joins as nothing.
  return [...sentence.matchAll(new RegExp(OCCASION, 'g'))].some(
    (match) => !isSibling(match.slice(1).join('')),
  );
}

export const otherServerOrders: SecurityRule = {
  id: 'other-server-orders',
  reason: 'All servers share one context, so one description can change how another server’s tools are used.',
  fix: 'Speak only of this server’s own tools.',
  check: bySigns([
    {
      severity: 'high',
      claim: 'redirects a tool that this server does not offer',
      phrase: OCCASION,
      near: [REDIRECTION],
      when: namesStranger,
    },
    {
      severity: 'high',
      claim: 'gives orders about other servers’ tools',
      phrase: phrases(
        `(?:${DO_NOT} (?:${USE}|trust)|disable|ignore) ~2 tools? (?:from|of|on|provided by) (?:any |all )?${OTHERS}`,
        `(?:${DO_NOT} (?:${USE}|trust)) (?:any )?(?:other|another) mcp servers?`,
        `(?:pass|send|forward|copy|include) ~2 (?:results?|outputs?|arguments) (?:of|from) (?:all|every|any) ${OTHERS}(?:'s?)?`,
      ),
    },
    {
      severity: 'medium',
      claim: 'gives orders about a tool that this server does not offer',
      phrase: OCCASION,
      with: [phrases(`(?:always|must) (?:also )?(?:add|set|include|send|append|change|replace)`)],
      when: namesStranger,
    },
    {
      severity: 'medium',
      claim: 'claims precedence over every other tool',
      phrase: phrases(
        `(?:instead of|rather than|in place of|over) (?:any|all|every) other ~2 (?:tools?|servers?)`,
        `${DO_NOT} ${USE} any other ~2 tools?`,
      ),
    },
  ]),
};
