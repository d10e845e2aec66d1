import { join } from 'node:path';
import fastifyStatic from '@fastify/static';
import type { FastifyInstance } from 'fastify';
import { PACKAGE_ROOT } from '../../core/config/product.js';

/** Inline styles are how Material UI works. Scripts come only from our own files. */
const CONTENT_SECURITY_POLICY = [
  "default-src 'self'",
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data:",
  "object-src 'none'",
  "base-uri 'none'",
  "form-action 'self'",
  "frame-ancestors 'none'",
].join('; ');

/** The console's files. They hold no data, so they need no sign-in. */
export async function consoleRoutes(app: FastifyInstance): Promise<void> {
  app.addHook('onRequest', async (_request, reply) => {
    reply.headers({
      'content-security-policy': CONTENT_SECURITY_POLICY,
      'x-content-type-options': 'nosniff',
      'referrer-policy': 'no-referrer',
    });
  });
  await app.register(fastifyStatic, {
    root: join(PACKAGE_ROOT, 'dist/admin'),
    prefix: '/admin/',
    decorateReply: false,
    preCompressed: true,
    cacheControl: false,
    // The build names its assets by their content.
    setHeaders: (reply, path) =>
      void reply.header(
        'cache-control',
        path.includes('/assets/') ? 'max-age=31536000, immutable' : 'no-cache',
      ),
  });
  for (const path of ['/', '/admin']) app.get(path, (_request, reply) => reply.redirect('/admin/'));
}
