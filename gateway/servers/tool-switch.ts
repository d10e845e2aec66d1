import type { Effect } from '../../core/model/calls.js';
import { InputError } from '../../core/model/errors.js';
import type { MatchFields, Rule, RuleException } from '../../core/model/policy.js';
import type { SwitchEffect, ToolAccess } from '../../core/model/server-admin.js';
import { quoted } from '../../core/text/printable.js';
import { endOf } from '../policy/compile.js';
import { EFFECTS } from '../policy/decide.js';
import type { Facts } from '../policy/facts.js';
import { compileMatch } from '../policy/match.js';

/**
 * A tool's switch keeps no state of its own. It writes ordinary policy: up to one rule per server and position,
 * and an exception in each general rule that is stricter. Both are known again by this reason.
 */
const REASON = 'an admin set this for the tool';

/** A call to one tool, by nobody in particular. */
export type ToolFacts = Facts & { readonly tool: string };
type Deciding = Rule & { readonly effect: Effect };

function ownId(server: string, effect: string): string {
  return `${server}:${effect}`;
}

/** A rule that someone has since given other matchers is theirs. */
function isOwn({ id, effect, servers, tools, reason, ...others }: Rule, server: string): boolean {
  const isUntouched = reason === REASON && tools !== undefined && Object.keys(others).length === 0;
  return isUntouched && id === ownId(server, effect) && servers?.join() === server;
}

function isOwnException({ reason, servers }: RuleException, server: string): boolean {
  return reason === REASON && servers?.join() === server;
}

/** The rules without what the switches of this server's tools wrote, or of one tool. */
export function withoutSwitches(rules: readonly Rule[], server: string, tool?: string): Rule[] {
  const dropped = <Entry extends MatchFields>(entry: Entry): Entry[] => {
    const tools = entry.tools?.filter((name) => tool !== undefined && name !== tool) ?? [];
    return tools.length > 0 ? [{ ...entry, tools }] : [];
  };
  return rules.flatMap((rule) => {
    if (isOwn(rule, server)) return dropped(rule);
    const { except: before = [], ...rest } = rule;
    if (!before.some((entry) => isOwnException(entry, server))) return [rule];
    const except = before.flatMap((entry) => (isOwnException(entry, server) ? dropped(entry) : [entry]));
    return [except.length > 0 ? { ...rest, except } : rest];
  });
}

function coverageOf(fields: MatchFields, facts: Facts): 'all' | 'some' | 'none' {
  const { users, groups, ...others } = fields;
  if (compileMatch(others)(facts) !== undefined) return 'none';
  return groups === undefined && (users?.includes('*') ?? true) ? 'all' : 'some';
}

/** The rules that apply to every call of the tool, and those that depend on the caller or the arguments. */
function bearingOn(
  rules: readonly Rule[],
  facts: Facts,
  now: number,
): { general: Deciding[]; partial: Deciding[]; excepted: Deciding[] } {
  const found = { general: [] as Deciding[], partial: [] as Deciding[], excepted: [] as Deciding[] };
  for (const rule of rules.filter(
    (candidate): candidate is Deciding => candidate.effect !== 'limit' && !candidate.monitor,
  )) {
    const coverage = coverageOf(rule, facts);
    if (coverage === 'none') continue;
    const exempt = (rule.except ?? [])
      .filter((entry) => now < endOf(entry))
      .map((entry) => coverageOf(entry, facts));
    if (exempt.includes('all')) continue;
    found[coverage === 'all' && rule.when === undefined ? 'general' : 'partial'].push(rule);
    if (exempt.includes('some')) found.excepted.push(rule);
  }
  return found;
}

export function accessOf(rules: readonly Rule[], facts: ToolFacts, now: number): ToolAccess {
  const { general, partial, excepted } = bearingOn(rules, facts, now);
  const grants = (candidates: readonly Rule[]): boolean =>
    candidates.some(({ effect }) => effect === 'allow');
  const granted = grants([...general, ...partial]);
  const strictest = EFFECTS.findLast((effect) => general.some((rule) => rule.effect === effect)) ?? 'allow';
  const effect = granted ? strictest : 'deny';
  const matters = (rule: Deciding): boolean =>
    rule.effect === 'allow'
      ? !grants(general) && effect !== 'deny'
      : EFFECTS.indexOf(rule.effect) > EFFECTS.indexOf(effect);
  const varying = [
    ...partial.filter(matters),
    ...excepted.filter((rule) => rule.effect === effect || rule.effect === 'allow'),
  ];
  return {
    tool: facts.tool,
    effect,
    restrictedBy: general
      .filter((rule) => rule.effect !== 'allow' && !isOwn(rule, facts.server))
      .map(({ id, effect }) => ({ id, effect })),
    granted,
    variesBy: [...new Set(varying.map(({ id }) => id))],
  };
}

/** The rules under which the tool has this effect. Every other tool keeps the one that it had. */
export function withSwitch(
  rules: readonly Rule[],
  facts: ToolFacts,
  wanted: SwitchEffect,
  now: number,
): Rule[] {
  const { server, tool } = facts;
  if (tool.includes('*') || tool !== tool.trim() || tool === '')
    throw new InputError(
      `No pattern matches only the tool ${quoted(tool)}, so write a rule for it in the policy.`,
    );

  const base = withoutSwitches(rules, server, tool);
  if (wanted === 'deny') return withOwnRule(base, facts, 'deny');
  const { restrictedBy, granted } = accessOf(base, facts, now);
  const stricter = restrictedBy.filter(({ effect }) => EFFECTS.indexOf(effect) > EFFECTS.indexOf(wanted));
  let next = base.map((rule) =>
    stricter.some(({ id }) => id === rule.id) ? withOwnException(rule, facts) : rule,
  );
  if (!granted) next = withOwnRule(next, facts, 'allow');
  const isAsked = restrictedBy.some(({ effect }) => effect === 'confirm');
  return wanted === 'confirm' && !isAsked ? withOwnRule(next, facts, 'confirm') : next;
}

function withOwnRule(rules: readonly Rule[], { server, tool }: ToolFacts, effect: SwitchEffect): Rule[] {
  const id = ownId(server, effect);
  const own = rules.find((rule) => rule.id === id);
  if (!own) return [...rules, { id, effect, servers: [server], tools: [tool], reason: REASON }];
  if (!isOwn(own, server))
    throw new InputError(
      `The switch keeps its tools in the rule "${id}", which has been edited. Give that rule another id.`,
    );
  return rules.map((rule) => (rule === own ? { ...own, tools: [...(own.tools ?? []), tool] } : rule));
}

function withOwnException(rule: Rule, { server, tool }: ToolFacts): Rule {
  const { except = [] } = rule;
  const own = except.find((entry) => isOwnException(entry, server) && Object.keys(entry).length === 3);
  const entry = { servers: [server], tools: [...(own?.tools ?? []), tool], reason: REASON };
  return {
    ...rule,
    except: own ? except.map((other) => (other === own ? entry : other)) : [...except, entry],
  };
}
