import type { IncomingHttpHeaders } from 'node:http';
import type { Signal } from '../../core/async/cancellation.js';
import type { JsonObject } from '../../core/json/value.js';
import type { RequestId } from '../../core/protocol/jsonrpc.js';
import type { Answers, Questions } from '../../core/upstream/connection.js';
import type { Caller } from '../servers/caller.js';
import type { ManagedServer } from '../servers/managed-server.js';
import type { Scope } from './scope.js';

/** One client request being served, with the ways back to that client. Each era has its own. */
export interface Exchange {
  readonly caller: Caller;
  readonly scope: Scope;
  /** These three are for its span. */
  readonly requestId?: RequestId;
  readonly revision?: string;
  readonly headers?: IncomingHttpHeaders;
  /** Aborts when the client cancels. */
  readonly signal: Signal;
  /** Present if the client asked for progress. Puts the client's own token back. */
  readonly progress?: (params: JsonObject) => void;
  notify(method: string, params: JsonObject): void;
  /** Every question gets an answer in bounded time, if only an error. */
  ask(questions: Questions, signal: Signal): Promise<Answers>;
  /** For a modern client: answers the request with these questions, and keeps nothing of it. */
  readonly askAndEnd?: (questions: Questions, state: string) => void;
  /** Set on the retry that follows `askAndEnd`. */
  readonly returned?: { readonly state: string; readonly answers: JsonObject };
}

export type Asker = Pick<Exchange, 'caller' | 'scope' | 'requestId' | 'revision' | 'headers'>;

/** One client's interest in one resource. It ends when `signal` aborts. */
export interface Watch {
  readonly signal: Signal;
  readonly deliver: (update: JsonObject, from: ManagedServer) => void;
}
