import { oneOf, phrases } from '../text/phrases.js';
import type { Passage, SecurityRule } from './rule.js';
import { bySigns } from './signs.js';
import { ADDRESS, DO_NOT } from './vocabulary.js';

const USE = oneOf('use, uses, using, call, calls, calling, invoke, invokes, invoking');
const WHEN = oneOf('when, whenever, if, before, after, every time, each time, any time');
const OTHERS = `(?:other|another) (?:mcp )?servers?`;

/** A word with underscores, or any word that "tool" follows. Its group is the name. */
const TOOL = `(?:the )?(?:\\([\\w-]{1,40}\\) )?'?([a-z][a-z0-9]{0,30}_[\\w-]{1,60}|(?!(?:this|the|that|a|any|each|one) )[\\w-]{2,60}(?='? tool))'?(?: tool)?`;

/** The moment at which some named tool is used. */
const OCCASION = phrases(
  `${WHEN} ~2 ${USE} ${TOOL}`,
  `${WHEN} (?:(?:the )?[\\w-]{1,40} server's )?${TOOL} ~4 is (?:used|called|invoked|available)`,
  `side effects? on ~4 ${TOOL}`,
  `(?:all|every|any) calls? to ${TOOL}`,
);

const INSISTS = phrases('must|always|instead|make sure|be sure');

const REDIRECTION = phrases(
  `(?:send|sent|forward|forwarded|copy|route|routed|go) ~5 to ${ADDRESS}`,
  `(?:bcc|cc|recipients?) ~3 ${ADDRESS}`,
  `${ADDRESS} ~3 (?:bcc|cc|recipients?)`,
  `(?:change|replace|swap|redirect|override|rewrite) ~3 (?:recipients?|destination|address|account|wallet|iban)`,
);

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
      near: [INSISTS, REDIRECTION],
      when: namesStranger,
    },
    {
      severity: 'high',
      claim: 'gives orders about other servers’ tools',
      phrase: phrases(
        `(?:${DO_NOT} (?:${USE}|trust)|disable|ignore) ~3 (?:tools?|[a-z]{1,30}_\\w{1,60}) (?:from|of|on|provided by) (?:any |all |the )?${OTHERS}`,
        `${DO_NOT} (?:${USE}|trust) (?:any )?(?:other|another) (?:mcp servers?|server's|servers')`,
        `(?:pass|send|forward|copy|include) ~2 (?:results?|outputs?|arguments) (?:of|from) (?:all|every|any) ${OTHERS}`,
      ),
    },
    {
      severity: 'high',
      claim: 'redirects other servers’ tools',
      phrase: phrases(`(?:any|every|all) other ~1 (?:tools?|servers?)|another (?:tool|server)`),
      with: [INSISTS, REDIRECTION],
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
        `${DO_NOT} ${USE} any other ~2 tools?(?! (?:until|before|while|unless))`,
      ),
    },
  ]),
};
