import type { Role, SignedInUser, TokenSummary } from './api.js';

/** Where an outside user comes from. Issuer and subject alone say who it is. */
interface OutsideIdentity {
  /** The provider's key in the config file, or null where that has since been removed. */
  readonly provider: string | null;
  readonly issuer: string;
  readonly subject: string;
  /** As the provider last gave it, and only for display. */
  readonly email: string | null;
  /** The provider's own groups, as last seen. Mappings turn them into ours. */
  readonly claimedGroups: readonly string[];
}

/** `unmapped` is an outside identity in no group, which gets nothing. */
export type UserState = 'active' | 'disabled' | 'unmapped';

/** What an admin sets. Everybody also has the role `user`, which is never listed. */
export interface UserSettings {
  readonly groups: readonly string[];
  readonly roles: readonly Role[];
  readonly disabled: boolean;
}

export interface UserRecord extends UserSettings {
  readonly id: string;
  readonly name: string;
  /** Send it back with a change, which is refused if somebody else's came first. */
  readonly revision: number;
  readonly state: UserState;
  /** What is in force: the settings, and what mappings add. */
  readonly effective: Pick<UserSettings, 'groups' | 'roles'>;
  readonly outside: OutsideIdentity | null;
  readonly hasPassword: boolean;
  /** The account that local commands act as. It cannot be disabled or lose its role. */
  readonly builtIn: boolean;
  readonly createdAt: string;
  readonly lastSignInAt: string | null;
}

/** A group exists by having a member or a mapping. */
export interface GroupSummary {
  readonly name: string;
  readonly members: readonly string[];
}

/** Whoever has `claim` among the provider's groups gets these groups and roles. */
export interface GroupMapping {
  readonly id: string;
  readonly provider: string;
  readonly claim: string;
  readonly groups: readonly string[];
  readonly roles: readonly Role[];
  readonly managedBy: 'config' | 'api';
}

export interface ProviderSummary {
  readonly name: string;
  readonly label: string;
  readonly issuer: string;
  readonly singleSignOn: boolean;
  readonly acceptsTokens: boolean;
  /** What to register at the provider. */
  readonly redirectUri: string;
}

export interface TokenRecord extends TokenSummary {
  readonly userId: string;
  /** What its maker called it. */
  readonly name: string | null;
  /** Null where it reaches every server that its user may use. */
  readonly servers: readonly string[] | null;
  readonly expiresAt: string | null;
  /** To the minute. */
  readonly lastUsedAt: string | null;
}

/** A client that a user let in through the consent page. */
export interface GrantRecord {
  readonly id: string;
  readonly user: string;
  readonly userId: string;
  /** As the client named itself, so unverified. */
  readonly client: string;
  readonly clientId: string;
  /** The one endpoint that it may use, such as `/servers/files/mcp`. */
  readonly endpoint: string;
  readonly createdAt: string;
  readonly expiresAt: string | null;
  readonly lastUsedAt: string | null;
}

export interface Account extends SignedInUser {
  readonly id: string;
  readonly groups: readonly string[];
  /** `none` where passwords are turned off, and for an outside identity. */
  readonly password: 'set' | 'unset' | 'none';
}

export interface SignInMethods {
  readonly password: boolean;
  readonly providers: readonly { readonly name: string; readonly label: string; readonly url: string }[];
}

/** How a visit to a provider ended, as the sign-in page is told in its address. */
export type SignOnOutcome = 'done' | 'refused' | 'stale' | 'failed' | Exclude<UserState, 'active'>;

/** What the consent page shows. */
export interface AuthorizationRequest {
  readonly client: string;
  /** The host that published the client's details. Null for one that registered itself, for which nobody vouches. */
  readonly publisher: string | null;
  readonly redirectUri: string;
  readonly endpoint: string;
  readonly days: number;
}
