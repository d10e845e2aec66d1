type AccessFault = 'not-connected' | 'no-token' | 'token-refused' | 'scope-missing';

export type UpstreamFault =
  | 'unavailable'
  | 'closed'
  | 'engine-lost'
  | 'timeout'
  | 'too-large'
  | 'protocol'
  | 'http'
  | 'session-lost'
  | 'wrong-era'
  | AccessFault;

/** A server failed us. The message completes "The server …" and is fit for the caller to read. */
export class UpstreamError extends Error {
  override readonly name: string = 'UpstreamError';

  constructor(
    readonly fault: UpstreamFault,
    message: string,
    /** For admins only: the server's own words, which may hold its secrets or speak of other people's calls. */
    readonly detail?: string,
  ) {
    super(message);
  }
}

export class HttpStatusError extends UpstreamError {
  constructor(readonly status: number) {
    const hint =
      status === 401 || status === 403 ? ', so it does not accept the credentials it was given' : '';
    super('http', `answered with HTTP ${status}${hint}`);
  }
}

/** There is no OAuth token for a server, or it does not take the one that there is. */
export class AccessError extends UpstreamError {
  declare readonly fault: AccessFault;
}

/** Whether it is the credentials that failed, which says nothing of anybody else's. */
export function isRefusal(error: unknown): boolean {
  return (
    error instanceof AccessError || (error instanceof HttpStatusError && [401, 403].includes(error.status))
  );
}
