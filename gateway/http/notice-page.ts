/** The console's colours and card, for a page that must stand without the console. */
const STYLE = `
:root { color-scheme: light dark; --page: #f6f7f6; --card: #fff; --text: #1a2322; --quiet: #586563; --line: #e1e6e4 }
@media (prefers-color-scheme: dark) { :root { --page: #101514; --card: #181f1e; --text: #e5ebe9; --quiet: #9daba8; --line: #2a3432 } }
body { margin: 0; min-height: 100dvh; display: grid; place-items: center; background: var(--page); color: var(--text);
  font: 0.875rem/1.5 -apple-system, BlinkMacSystemFont, "Segoe UI", Roboto, "Helvetica Neue", Arial, sans-serif }
main { box-sizing: border-box; width: 100%; max-width: 452px; padding: 16px 16px 96px; overflow-wrap: anywhere }
header { display: flex; align-items: center; gap: 10px; margin-bottom: 24px; font-size: 1.0625rem; font-weight: 600 }
section { padding: 24px; background: var(--card); border: 1px solid var(--line); border-radius: 8px }
h1 { margin: 0; font-size: 1.5rem; font-weight: 600; line-height: 1.3; letter-spacing: -0.015em }
p { margin: 16px 0 0; color: var(--quiet) }`;

const HEADERS = {
  'content-type': 'text/html; charset=utf-8',
  'content-security-policy':
    "default-src 'none'; img-src 'self'; style-src 'unsafe-inline'; frame-ancestors 'none'",
};

function escaped(text: string): string {
  return text.replaceAll(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

export function noticePage(
  title: string,
  paragraphs: readonly string[],
): { headers: typeof HEADERS; html: string } {
  const html = `<!doctype html>
<html lang="en">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escaped(title)} · Gatehouse</title>
<link rel="icon" href="/admin/icon.svg">
<style>${STYLE}</style>
<main>
<header><img src="/admin/icon.svg" alt="" width="28" height="28">Gatehouse</header>
<section><h1>${escaped(title)}</h1>${paragraphs.map((text) => `<p>${escaped(text)}</p>`).join('')}</section>
</main>
</html>`;
  return { headers: HEADERS, html };
}
