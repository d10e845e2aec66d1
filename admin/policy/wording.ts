import type { Effect } from '../../core/model/calls.js';
import type { MatchFields, PolicedMethod, RiskClass, Rule, RuleException } from '../../core/model/policy.js';
import type { SafetyBand } from '../../core/model/scores.js';
import { countOf } from '../components/count.js';
import type { Status } from '../components/status-chip.js';

export const EFFECTS: Record<Rule['effect'], Status & { readonly meaning: string }> = {
  allow: { label: 'Allow', tone: 'success', meaning: 'Allow it, unless a stricter rule matches too' },
  confirm: { label: 'Confirm', tone: 'warning', meaning: 'Ask the caller to confirm' },
  approve: { label: 'Approve', tone: 'warning', meaning: 'Wait for a second person to approve' },
  deny: { label: 'Deny', tone: 'error', meaning: 'Deny it' },
  limit: { label: 'Limit', tone: 'info', meaning: 'Limit how often it may happen' },
};

/** What an effect means for one call. */
export const VERDICTS: Record<Effect, Status> = {
  allow: { label: 'Allowed', tone: 'success' },
  confirm: { label: 'Needs confirmation', tone: 'warning' },
  approve: { label: 'Needs approval', tone: 'warning' },
  deny: { label: 'Denied', tone: 'error' },
};

export const RISKS: Record<RiskClass, string> = {
  read: 'Reads',
  write: 'Writes',
  destructive: 'May destroy',
};

export const SAFETY_BANDS: Record<SafetyBand, string> = {
  safe: 'Safe',
  caution: 'Caution',
  risk: 'Risk',
  unscored: 'Unscored',
};

export const METHODS: Record<PolicedMethod, string> = {
  'tools/call': 'The client calls a tool',
  'resources/read': 'The client reads a resource',
  'resources/subscribe': 'The client watches a resource',
  'prompts/get': 'The client gets a prompt',
  'completion/complete': 'The client asks for a completion',
  'elicitation/create': 'A server asks the user',
  'sampling/createMessage': 'A server uses the client’s model',
  'roots/list': 'A server lists the client’s folders',
};

const ANY = new Intl.ListFormat('en', { type: 'disjunction' });
const ALL = new Intl.ListFormat('en');
const anyOf = (names: readonly string[]): string => ANY.format(names.map((name) => `“${name}”`));
const lower = (text: string): string => text.charAt(0).toLowerCase() + text.slice(1);

type Match = Required<MatchFields>;

const PHRASES: { [Key in keyof Match]: (value: Match[Key]) => string } = {
  methods: (methods) => ANY.format(methods.map((method) => lower(METHODS[method]))),
  users: (names) => `the user is ${anyOf(names)}`,
  groups: (names) => `the user is in ${anyOf(names)}`,
  servers: (names) => `the server is ${anyOf(names)}`,
  tools: (names) => `the tool is ${anyOf(names)}`,
  resources: (names) => `the resource is ${anyOf(names)}`,
  prompts: (names) => `the prompt is ${anyOf(names)}`,
  risk: (classes) => `the call ${ANY.format(classes.map((risk) => lower(RISKS[risk])))}`,
  annotations: (hints) =>
    `the tool declares ${ALL.format(Object.entries(hints).map(([hint, value]) => `${hint} ${value}`))}`,
  safetyBelow: (score) => `the server’s Safety is below ${score}`,
  floorBelow: (score) => `the server’s Safety could be below ${score}`,
  qualityBelow: (score) => `the server’s Quality is below ${score}`,
  bands: (bands) => `the server’s Safety band is ${anyOf(bands)}`,
  flags: (flags) => `the server is flagged ${anyOf(flags)}`,
  vulnerabilities: (severities) => `the server has a vulnerability of ${ANY.format(severities)} severity`,
  installScripts: (has) => `the package has ${has ? '' : 'no '}install scripts`,
  sandboxed: (is) => `the server is ${is ? '' : 'not '}sandboxed`,
  elicitation: (modes) =>
    `a server ${ANY.format(modes.map((mode) => (mode === 'url' ? 'sends the user to a web page' : 'shows the user a form')))}`,
};

/** A phrase for each field that is set, such as "the server is “files”". */
export function conditionsOf(fields: MatchFields): string[] {
  const phraseFor = <Key extends keyof Match>(key: Key): string[] =>
    fields[key] === undefined ? [] : [PHRASES[key]((fields as Match)[key])];
  return (Object.keys(PHRASES) as (keyof Match)[]).flatMap(phraseFor);
}

function actionOf({
  effect,
  approvers,
  rememberMinutes,
  calls = 0,
  seconds = 0,
  per = ['user'],
}: Rule): string {
  const actions: Record<Rule['effect'], string> = {
    allow: 'Allows',
    deny: 'Denies',
    confirm: `Asks the caller to confirm${rememberMinutes ? `, for up to ${countOf(rememberMinutes, 'minute')} at a time,` : ''}`,
    approve: `Needs a second person${approvers ? ` in ${anyOf(approvers)}` : ''} for`,
    limit: `Permits ${countOf(calls, 'call')} in ${countOf(seconds, 'second')} ${per.length > 0 ? `per ${ALL.format(per)}` : 'in all'}, counting`,
  };
  return actions[effect];
}

export function sentenceOf(rule: Rule): string {
  const conditions = [...conditionsOf(rule), ...(rule.when ? [rule.when] : [])];
  return `${actionOf(rule)} every request${conditions.length > 0 ? ` where ${ALL.format(conditions)}` : ''}.`;
}

export function exceptionOf(exception: RuleException): string {
  const { reason, until } = exception;
  return `Except where ${ALL.format(conditionsOf(exception))}${until ? `, until ${until}` : ''}: ${reason}`;
}
