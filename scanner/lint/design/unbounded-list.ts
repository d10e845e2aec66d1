import { oneOf, phrases } from '../text/phrases.js';
import { type Tool, wordsOf } from '../tool.js';
import { verbOf } from './verbs.js';
import { type DesignRule, eachTool } from './rule.js';

const LIST_VERBS: ReadonlySet<string> = new Set(['list', 'ls', 'search']);
const PAGING = phrases(
  oneOf(`limit, max, maximum, maxresults, top, topk, count, size, num, number of, page, pagesize, perpage,
  cursor, after, offset, skip, take, first, last, next, continuation, pagination, rows, head, tail, n, k`),
);
const STATED_BOUND = phrases(`(?:up to|at most|top|first|latest|last|maximum of|limited to) \\d{1,6}`);

function returnsList({ words }: Tool): boolean {
  const verb = verbOf(words) ?? '';
  return LIST_VERBS.has(verb) || (verb === 'get' && (words.includes('all') || words.at(-1) === 'list'));
}

function isBounded({ parameters, description }: Tool): boolean {
  return (
    STATED_BOUND.test(description) || parameters.some(({ name }) => PAGING.test(wordsOf(name).join(' ')))
  );
}

export const unboundedList: DesignRule = {
  id: 'unbounded-list',
  dimension: 'toolSurface',
  severity: 'medium',
  points: 50,
  reason: 'A result with no limit can fill the context and push the conversation out.',
  fix: 'Add a limit with a default, and a cursor or an offset.',
  check: eachTool((tool) =>
    returnsList(tool) && !isBounded(tool)
      ? 'The tool lists or searches, and no parameter limits or pages its result.'
      : undefined,
  ),
};
