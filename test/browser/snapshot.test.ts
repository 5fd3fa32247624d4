import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import type { Snapshot } from '../../src/contracts/snapshot.js';
import { all } from '../../src/engine/page/css/select.js';
import { documentOf } from '../../src/engine/page/html/index.js';
import { textOf } from '../../src/engine/page/text.js';
import { sharedBrowser } from '../support/browser.js';
import { startSite } from '../support/site.js';

const { visit } = sharedBrowser();
const texts = (snapshot: Snapshot, css: string) => all(documentOf(snapshot), css).map((element) => textOf(element));
const settled = (url: string, css?: string) =>
  visit(url, (tab) => tab.settle(css ? (snapshot) => texts(snapshot, css).length > 0 : undefined));

describe('a rendered Snapshot', () => {
  it('holds a price two shadow roots deep and the stock in a frame, and names the frame that failed', async () => {
    const gone = await startSite();
    gone.close();
    const other = await startSite({ '/shelf/stock': '<p class="stock">7 left</p><a href="more">More</a>' });
    const site = await startSite({
      '/': `<h1>Kite</h1><p><x-card id="card"><b slot="maker">Acme</b></x-card></p>
        <iframe src="${other.origin}/shelf/stock"></iframe><iframe src="${gone.origin}/reviews"></iframe>
        <iframe sandbox srcdoc="<i>Sandboxed</i>"></iframe>
        <script>
          const outer = card.attachShadow({ mode: 'open' });
          outer.innerHTML = '<div><x-price></x-price><span class="by"><slot name="maker">Nobody</slot></span></div>';
          outer.querySelector('x-price').attachShadow({ mode: 'open' }).innerHTML = '<span class="price">€9.50</span>';
        </script>`,
    });
    const snapshot = await settled(site.origin);
    expect(texts(snapshot, 'h1, x-card x-price .price, .by, .stock, i')).toEqual([
      'Kite',
      '€9.50',
      'Acme',
      '7 left',
      'Sandboxed',
    ]);
    expect(all(documentOf(snapshot), 'a')[0]?.attribs.href).toBe(`${other.origin}/shelf/more`);
    expect(snapshot.warnings).toEqual([
      { code: 'FRAME_UNREADABLE', message: expect.stringContaining(`${gone.origin}/reviews`) },
    ]);
  });

  it('has the replies that scripts fetched, and asks for no image or font', async () => {
    const site = await startSite({
      '/': `<style>@font-face { font-family: F; src: url(/f.woff2) } body { font-family: F; background: url(/back) }</style>
        Text <img src="/photo" onerror="this.src = '/placeholder'">
        <script>fetch('/api', { method: 'POST', body: 'q=1' }).then((reply) => reply.json())</script>`,
      '/api': { json: { price: 3 } },
    });
    const snapshot = await settled(site.origin);
    expect(snapshot.traffic).toMatchObject([
      { method: 'POST', requestBody: 'q=1', status: 200, responseBody: '{"price":3}' },
    ]);
    expect(site.requestedPaths()).toEqual(['/', '/api']);
    expect(snapshot.body).toContain('<img src="/photo"');
  });

  it('shows fields as they stand, and a password in neither the HTML nor the outline', async () => {
    const site = await startSite({
      '/': `<label>User <input id="user"></label><label>Password <input type="password" value="hunter-22"></label>
        <button>Sign in</button><script>user.value = 'ada'</script>`,
    });
    const [snapshot, outline] = await visit(
      site.origin,
      async (tab) => [await tab.settle(), await tab.outline()] as const,
    );
    expect(snapshot.body).toContain('<input id="user" value="ada">');
    expect(outline).toMatch(/textbox "User" \[ref=\w+\] = "ada"/);
    expect(outline).toMatch(/button "Sign in" \[ref=\w+\]/);
    expect(snapshot.body + outline).not.toContain('hunter-22');
  });

  it.each([
    [
      { status: 404, body: '<h1>Gone</h1>' },
      { status: 404, kind: 'html' },
    ],
    [{ status: 503, body: '' }, { status: 503 }],
    [{ status: 401, headers: { 'www-authenticate': 'Basic realm="x"' }, body: '' }, { status: 401 }],
    [{ json: { a: '<b>' } }, { status: 200, kind: 'json', body: '{"a":"<b>"}' }],
  ])('gives the reply %j as it came', async (reply, expected) => {
    const site = await startSite({ '/old': { status: 302, headers: { location: '/new' } }, '/new': reply });
    expect(await settled(`${site.origin}/old`)).toMatchObject({ ...expected, url: `${site.origin}/new` });
  });

  it("never comes from the browser's cache or from the run before", async () => {
    let price = 0;
    const headers = { 'cache-control': 'max-age=600' };
    const site = await startSite({
      '/': () => ({
        headers,
        body: `<h1>${++price}</h1><h2></h2><script>fetch('/api').then((r) => r.text()).then((t) => document.querySelector('h2').append(t))</script>`,
      }),
      '/api': () => ({ headers, json: price }),
    });
    for (const [index, path] of ['/', '/#/a', '/#/b', '/'].entries()) {
      const snapshot = await settled(site.origin + path);
      expect(texts(snapshot, 'h1, h2')).toEqual([`${index + 1}`, `${index + 1}`]);
      expect(snapshot.traffic).toHaveLength(1);
    }
  });
});

