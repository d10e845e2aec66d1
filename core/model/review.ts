export const REVIEW_PROFILES = ['generic', 'toolhive'] as const;
export type ReviewProfile = (typeof REVIEW_PROFILES)[number];

export type ReviewVerdict = 'APPROVE' | 'REQUEST_CHANGES' | 'REJECT';
export type ReviewSeverity = 'required' | 'expected' | 'weighed';
export type ReviewSection = 'spec' | 'security' | 'repository' | 'remote' | 'toolhive' | 'update';

export interface ReviewFinding {
  readonly rule: string;
  readonly severity: ReviewSeverity;
  /** It may quote the file, the repository or the server, so show it as text. */
  readonly message: string;
  readonly fix: string;
}

interface UncheckedRule {
  readonly rule: string;
  readonly severity: ReviewSeverity;
  readonly reason: string;
}

/** How one rule came out. Rules that do not apply to the server are left out. */
export interface ReviewCheck {
  readonly rule: string;
  readonly title: string;
  readonly section: ReviewSection;
  readonly severity: ReviewSeverity;
  /** `inherited`: it fails, but no worse than the older file did. */
  readonly status: 'pass' | 'fail' | 'unchecked' | 'inherited';
  readonly note: string;
}

export interface Review {
  readonly server: {
    readonly name: string;
    readonly version: string;
    /** Such as `npm package, remote`. */
    readonly type: string;
    readonly repository: string | null;
  };
  readonly profile: ReviewProfile;
  readonly scope: 'new' | 'listed' | 'version-update' | 'config-change';
  /** If so, the verdict covers the file alone. */
  readonly offline: boolean;
  readonly verdict: ReviewVerdict;
  /** Why, in a sentence or two. */
  readonly summary: string;
  /** The most severe first. */
  readonly findings: readonly ReviewFinding[];
  readonly unchecked: readonly UncheckedRule[];
  /** Findings that the older file had too. They do not count against an update. */
  readonly inherited: readonly ReviewFinding[];
  /** What differs from the older file, a sentence each. */
  readonly changes: readonly string[];
  readonly checks: readonly ReviewCheck[];
}

/** A parsed server.json, or a bare package or URL, written as in the config file. */
export type ReviewTarget =
  | { readonly serverJson: unknown }
  | { readonly npm: string }
  | { readonly pypi: string }
  | { readonly url: string };

export interface ReviewOptions {
  readonly profile?: ReviewProfile;
  /** The entry is in ToolHive's registry already. */
  readonly listed?: boolean;
  readonly offline?: boolean;
  /** The parsed server.json that this one replaces. */
  readonly against?: unknown;
  /** Lets a server.json's remotes be contacted at private and loopback addresses. */
  readonly allowPrivate?: boolean;
}

export type ReviewRequest = ReviewTarget & ReviewOptions;

/** The reviewer as the gateway sees it. */
export interface Reviews {
  review(request: ReviewRequest): Promise<Review>;
}
