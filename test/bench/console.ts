// The console's first load, and how soon it opens over many calls: npm run bench console [CALLS]
import { findChromium, launchChromium } from '../support/browser.js';
import { startDatabaseServer } from '../support/database.js';
import { FIRST_CALL } from './audit-load.js';
import { startFilledGateway } from './filled-gateway.js';
import { median, report } from './measure.js';

const CALLS = Number(process.argv[2] ?? 1_000_000);
const ROUNDS = 5;

/** Each with what is drawn last. The calls are between 2 and 25 days old. */
const PAGES = {
  Overview: { path: '/overview?period=month', shown: '.MuiBarChart-element' },
  Audit: { path: '/calls', shown: 'tbody tr:nth-child(50)' },
};

const database = await startDatabaseServer();
process.env.TEST_DATABASE_HOST = database.host;
const { gateway } = await startFilledGateway(CALLS);
const browser = await launchChromium(findChromium(process.env));

/** Opens a page in a browser with an empty cache, then again with the files cached. */
async function open({ path, shown }, storageState) {
  const page = await browser.newPage({ storageState, locale: 'en-GB' });
  // By the page's own clock, which starts with the navigation. A locator would look only now and then.
  const drawnAt = async () =>
    (
      await page.waitForFunction((selector) => document.querySelector(selector) && performance.now(), shown)
    ).jsonValue();
  await page.goto(`${gateway.url}/admin/#${path}`, { waitUntil: 'commit' });
  const firstMs = await drawnAt();
  await page.waitForLoadState('networkidle');
  const bytes = await page.evaluate(
    `performance.getEntries().reduce((sum, entry) => sum + (entry.encodedBodySize ?? 0), 0)`,
  );
  await page.reload({ waitUntil: 'commit' });
  const laterMs = await drawnAt();
  await page.close();
  return { firstMs, laterMs, bytes };
}

try {
  const { totals } = await gateway.api(
    'GET',
    `/calls/summary?since=${new Date(FIRST_CALL).toISOString()}&hours=24`,
  );
  if (totals.calls !== CALLS) throw new Error(`The overview would count ${totals.calls} calls`);
  const signingIn = await browser.newPage();
  await signingIn.goto((await gateway.api('POST', '/sign-in-links', {})).link);
  await signingIn.waitForURL(/overview$/);
  const session = await signingIn.context().storageState();
  await signingIn.close();

  for (const [name, page] of Object.entries(PAGES)) {
    const rounds = [];
    while (rounds.length < ROUNDS) rounds.push(await open(page, session));
    const typical = (figure) => median(rounds.map((round) => round[figure]));
    report(`${name}: first load, gzipped, with its data`, typical('bytes') / 1000, ' kB', 500);
    report(`${name}: opened over ${CALLS} calls, with an empty cache`, typical('firstMs'), ' ms');
    report(`${name}: opened over ${CALLS} calls`, typical('laterMs'), ' ms', 1000);
  }
} finally {
  await Promise.all([browser.close(), gateway.dispose()]);
  await database.stop();
}
