import { z } from 'zod';
import { REVIEW_PROFILES, type ReviewRequest, type Reviews } from '../../core/model/review.js';
import { ADMINS, type ApiRoute, apiRoute } from './route.js';

const TARGETS = ['serverJson', 'npm', 'pypi', 'url'] as const;

const serverJson = z.record(z.string(), z.unknown(), 'expected the content of a server.json, as an object');
const reference = z.string().min(1).max(2000);

const requestSchema = z
  .strictObject({
    serverJson,
    npm: reference,
    pypi: reference,
    url: reference,
    against: serverJson,
    profile: z.enum(REVIEW_PROFILES),
    listed: z.boolean(),
    offline: z.boolean(),
    allowPrivate: z.boolean(),
  })
  .partial()
  .refine(
    (body) => TARGETS.filter((key) => body[key] !== undefined).length === 1,
    `give exactly one of ${TARGETS.join(', ')}`,
  );

export function reviewRoutes(reviews: Reviews): ApiRoute[] {
  return [
    apiRoute({
      method: 'POST',
      path: '/reviews',
      summary: 'Review a server.json, a package or a URL. Nothing is stored or installed',
      access: ADMINS,
      body: requestSchema,
      handle: ({ body }) => reviews.review(body as ReviewRequest),
    }),
  ];
}
