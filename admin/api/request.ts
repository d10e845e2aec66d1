import { HttpError } from 'react-admin';
import type { ApiError } from '../../core/model/api.js';
import type { FieldProblem } from '../../core/model/field-error.js';

const DEADLINE_SECONDS = 30;

export function hasStatus(error: unknown, status: number): boolean {
  return error instanceof HttpError && error.status === status;
}

/** The fields that the gateway found fault with, if it named any. */
export function problemsOf(error: unknown): readonly FieldProblem[] {
  return (error instanceof HttpError && error.body?.fields) || [];
}

/** For a fault that the page found itself, so that it is shown as the gateway's are. */
export function refusedFields(fields: readonly FieldProblem[]): HttpError {
  return new HttpError(fields.map(({ message }) => message).join('\n'), 400, { fields });
}

/** For `catch`, where a refusal that names no field can only be about this one. */
export function asProblemOf(path: string): (error: Error) => never {
  return (error) => {
    const isRefusal = (hasStatus(error, 400) || hasStatus(error, 409)) && problemsOf(error).length === 0;
    throw isRefusal ? refusedFields([{ path, message: error.message }]) : error;
  };
}

/** A path with a query, which leaves out what has no value. */
export function withQuery(
  path: string,
  query: Readonly<Record<string, string | number | boolean | null | undefined>>,
): string {
  const given = Object.entries(query)
    .map(([key, value]) => [key, String(value ?? '').trim()])
    .filter(([, value]) => value !== '');
  return given.length === 0 ? path : `${path}?${new URLSearchParams(given)}`;
}

async function refusalOf(response: Response): Promise<HttpError> {
  // A proxy in front of the gateway answers in its own format.
  const body: Partial<ApiError> | null = await response.json().catch(() => null);
  return new HttpError(
    body?.error?.message ?? `The gateway answered with HTTP ${response.status}.`,
    response.status,
    body?.error,
  );
}

async function send(
  method: string,
  path: string,
  body?: object,
  seconds = DEADLINE_SECONDS,
): Promise<Response> {
  const signal = AbortSignal.timeout(seconds * 1000);
  const response = await fetch(`/api/v1/${path}`, {
    method,
    signal,
    // Another site cannot make a browser send this header, so the gateway trusts the cookie only beside it.
    headers: { 'X-Gatehouse-Console': '1', ...(body && { 'Content-Type': 'application/json' }) },
    ...(body && { body: JSON.stringify(body) }),
  }).catch(() => {
    throw new Error(
      signal.aborted
        ? `The gateway did not answer within ${seconds} seconds.`
        : 'The gateway cannot be reached. Check that it is running.',
    );
  });
  if (!response.ok) throw await refusalOf(response);
  return response;
}

export async function request<Answer>(
  method: 'GET' | 'POST' | 'PUT' | 'DELETE',
  path: string,
  body?: object,
  deadlineSeconds?: number,
): Promise<Answer> {
  const response = await send(method, path, body, deadlineSeconds);
  return response.status === 204 ? (undefined as Answer) : response.json();
}

export async function remove(path: string): Promise<void> {
  await send('DELETE', path);
}
