import type { CompiledRule, Policy } from './compile.js';
import type { Facts } from './facts.js';

/** In rules and characters, about 4 MB. Past it, the lists of a policy are made anew. */
const MAX_KEPT = 500_000;

interface Shortlists {
  readonly byNames: Map<string, readonly CompiledRule[]>;
  size: number;
}

const kept = new WeakMap<Policy, Shortlists>();

/** The rules that can concern this caller and this tool. Most name others, and are passed over from then on. */
export function shortlistOf(policy: Policy, facts: Facts): readonly CompiledRule[] {
  const key = JSON.stringify([facts.user, facts.groups, facts.server, facts.tool]);
  let lists = kept.get(policy);
  const known = lists?.byNames.get(key);
  if (known) return known;

  if (!lists || lists.size > MAX_KEPT) kept.set(policy, (lists = { byNames: new Map(), size: 0 }));
  const shortlist = policy.filter((compiled) => compiled.names(facts));
  lists.byNames.set(key, shortlist);
  lists.size += shortlist.length + key.length;
  return shortlist;
}
