import type { Dispatcher } from 'undici';
import { PRODUCT } from '../../core/config/product.js';
import { codeOf } from '../../core/model/errors.js';
import { ADDRESS_REFUSED, guardedDispatcher, type Reach } from '../../core/net/guarded-dispatcher.js';
import { listOnce } from './list-once.js';
import { unsupported, type Verdict } from './verdict.js';

export const START_TEST_USER_AGENT = `${PRODUCT.title}-StartTest/${PRODUCT.version} (lists tools, never calls one)`;

const PLACEHOLDER = /\{[^{}]*\}|<[^<>]*>|%7B\w+%7D|\bYOUR[_-][A-Z]/;
const DEMANDS: Readonly<Record<number, string>> = { 401: 'a login', 402: 'a payment', 403: 'a login' };

export interface HostedTest {
  readonly url: string;
  readonly reach: Reach;
  readonly hostEnv: NodeJS.ProcessEnv;
  readonly seconds: number;
  readonly signal: AbortSignal;
}

export async function testHosted({ url, reach, hostEnv, seconds, signal }: HostedTest): Promise<Verdict> {
  if (PLACEHOLDER.test(url)) return unsupported('Its URL has a placeholder that only its user can fill in.');
  if (!URL.canParse(url) || !/^https?:/i.test(url))
    return unsupported('Its address is not an http or https URL.');

  const guarded = guardedDispatcher(reach, hostEnv);
  const traffic: Traffic = { statuses: new Set(), wasRefused: false };
  const headers = { 'user-agent': START_TEST_USER_AGENT };
  const address = {
    kind: 'remote',
    url: new URL(url),
    headers,
    dispatcher: watched(guarded, traffic),
  } as const;
  const verdict = await listOnce(address, seconds, signal).finally(() => guarded.destroy());
  return verdict.outcome === 'verified' ? verdict : (explain(traffic, reach) ?? verdict);
}

/** What the transports' errors leave out: after a fallback to SSE, they report the first refusal alone. */
interface Traffic {
  readonly statuses: Set<number>;
  wasRefused: boolean;
}

function watched(dispatcher: Dispatcher, traffic: Traffic): Dispatcher {
  async function request(options: Dispatcher.RequestOptions): Promise<Dispatcher.ResponseData> {
    const response = await dispatcher.request(options).catch((error: unknown) => {
      traffic.wasRefused ||= codeOf(error) === ADDRESS_REFUSED;
      throw error;
    });
    traffic.statuses.add(response.statusCode);
    return response;
  }
  // The transports call nothing else.
  return { request } as Dispatcher;
}

function explain({ statuses, wasRefused }: Traffic, reach: Reach): Verdict | undefined {
  if (wasRefused)
    return unsupported(
      `Its address is ${reach === 'public' ? 'not public' : 'link-local'}, so it was not contacted.`,
    );
  const demand = [...statuses].find((status) => status in DEMANDS);
  if (demand)
    return { outcome: 'needs-credentials', reason: `It asks for ${DEMANDS[demand]} (HTTP ${demand}).` };
  const onlyRedirects = statuses.size > 0 && [...statuses].every((status) => status > 300 && status < 400);
  return onlyRedirects ? unsupported('It redirects to another address. Test that one instead.') : undefined;
}
