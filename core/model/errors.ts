/**
 * A problem that the person running Gatehouse can fix. Its message is shown as it stands, with no
 * stack trace, so it names the cause and the remedy and never holds a secret.
 */
export class OperatorError extends Error {
  override readonly name: string = 'OperatorError';
}

/** Wrong usage or unreadable input: exit code 2 on the command line, HTTP 400 in the API. */
export class InputError extends OperatorError {
  override readonly name: string = 'InputError';
}

export class NotFoundError extends OperatorError {
  override readonly name: string = 'NotFoundError';
}

export class ForbiddenError extends OperatorError {
  override readonly name: string = 'ForbiddenError';
}

/** The request is sound, but the present state rules it out. */
export class ConflictError extends OperatorError {
  override readonly name: string = 'ConflictError';
}

/** A queue is full. The same request may well work a moment later. */
export class BusyError extends OperatorError {
  override readonly name: string = 'BusyError';
}

export function messageOf(error: unknown): string {
  // A connection tried on several addresses fails with an AggregateError that has no text of its own.
  if (error instanceof AggregateError && error.message === '') return messageOf(error.errors[0]);
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system or database error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}
