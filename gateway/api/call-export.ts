import { Readable } from 'node:stream';
import { z } from 'zod';
import type { CallRecord } from '../../core/model/calls.js';
import type { Audit } from '../audit/audit.js';
import { callQuerySchema } from '../audit/reading/queries.js';
import { type ApiRoute, apiRoute, READERS } from './route.js';

/** A download that takes nothing for this long is ended. */
const STALL_MS = 60_000;
/** Without it, Excel reads UTF-8 as the system's code page. */
const BYTE_ORDER_MARK = '\uFEFF';

const formatSchema = z.enum(['csv', 'jsonl', 'ocsf']);
type Format = z.output<typeof formatSchema>;

const FILES: Record<Format, { readonly name: string; readonly type: string }> = {
  csv: { name: 'gatehouse-calls.csv', type: 'text/csv; charset=utf-8' },
  jsonl: { name: 'gatehouse-calls.jsonl', type: 'application/x-ndjson' },
  ocsf: { name: 'gatehouse-calls.ocsf.jsonl', type: 'application/x-ndjson' },
};

export function callExportRoute(audit: Audit): ApiRoute {
  return apiRoute({
    method: 'GET',
    path: '/calls/export',
    summary: 'Download every call that matches, newest first',
    access: READERS,
    query: callQuerySchema
      .omit({ limit: true, cursor: true })
      .extend({ format: formatSchema.default('csv') }),
    handle({ query: { format, ...filters }, principal, reply }) {
      const { name, type } = FILES[format];
      reply.raw.setTimeout(STALL_MS, () => reply.raw.destroy());
      reply.headers({ 'content-type': type, 'content-disposition': `attachment; filename="${name}"` });
      // A failure midway cuts the connection, so part of a file cannot pass as the whole.
      return Readable.from(linesOf(audit.readCalls(filters, principal().user), format));
    },
  });
}

async function* linesOf(calls: AsyncIterable<CallRecord>, format: Format): AsyncGenerator<string> {
  const { csvOf, jsonLineOf } = await import('../../core/records/formats.js');
  const { CALL_FORMATS } = await import('../../core/records/call-formats.js');
  if (format === 'csv') yield `${BYTE_ORDER_MARK}${CALL_FORMATS.csvColumns.join()}\n`;
  for await (const call of calls)
    yield `${format === 'csv' ? csvOf([call], CALL_FORMATS) : jsonLineOf(call, format === 'ocsf', CALL_FORMATS)}\n`;
}