describe('waiting', () => {
  const show = "document.querySelector('main').innerHTML = '<h1>Kite</h1>'";
  const slow = () => sleep(1500).then(() => ({ json: {} }));

  it.each([
    ['a slow reply', '', `fetch('/slow').then((r) => r.json()).then(() => { ${show} })`],
    ['a slow reply behind a placeholder', '<h1>Product</h1>', `fetch('/slow').then(() => { ${show} })`],
    ['a long timer', '', `setTimeout(() => { ${show} }, 2500)`],
    ['a timer behind a placeholder', '<h1>Product</h1>', `setTimeout(() => { ${show} }, 600)`],
    ['a long timer behind "Loading…"', '<h1>Loading…</h1>', `setTimeout(() => { ${show} }, 2500)`],
    ['a redirect by script', '', "setTimeout(() => { location = '/next' }, 50)"],
  ])('outlasts %s', async (_, placeholder, script) => {
    const site = await startSite({
      '/': `<main>${placeholder}</main><script>${script}</script>`,
      '/slow': slow,
      '/next': '<h1>Kite</h1>',
    });
    expect(texts(await settled(site.origin, 'h1'), 'h1')).toEqual(['Kite']);
  });

  it('takes in rows that arrive one at a time', async () => {
    const site = await startSite({
      '/': `<ul></ul><script>let n = 0; const add = () => {
        document.querySelector('ul').insertAdjacentHTML('beforeend', '<li>' + n); if (++n < 30) setTimeout(add, 5) }; add()</script>`,
    });
    expect(texts(await settled(site.origin, 'li'), 'li')).toHaveLength(30);
  });

  it('is not held up by workers', async () => {
    const site = await startSite({
      '/': `<script>if (window.SharedWorker) new SharedWorker('/a.js');
        new Worker('/a.js').onmessage = () => document.body.insertAdjacentHTML('beforeend', '<h1>Kite')</script>`,
      '/a.js': { headers: { 'content-type': 'text/javascript' }, body: 'postMessage(1)' },
    });
    const snapshot = await settled(site.origin, 'h1');
    expect([texts(snapshot, 'h1'), snapshot.warnings]).toEqual([['Kite'], undefined]);
  });

  it('ends on a page with a clock and an open stream, though what is wanted never comes', async () => {
    const site = await startSite({
      '/': `<p id="clock"></p><script>setInterval(() => { clock.textContent = Date.now() }, 900); new EventSource('/live')</script>`,
      '/live': ({ response }) => void response.writeHead(200, { 'content-type': 'text/event-stream' }).write('\n'),
    });
    const snapshot = await settled(site.origin, 'h1');
    expect(texts(snapshot, 'p')).toHaveLength(1);
    expect(snapshot.warnings).toBeUndefined();
  });
});
