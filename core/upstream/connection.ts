import type { Signal } from '../async/cancellation.js';
import type { JsonObject } from '../json/value.js';
import type { Facet, Question } from '../protocol/capabilities.js';
import type { Reply } from '../protocol/jsonrpc.js';
import type { Era } from '../protocol/revisions.js';
import type { CallTimeouts } from './call-deadline.js';
import type { UpstreamError } from './errors.js';

/** Keyed as the server keyed them. */
export type Questions = ReadonlyMap<string, Question>;
export type Answers = ReadonlyMap<string, Reply>;

/** The caller of one call, as a server may reach it. It stays usable for a while after that call has ended. */
export interface CallContext {
  readonly userId: string;
  /** What was called: a hint for telling whose question it is. */
  readonly target: string;
  readonly facets: readonly Facet[];
  /** The least severe log message that the caller asked for, if it asked. */
  readonly logLevel: string | undefined;
  /** A legacy caller gets logs even without asking. */
  readonly wantsLogs: boolean;
  readonly signal: Signal;
  /** Present if the caller asked for progress. */
  readonly progress?: (params: JsonObject) => void;
  notify(method: string, params: JsonObject): void;
  /** Every question gets an answer, if only an error. */
  ask(questions: Questions, signal: Signal): Promise<Answers>;
}

export interface Call {
  readonly method: string;
  readonly params: JsonObject;
  readonly context: CallContext;
  readonly timeouts: CallTimeouts;
  /** The `Mcp-Param-*` headers, for a modern server over HTTP. */
  readonly mirroredHeaders?: Readonly<Record<string, string>>;
  /** Awaited before each continuation is sent. */
  beforeContinuing(): Promise<void>;
}

export const LIST_CHANGE_NOTICES = {
  tools: 'notifications/tools/list_changed',
  prompts: 'notifications/prompts/list_changed',
  resources: 'notifications/resources/list_changed',
} as const;
export type ChangeKind = keyof typeof LIST_CHANGE_NOTICES;
export const CHANGE_KINDS = Object.keys(LIST_CHANGE_NOTICES) as readonly ChangeKind[];

/** The lists whose entries a call is judged by. */
export const DEFINITION_KINDS: readonly ChangeKind[] = ['tools', 'prompts'];

/** What a connection reports to whoever supervises it. */
export interface ConnectionEvents {
  /** Whose message this is, when the transport does not say. `needs` is set for a question. */
  attribute(needs?: Facet): CallContext | undefined;
  listChanged(kind: ChangeKind): void;
  resourceUpdated(params: JsonObject): void;
  /** Output that reaches no caller. */
  log(text: string): void;
}

/** One open line to a server. The two eras look the same from here, but replies stay in the server's own. */
export interface Connection {
  readonly era: Era;
  /** The result of `initialize` or `server/discover`. */
  readonly hello: JsonObject;
  readonly closed: Promise<UpstreamError>;
  /** A request on a caller's behalf, through all of its rounds. */
  call(call: Call): Promise<Reply>;
  /** A request of the gateway's own, such as a listing. */
  query(method: string, params: JsonObject | undefined, timeoutMs: number): Promise<Reply>;
  subscribe(uri: string, timeoutMs: number): Promise<Reply>;
  unsubscribe(uri: string): void;
  /** False if the server has forgotten us. Asked before a call, which could not be sent a second time. */
  isAlive(): Promise<boolean>;
  rootsChanged(): void;
  close(reason?: UpstreamError): Promise<void>;
}

export function within(ms: number): CallTimeouts {
  return { silenceMs: ms, ceilingMs: ms };
}
