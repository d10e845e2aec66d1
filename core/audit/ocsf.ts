import { isIP } from 'node:net';
import { PRODUCT } from '../config/product.js';
import type { AuditAction, EventRecord } from '../model/audit.js';
import type { CallRecord, Decision } from '../model/calls.js';

// The Open Cybersecurity Schema Framework, 1.3.0. What it has no place for goes under `unmapped`.

const API_ACTIVITY = { category_uid: 6, class_uid: 6003, class_name: 'API Activity' };
const AUTHENTICATION = { category_uid: 3, class_uid: 3002, class_name: 'Authentication' };
const NETWORK_ACTIVITY = { category_uid: 4, class_uid: 4001, class_name: 'Network Activity' };

const ACTIVITY = { Create: 1, Read: 2, Update: 3, Delete: 4, Logon: 1, Open: 1, Refuse: 5 };
const OTHER = 99;
const STATUS = { Unknown: 0, Success: 1, Failure: 2 };
const GATEWAY = { name: 'gatehouse' };

/** The last word of an action or a method says what it does. */
const VERBS: Readonly<Record<string, RegExp>> = {
  Create: /\.(create|add)$/,
  Read: /[./](read|get|list|exported)$/,
  Update: /\.(set|upgrade|grants|classes|rotate|load|accept)$/,
  Delete: /\.(remove|revoke|erased)$/,
};

type CallFacts = Pick<CallRecord, 'method' | 'decision'> &
  Partial<Pick<CallRecord, 'client' | 'session' | 'tool' | 'target' | 'reason' | 'outcome' | 'durationMs'>>;

type Parties = Pick<EventRecord, 'actor' | 'actorId' | 'server'>;

export function isWarning(action: AuditAction): boolean {
  return /\.(denied|failed|blocked|raised|refused)$/.test(action);
}

/** A call with its latest decision. The arguments stay text, so that their numbers keep their digits. */
export function ocsfOfCall(call: CallRecord): object {
  const { id, time, actor: _a, actorId: _i, server: _s, method: _m, ...unmapped } = call;
  return {
    ...base(time, call.decision === 'denied', { uid: id, correlation_uid: id }),
    ...ofCall(call, call, id),
    unmapped,
  };
}

/** `log` is the name of the log, where it is known. */
export function ocsfOfEvent(event: EventRecord, log?: string): object {
  const { position, time, action, callId, details } = event;
  const metadata = {
    uid: log === undefined ? undefined : `${log}/${position}`,
    log_name: log,
    sequence: position,
    event_code: action,
    correlation_uid: callId ?? undefined,
  };
  return { ...base(time, isWarning(action), metadata), ...classOf(event), unmapped: details };
}

function classOf(event: EventRecord): object {
  const { action, details, callId } = event;
  if (action.startsWith('call.')) return ofCall(details as CallFacts, event, callId ?? undefined);
  const status = statusOf(/\.(failed|blocked)$/.test(action) ? 'Failure' : 'Success');
  if (action.startsWith('login.')) {
    const source = details.address === undefined ? undefined : endpointOf(details.address);
    return {
      ...typed(AUTHENTICATION, 'Logon'),
      ...status,
      user: userOf(event) ?? { name: 'unknown', type_id: 0 },
      service: GATEWAY,
      src_endpoint: source,
    };
  }
  if (action.startsWith('egress.')) {
    return {
      ...typed(NETWORK_ACTIVITY, action === 'egress.allowed' ? 'Open' : 'Refuse'),
      ...status,
      src_endpoint: { uid: event.serverId },
      dst_endpoint: { ...endpointOf(details.host), port: details.port },
    };
  }
  return {
    ...typed(API_ACTIVITY, verbOf(action)),
    ...status,
    actor: event.actor === null ? { app_name: GATEWAY.name } : { user: userOf(event) },
    api: { operation: action, service: GATEWAY },
    src_endpoint: { name: 'unknown' },
    resources: event.server === null ? undefined : [{ type: 'server', name: event.server }],
  };
}

function ofCall(call: CallFacts, parties: Parties, id: string | undefined): object {
  const { method, decision, outcome } = call;
  const name = call.tool ?? call.target;
  return {
    ...typed(API_ACTIVITY, verbOf(method)),
    ...statusOf(statusOfCall(decision, outcome)),
    status_code: outcome ?? decision,
    status_detail: call.reason ?? undefined,
    duration: call.durationMs ?? undefined,
    actor: {
      user: userOf(parties),
      app_name: call.client ?? undefined,
      session: call.session ? { uid: call.session } : undefined,
    },
    api: {
      operation: method,
      service: parties.server === null ? undefined : { name: parties.server },
      request: { uid: id },
    },
    src_endpoint: { name: call.client ?? 'unknown' },
    resources: name ? [{ name, type: call.tool ? 'tool' : 'target' }] : undefined,
  };
}

function statusOfCall(decision: Decision, outcome: CallFacts['outcome']): keyof typeof STATUS {
  if (outcome === 'ok') return 'Success';
  return decision === 'denied' || outcome === 'error' || outcome === 'cancelled' ? 'Failure' : 'Unknown';
}

function base(time: string, warns: boolean, metadata: object): object {
  const product = { name: 'Gatehouse', vendor_name: 'Gatehouse', version: PRODUCT.version };
  return {
    time: Date.parse(time),
    severity_id: warns ? 2 : 1,
    metadata: { version: '1.3.0', product, ...metadata },
  };
}

function typed(eventClass: typeof API_ACTIVITY, activity: string): object {
  const id = Object.hasOwn(ACTIVITY, activity) ? ACTIVITY[activity as keyof typeof ACTIVITY] : OTHER;
  return {
    ...eventClass,
    activity_id: id,
    activity_name: activity,
    type_uid: eventClass.class_uid * 100 + id,
  };
}

function verbOf(operation: string): string {
  return Object.entries(VERBS).find(([, ending]) => ending.test(operation))?.[0] ?? operation;
}

function statusOf(status: keyof typeof STATUS): object {
  return { status, status_id: STATUS[status] };
}

function userOf({ actor, actorId }: Parties): object | undefined {
  return actor === null ? undefined : { name: actor, uid: actorId };
}

function endpointOf(host: unknown): object {
  return typeof host === 'string' && isIP(host) ? { ip: host } : { name: host };
}
