import { defineSource, list, z } from 'sitegraph';
import { describe, expect, it } from 'vitest';
import { startGateway } from '../support/gateway.js';
import { startSite } from '../support/site.js';
import { consoleOpener } from './support.js';

const openConsole = consoleOpener();

const DOT = Buffer.from('R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7', 'base64');
const RUNS = "top.document.title = 'ran'";
const PROSE = '<p>A kite of oak and linen, made by hand, that flies in the lightest of winds.</p>'.repeat(8);
const css = (body: string) => ({ body, headers: { 'content-type': 'text/css' } });

/** A page that runs a script, and loads from `other`, in every way that we know of. */
const busyPage = (
  other: string,
) => `<!doctype html><title>Busy</title><meta http-equiv=refresh content="0;url=${other}/refresh">
  <link rel=prefetch href=${other}/prefetch><link rel=stylesheet href=/css/main.css>
  <style>p { background: image-set("${other}/image-set" 1x) }</style><script>${RUNS}</script><script src=${other}/script></script>
  <body onload="${RUNS}"><h1 onclick="${RUNS}">Kite</h1>${PROSE}<img id=dot src=/dot.gif srcset="${other}/srcset 2x" onload="${RUNS}">
  <a href="javascript:${RUNS}">Script link</a> <a href=${other}/link ping=${other}/ping>Plain link</a>
  <form action=${other}/form><button>Send</button></form><iframe src=${other}/frame></iframe><object data=${other}/object></object>
  <video poster=${other}/poster src=${other}/video></video><svg onload="${RUNS}"><image href=${other}/svg /></svg>
  <div style="position: fixed; inset: 0; background: white">Our newsletter <button>Close</button></div>
  <noscript><p title="</noscript><img src=x onerror=${JSON.stringify(RUNS)}>"></noscript>`;

async function busySite() {
  const other = await startSite();
  const site = await startSite({
    '/': busyPage(other.origin),
    '/css/main.css': css(
      `@import "more.css"; /* </style><script>${RUNS}</script> */ h1::after { content: "</style><script>" }`,
    ),
    '/css/more.css': css('h1 { color: rgb(1, 2, 3); background: url(../dot.gif) }'),
    '/dot.gif': { body: DOT, headers: { 'content-type': 'image/gif' } },
  });
  return { site, other };
}

async function clickAround({ frame }) {
  for (const text of ['Kite', 'Script link', 'Plain link', 'Send'])
    await frame.getByText(text, { exact: true }).click();
}

describe('a page in the playground', () => {
  it('looks like itself, runs no script, and makes the browser load nothing', async () => {
    const { site, other } = await busySite();
    const ui = await openConsole('playground');
    await ui.openInPlayground(site.origin);
    await clickAround(ui);
    expect(await ui.page.getByLabel('Field name').count()).toBe(3);
    const heading = await ui.frame.locator('h1').evaluate((h1) => getComputedStyle(h1).background);
    expect(heading).toContain('data:image/gif');
    expect(await ui.frame.locator('h1').evaluate((h1) => getComputedStyle(h1).color)).toBe('rgb(1, 2, 3)');
    expect(await ui.frame.locator('#dot').evaluate((image) => image.naturalWidth)).toBe(1);

    expect(await ui.frame.locator('script, iframe, [onload], [onclick], [onerror]').count()).toBe(0);
    expect(await ui.page.title()).toBe('Playground · Sitegraph');
    expect(other.requestedPaths()).toEqual([]);
    expect(site.visits.filter(({ headers }) => headers['sec-fetch-dest'])).toEqual([]);
  });

  it('stays inert even if the gateway were to send it as it came', async () => {
    const { site, other } = await busySite();
    const ui = await openConsole('playground');
    const preview = { html: busyPage(other.origin), rendered: false, missing: 0, siblings: [] };
    await ui.page.route('**/graphql', (route) =>
      route.request().postData().includes('OpenPage')
        ? route.fulfill({
            json: { data: { draftPage: { url: `${site.origin}/`, shape: 'RECORD', forms: [], preview } } },
          })
        : route.continue(),
    );
    await ui.openInPlayground(site.origin);
    await clickAround(ui);
    expect(await ui.frame.locator('script').count()).toBeGreaterThan(0);
    expect(await ui.page.title()).toBe('Playground · Sitegraph');
    expect(other.requestedPaths()).toEqual([]);
    // The gateway itself may have begun to try the picks.
    expect(site.visits.filter(({ headers }) => headers['sec-fetch-dest'])).toEqual([]);
  });
});

describe('Page.preview', () => {
  const QUERY = 'query ($url: URL!, $html: String) { page(url: $url, html: $html) { preview { html missing } } }';

  it('gives a profile to its own site alone, and counts what it could not get', async () => {
    const other = await startSite({ '/a.css': css('b { color: red }') });
    const site = await startSite({
      '/': `<link rel=stylesheet href=${other.origin}/a.css><img src=/gone.gif><img src=/>${PROSE}`,
    });
    const { query, services } = await startGateway();
    await services.profiles.save({ id: 'ann', origin: site.origin, secrets: { token: 'sesame-4242' } });
    const { data } = await query(`{ page(url: "${site.origin}", profile: "ann") { preview { html missing } } }`);
    expect(data.page.preview).toEqual({ html: expect.stringContaining('color: red'), missing: 2 });
    expect(site.visits.find(({ url }) => url.pathname === '/gone.gif').headers.authorization).toContain('sesame');
    expect(other.visits.map(({ headers }) => headers.authorization)).toEqual([undefined]);
  });

  it('fetches nothing for a page that the caller brought', async () => {
    const { site, other } = await busySite();
    const { data } = await (await startGateway()).query(QUERY, { url: site.origin, html: busyPage(other.origin) });
    expect(data.page.preview.html).toContain('<h1>Kite</h1>');
    expect([...site.visits, ...other.visits]).toEqual([]);
  });
});

it("shows a site's text as text", async () => {
  const text = `<img src=x onerror="${RUNS}"><b>bold</b>`;
  const site = await startSite({ '/': `<ul><li><span>${text.replaceAll('<', '&lt;')}</span></li></ul>` });
  const notes = list(z.object({ note: z.string() }), { url: '/', rows: 'li', read: { note: 'span' } });
  const ui = await openConsole('sources/site', {
    sources: [defineSource({ name: 'site', origin: site.origin, queries: { notes } })],
  });
  await ui.button('Run').click();
  expect(await ui.rowsUnder('Result')).toEqual([[text]]);
  await ui.page.getByRole('link', { name: 'site.notes' }).click();
  const output = await ui.rowsUnder('Output');
  expect([output[0], output.at(-1)]).toEqual([
    ['1', 'Read', text],
    ['note', 'HTML  ', 'span ', text],
  ]);
  await ui.page.getByLabel('JSON', { exact: true }).check();
  await ui.sees('<b>bold</b>');
  expect(await ui.page.locator('main img, main b').count()).toBe(0);
});
