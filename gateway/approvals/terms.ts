import type { Json } from '../../core/json/value.js';
import { digestOf } from '../../core/json/write.js';
import type { Approval } from '../../core/model/consent.js';
import type { CallState, CallSubject } from '../audit/call-log.js';
import type { User } from '../identity/principal.js';
import type { Verdict } from '../policy/decide.js';

/** What a consent is for. It serves no call whose terms differ in anything. */
export interface Terms extends Pick<Approval, 'effect' | 'rules' | 'rememberMinutes'> {
  readonly binding: string;
  readonly allowance: string;
}

/** What is stored of a request for consent, beside its arguments. */
export interface Summary extends Pick<
  Approval,
  'effect' | 'rules' | 'rememberMinutes' | 'argumentsTruncated'
> {
  /** The call's record so far, so that a refusal or an expiry can complete it. */
  readonly call: Omit<CallSubject, 'time' | 'arguments'> & { readonly time: string };
  readonly state: CallState;
}

export function termsOf(call: CallSubject, args: Json | undefined, verdict: Verdict): Terms {
  const effect = verdict.effect === 'approve' ? 'approve' : 'confirm';
  const rules = verdict.rules.map(({ id, reason, approvers }) => ({ id, reason, approvers }));
  const rememberMinutes = Math.min(...verdict.rules.map((rule) => rule.rememberMinutes ?? 0));
  const { actorId, serverId, method, tool, target, fingerprint } = call;
  const demands = rules.map(({ id, approvers }) => ({ id, approvers }));
  const allowance = digestOf({
    actorId,
    serverId,
    method,
    tool,
    target,
    fingerprint,
    effect,
    demands,
    rememberMinutes,
  });
  return { effect, rules, rememberMinutes, allowance, binding: digestOf([allowance, args ?? {}]) };
}

function isApprover({ roles }: User): boolean {
  return roles.includes('admin') || roles.includes('approver');
}

/** The rules that this person's word would satisfy. For `approve` the caller's own never counts, whatever their role. */
export function rulesSatisfiedBy(person: User, { effect, rules, call }: Summary): string[] {
  const isCaller = person.id === call.actorId;
  const satisfies = (approvers: readonly string[] | undefined): boolean => {
    if (effect === 'confirm') return isCaller || isApprover(person);
    return (
      !isCaller && (approvers ? approvers.some((group) => person.groups.includes(group)) : isApprover(person))
    );
  };
  return rules.filter(({ approvers }) => satisfies(approvers)).map(({ id }) => id);
}

export function mayRefuse(person: User, summary: Summary): boolean {
  return (
    person.id === summary.call.actorId ||
    person.roles.includes('admin') ||
    rulesSatisfiedBy(person, summary).length > 0
  );
}

export function maySee(person: User, summary: Summary): boolean {
  return person.roles.includes('auditor') || mayRefuse(person, summary);
}

/** Completes "It waits for …". */
export function whoMustConsent({ effect, rules }: Pick<Terms, 'effect' | 'rules'>): string {
  if (effect === 'confirm') return "the user's confirmation";
  const people = rules.map(({ approvers }) =>
    approvers ? `someone else in ${approvers.join(' or ')}` : 'another person who is an approver',
  );
  return `approval by ${[...new Set(people)].join(' and by ')}`;
}
