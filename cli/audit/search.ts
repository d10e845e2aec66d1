import { setTimeout as sleep } from 'node:timers/promises';
import type { AuditStatus, EventPage, EventRecord } from '../../core/model/audit.js';
import type { CallChanges, CallPage, CallRecord, CallWithResult } from '../../core/model/calls.js';
import { serverOfName } from '../../gateway/servers/exposed-names.js';
import { AdminApi, type AdminOptions, path } from '../admin-api.js';
import { CALL_LAYOUT, describeCall } from '../call-formats.js';
import { note, print, printJson } from '../output.js';
import { EVENT_LAYOUT } from './event-formats.js';
import type { ListOptions } from './options.js';
import { printRecords } from './print-records.js';

const PAGE_SIZE = 200;
/** How many calls a search by text decrypts, unless it is asked for all. */
const MAX_EXAMINED = 100_000;
const FOLLOW_POLL_MS = 500;

type Filters = Readonly<Record<string, string | undefined>>;

interface Page<Item> {
  readonly items: readonly Item[];
  readonly nextCursor: string | null;
  readonly examined?: number;
}

export async function searchCalls(
  options: ListOptions & { readonly follow?: boolean; readonly tool?: string },
): Promise<void> {
  const { data, json, format, limit, all, user, actor, follow, ...rest } = options;
  const api = await AdminApi.connect({ data });
  const filters = { ...rest, actor: user ?? actor };
  const pages = follow
    ? followed(api, filters, limit)
    : paged(all ? Infinity : limit, async (paging) => {
        const page = await api.get<CallPage>('/calls', { ...filters, ...paging });
        return { ...page, items: page.calls };
      });
  const whenEmpty = CALL_LAYOUT.whenEmpty + adviceOnTool(options.tool);
  await printRecords(pages, json ? 'json' : format, { ...CALL_LAYOUT, whenEmpty });
}

/** The name that a client shows is not the one on record. */
function adviceOnTool(tool = ''): string {
  const server = serverOfName(tool);
  if (server === undefined) return '';
  return ` Calls are recorded under the server's own name for a tool. Try: --server ${server} --tool ${tool.slice(`${server}__`.length)}`;
}

export async function showCall(id: string, options: AdminOptions): Promise<void> {
  const call = await (await AdminApi.connect(options)).get<CallWithResult>(path`/calls/${id}`);
  await (options.json ? printJson(call) : print(describeCall(call)));
}

export async function searchEvents({
  data,
  json,
  format,
  limit,
  all,
  user,
  actor,
  ...filters
}: ListOptions): Promise<void> {
  const api = await AdminApi.connect({ data });
  const pages = paged<EventRecord>(all ? Infinity : limit, async (paging) => {
    const page = await api.get<EventPage>('/audit/events', { ...filters, actor: user ?? actor, ...paging });
    return { ...page, items: page.events };
  });
  await printRecords(pages, json ? 'json' : format, EVENT_LAYOUT);
}

async function* paged<Item>(
  limit: number,
  fetchPage: (paging: { cursor?: string; limit: number }) => Promise<Page<Item>>,
): AsyncGenerator<readonly Item[]> {
  for (let cursor: string | undefined, left = limit, examined = 0; ;) {
    const page = await fetchPage({ cursor, limit: Math.min(left, PAGE_SIZE) });
    yield page.items;
    if (page.nextCursor === null) return;
    [cursor, left, examined] = [page.nextCursor, left - page.items.length, examined + (page.examined ?? 0)];
    if (left === 0) return note(`These are the newest ${limit}. Add --all or a larger --limit for more.`);
    if (examined >= MAX_EXAMINED && limit !== Infinity) {
      return note(
        `Only the newest ${examined} calls were searched. Narrow the filters, or add --all to search on.`,
      );
    }
  }
}

/** The latest calls, oldest first, and then each call whenever its state changes. */
async function* followed(
  api: AdminApi,
  filters: Filters,
  limit: number,
): AsyncGenerator<readonly CallRecord[]> {
  let from = (await api.get<AuditStatus>('/audit/status')).events;
  const { calls: latest } = await api.get<CallPage>('/calls', {
    ...filters,
    limit: Math.min(limit, PAGE_SIZE),
  });
  // Those that changed since `from` come with the first poll.
  yield latest.filter(({ events }) => (events.at(-1) ?? 0) < from).reverse();
  for (;;) {
    const { calls, next, more } = await api.get<CallChanges>('/calls/changes', { ...filters, from });
    yield calls;
    from = next;
    if (!more) await sleep(FOLLOW_POLL_MS);
  }
}
