import type { ProviderSettings } from '../../core/model/sign-in.js';
import { claimSchema } from '../../core/model/sign-in.js';

const MAX_GROUPS = 2000;

export type Claims = Readonly<Record<string, unknown>>;

/** What a provider says of a person, once its signature is checked. */
export interface Assertion {
  readonly issuer: string;
  readonly subject: string;
  readonly issuedAt: number;
  /** What to call them. It never decides who they are. */
  readonly name: string | undefined;
  readonly email: string | undefined;
  /** Undefined where the claim is absent. */
  readonly groups: readonly string[] | undefined;
}

/** Only text that can be stored and shown as it is. */
function textOf(value: unknown): string | undefined {
  return claimSchema.safeParse(value).data;
}

/** A claim by its whole name, which is often a URL, or else by a path such as `realm_access.roles`. */
export function claimAt(claims: Claims, name: string): unknown {
  const member = (value: unknown, key: string): unknown =>
    typeof value === 'object' && value !== null && Object.hasOwn(value, key)
      ? (value as Claims)[key]
      : undefined;
  return member(claims, name) ?? name.split('.').reduce(member, claims);
}

/** Undefined where it names no usable subject. */
export function assertionOf(
  claims: Claims,
  { issuer, groupsClaim }: ProviderSettings,
): Assertion | undefined {
  const subject = textOf(claims.sub);
  if (subject === undefined || subject.length > 255) return undefined;
  const email = String(claims.email_verified) === 'false' ? undefined : textOf(claims.email);
  const claimed = claimAt(claims, groupsClaim);
  const groups = [claimed]
    .flat()
    .flatMap((group) => textOf(typeof group === 'number' ? String(group) : group) ?? []);
  return {
    issuer,
    subject,
    issuedAt: Math.min(
      typeof claims.iat === 'number' && claims.iat > 0 ? claims.iat * 1000 : Infinity,
      Date.now(),
    ),
    name: textOf(claims.preferred_username) ?? email,
    email,
    groups: claimed === undefined ? undefined : [...new Set(groups)].sort().slice(0, MAX_GROUPS),
  };
}

/** Providers differ on the claim's name, and on whether it is a list. */
export function scopesOf({ scope, scp }: Claims): string[] {
  return [scope, scp].flat().flatMap((value) => (typeof value === 'string' ? value.split(' ') : []));
}
