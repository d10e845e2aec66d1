import { oneOf, phrases } from '../text/phrases.js';
import { type DesignRule, eachTool } from './rule.js';

const VAGUE = phrases(
  `^${oneOf(`get, set, list, create, add, update, delete, run, exec, execute, do, call, process, handle, query, search, find, fetch, read, write, send, tool, action, function, helper, util, data, info, item, items, thing, main, test, api, request`)}\\d{0,3}$`,
  '^\\d{1,9}$',
  '^[a-z]$',
);

export const vagueName: DesignRule = {
  id: 'vague-name',
  dimension: 'naming',
  severity: 'low',
  points: 60,
  reason: 'Among other servers’ tools, a name such as "run" or "get_data" says nothing.',
  fix: 'Name the action and its object, as in "search_invoices".',
  check: eachTool(({ words }) =>
    words.length > 0 && words.every((word) => VAGUE.test(word))
      ? 'The name does not say what the tool acts on.'
      : undefined,
  ),
};
