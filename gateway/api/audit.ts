import { pipeline } from 'node:stream/promises';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { PublicKey } from '../../core/audit/checkpoint.js';
import { MAX_EARLIER_CHECKPOINTS } from '../../core/audit/earlier.js';
import type { Database } from '../../core/db/database.js';
import { storable } from '../../core/text/printable.js';
import type { Background } from '../audit/background.js';
import type { Evidence } from '../audit/evidence/evidence.js';
import type { StandingCheck } from '../audit/evidence/standing-check.js';
import { searchEvents } from '../audit/reading/event-search.js';
import { eventQuerySchema, position } from '../audit/reading/queries.js';
import type { Sealer } from '../audit/sealing/sealer.js';
import { ADMINS, type ApiRoute, apiRoute, READERS } from './route.js';

/** A download that takes nothing for this long is ended, and with it the snapshot that it holds. */
const STALL_MS = 60_000;

const exportQuerySchema = z
  .strictObject({
    event: position.optional(),
    call: z.guid('expected the id of a call').toLowerCase().optional(),
    payloads: z.stringbool().default(true),
  })
  .refine(
    ({ event, call }) => event === undefined || call === undefined,
    'give an event or a call, not both',
  );

const verifySchema = z.strictObject({
  key: z.string().max(1000).optional(),
  checkpoints: z.array(z.string().max(100_000)).max(MAX_EARLIER_CHECKPOINTS).default([]),
});

export interface AuditRouteOptions {
  readonly database: Database;
  readonly sealer: Sealer;
  readonly evidence: Evidence;
  readonly standingCheck: StandingCheck;
  readonly background: Background;
  /** Removes the copies of a person's arguments that are kept outside the log. */
  readonly eraseElsewhere: (userId: string) => Promise<void>;
}

export function auditRoutes(options: AuditRouteOptions): ApiRoute[] {
  const { database, sealer, evidence, standingCheck, background, eraseElsewhere } = options;
  return [
    apiRoute({
      method: 'GET',
      path: '/audit/events',
      summary: 'Search all that is recorded besides calls, newest first',
      access: READERS,
      query: eventQuerySchema,
      async handle({ query }) {
        await sealer.freshen();
        return searchEvents(database, query);
      },
    }),
    apiRoute({
      method: 'GET',
      path: '/audit/status',
      summary: "Show the log's public key, its latest checkpoint and how far each sink has come",
      access: READERS,
      handle: () => background.status(),
    }),
    apiRoute({
      method: 'GET',
      path: '/audit/export',
      summary: 'Download the log, or single events with their proofs, as a bundle',
      access: READERS,
      query: exportQuerySchema,
      async handle({ query, principal, reply }) {
        await evidence.export(query, principal().user, (bundle) => stream(bundle, reply));
        // The answer has been sent, and returning nothing would send another.
        return null;
      },
    }),
    apiRoute({
      method: 'POST',
      path: '/audit/verify',
      summary: 'Check the whole log in the database',
      access: READERS,
      body: verifySchema,
      async handle({ body: { key, checkpoints } }) {
        const result = await evidence.verify(key === undefined ? key : PublicKey.parse(key), checkpoints);
        // A key or a checkpoint of some other log says nothing about this one.
        const isBroughtWrong =
          result.damage?.kind === 'signature' && (key !== undefined || checkpoints.length > 0);
        if (!isBroughtWrong) await standingCheck.keep(result);
        return result;
      },
    }),
    apiRoute({
      method: 'GET',
      path: '/audit/verification',
      summary: 'Show how the latest check of the whole log came out',
      access: READERS,
      handle: async () => ({ latest: await standingCheck.latest() }),
    }),
    apiRoute({
      method: 'POST',
      path: '/audit/prune',
      summary: 'Apply the retention settings now',
      access: ADMINS,
      handle: ({ principal }) => background.retention.prune(principal().user),
    }),
    apiRoute({
      method: 'POST',
      path: '/audit/erase',
      summary: "Erase the arguments and results of one user's calls",
      access: ADMINS,
      body: z.strictObject({ user: z.string().min(1).transform(storable) }),
      handle: ({ body, principal }) =>
        background.retention.erasePayloadsOf(body.user, principal().user, eraseElsewhere),
    }),
  ];
}

/** What fails before the first line is an ordinary error. What fails later cuts the connection, so it cannot pass as whole. */
async function stream(bundle: AsyncGenerator<string>, reply: FastifyReply): Promise<void> {
  const first = await bundle.next();
  const { raw } = reply.hijack();
  raw.setTimeout(STALL_MS, () => raw.destroy());
  raw.writeHead(200, {
    'content-type': 'application/x-ndjson',
    'content-disposition': 'attachment; filename="gatehouse-audit.jsonl"',
    'cache-control': 'no-store',
    'x-content-type-options': 'nosniff',
  });
  raw.write(first.value);
  await pipeline(bundle, raw).catch((error: unknown) =>
    reply.log.warn({ err: error }, 'An audit export broke off'),
  );
}
