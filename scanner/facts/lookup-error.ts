/** `missing`: the source answered that there is no such thing. `outage`: no usable answer, so worth another try. */
export type LookupFault = 'missing' | 'outage';

/** The message is a clause that completes "Cannot get … from HOST: ". */
export class LookupError extends Error {
  override readonly name: string = 'LookupError';

  constructor(
    readonly fault: LookupFault,
    message: string,
  ) {
    super(message);
  }
}

export function junkAnswer(expected: string): LookupError {
  return new LookupError('outage', `its answer is not ${expected}`);
}

/** For a look-up in which "there is none" is an answer like any other. */
export function unlessMissing(error: unknown): undefined {
  if (error instanceof LookupError && error.fault === 'missing') return undefined;
  throw error;
}
