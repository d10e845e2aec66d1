export type UpstreamFault =
  | 'unavailable'
  | 'closed'
  | 'engine-lost'
  | 'timeout'
  | 'too-large'
  | 'protocol'
  | 'http'
  | 'session-lost'
  | 'wrong-era';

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
