export type ApprovalStatus = 'pending' | 'granted' | 'spent' | 'refused' | 'expired';

/** A call that waits for a person. */
export interface Approval {
  readonly id: string;
  readonly status: ApprovalStatus;
  /** `confirm` needs the caller's own consent, `approve` that of a second person. */
  readonly effect: 'confirm' | 'approve';
  readonly actor: string;
  readonly method: string;
  readonly server: string;
  readonly tool: string | null;
  readonly target: string | null;
  /** JSON text, as it will be sent, apart from the gateway's own secrets. Null once it can no longer be used. */
  readonly argumentsText: string | null;
  readonly argumentsTruncated: boolean;
  readonly rules: readonly {
    readonly id: string;
    readonly reason?: string;
    readonly approvers?: readonly string[];
  }[];
  /** For how long at most the tool may be allowed without asking again. 0 where the rules do not permit that. */
  readonly rememberMinutes: number;
  readonly grantedBy: readonly string[];
  readonly callId: string;
  readonly createdAt: string;
  readonly expiresAt: string;
  /** Whether the person who reads this may grant it, or refuse it. */
  readonly mayGrant: boolean;
  readonly mayRefuse: boolean;
}
