import type { FastifyReply } from 'fastify';

const STYLE =
  'color-scheme: light dark; font: 1rem/1.5 system-ui, sans-serif; max-width: 36rem; margin: 15vh auto; padding: 1rem';

/** For a browser that has come back from a provider empty-handed. */
export function failurePage(reply: FastifyReply, cause: string): string {
  reply
    .code(400)
    .type('text/html; charset=utf-8')
    .header(
      'content-security-policy',
      "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'",
    );
  return `<!doctype html>
<html lang="en" style="${STYLE}">
<meta name="viewport" content="width=device-width">
<title>Nothing was connected · Gatehouse</title>
<main>
<h1>Nothing was connected</h1>
<p>${cause.replaceAll(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`)}</p>
<p><a href="/admin/#/connect">Go to your connections</a> to try again.</p>
</main>
</html>`;
}
