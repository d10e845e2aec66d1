import { HttpError } from 'react-admin';
import type { ApiError } from '../../core/model/api.js';

const DEADLINE_SECONDS = 30;

export function hasStatus(error: unknown, status: number): boolean {
  return error instanceof HttpError && error.status === status;
}

async function refusalOf(response: Response): Promise<HttpError> {
  // A proxy in front of the gateway answers in its own format.
  const body: Partial<ApiError> | null = await response.json().catch(() => null);
  return new HttpError(
    body?.error?.message ?? `The gateway answered with HTTP ${response.status}.`,
    response.status,
  );
}

async function send(method: string, path: string, body?: object): Promise<Response> {
  const signal = AbortSignal.timeout(DEADLINE_SECONDS * 1000);
  const response = await fetch(`/api/v1/${path}`, {
    method,
    signal,
    // Another site cannot make a browser send this header, so the gateway trusts the cookie only beside it.
    headers: { 'X-Gatehouse-Console': '1', ...(body && { 'Content-Type': 'application/json' }) },
    ...(body && { body: JSON.stringify(body) }),
  }).catch(() => {
    throw new Error(
      signal.aborted
        ? `The gateway did not answer within ${DEADLINE_SECONDS} seconds.`
        : 'The gateway cannot be reached. Check that it is running.',
    );
  });
  if (!response.ok) throw await refusalOf(response);
  return response;
}

export async function request<Answer>(
  method: 'GET' | 'POST' | 'PUT',
  path: string,
  body?: object,
): Promise<Answer> {
  return (await send(method, path, body)).json();
}

export async function remove(path: string): Promise<void> {
  await send('DELETE', path);
}
