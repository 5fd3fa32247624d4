import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import type { Tab } from '../../src/contracts/tab.js';
import { all } from '../../src/engine/page/css/select.js';
import { documentOf } from '../../src/engine/page/html/index.js';
import { textOf } from '../../src/engine/page/text.js';
import { sharedBrowser } from '../support/browser.js';
import { startSite, type Visit } from '../support/site.js';

const { visit } = sharedBrowser();
const numbered = (count: number) => Array.from({ length: count }, (_, index) => `Row ${index}`);

function rowsOf(url: string, next: Parameters<Tab['advance']>[0]) {
  return visit(url, async (tab) => {
    const rows = new Set<string>();
    await tab.settle();
    do for (const row of all(documentOf(await tab.snapshot()), '.row')) rows.add(textOf(row));
    while (await tab.advance(next, '.row'));
    return [...rows];
  });
}

/** Twenty elements serve all the rows, each moved to where it is needed. */
const virtualList = (count: number, box: string, drawLater: string) => `<!doctype html>
  <div id="box" style="${box}"><div id="list" style="position: relative; height: ${count * 40}px"></div></div>
  <script>
    list.innerHTML = '<div class="row" style="position: absolute; height: 40px"></div>'.repeat(20);
    function draw() {
      const first = Math.min(${count - 20}, Math.floor((box.scrollTop + scrollY) / 40));
      for (let n = first; n < first + 20; n++) {
        Object.assign(list.children[n % 20], { textContent: 'Row ' + n }).style.top = n * 40 + 'px';
      }
    }
    let timer;
    addEventListener('scroll', () => { ${drawLater} }, true);
    draw();
  </script>`;

const batches =
  (count: number) =>
  async ({ url }: Visit) => {
    const from = Number(url.searchParams.get('from'));
    await sleep(300);
    return { json: numbered(count).slice(from, from + 10) };
  };
const LOAD = `async function load() {
  const rows = await (await fetch('/rows?from=' + list.children.length)).json();
  for (const row of rows) list.insertAdjacentHTML('beforeend', '<p class="row" style="height: 200px">' + row);
  return rows.length;
}`;

describe('a scrolling list', () => {
  it.each([
    ['in the window', 500, '', 'draw()'],
    ['in an inner box', 500, 'height: 500px; overflow: auto', 'requestAnimationFrame(draw)'],
    [
      'drawn only after a pause',
      80,
      'height: 500px; overflow: auto',
      'clearTimeout(timer); timer = setTimeout(draw, 250)',
    ],
  ])('that keeps 20 rows %s gives all %i in order', async (_, count, box, drawLater) => {
    const site = await startSite({ '/': virtualList(count, box, drawLater) });
    expect(await rowsOf(site.origin, { kind: 'scroll' })).toEqual(numbered(count));
  });

  it('that fetches more at its end gives every row', async () => {
    const site = await startSite({
      '/': `<!doctype html><div id="list"></div><div id="end">End</div>
        <script>${LOAD}; new IntersectionObserver(([seen]) => seen.isIntersecting && load()).observe(end)</script>`,
      '/rows': batches(35),
    });
    expect(await rowsOf(site.origin, { kind: 'scroll' })).toEqual(numbered(35));
  });
});

describe('"load more"', () => {
  const page = `<div id="list"></div><button onclick="load().then((count) => { this.hidden = count < 10 })">More</button>
    <script>${LOAD}; load()</script>`;

  it('is clicked until it goes', async () => {
    const site = await startSite({ '/': page, '/rows': batches(35) });
    expect(await rowsOf(site.origin, { kind: 'click', css: 'button' })).toEqual(numbered(35));
    expect(site.hits('/rows')).toBe(4);
  });

  it('fails when its request does, so that half a list is not taken for all of it', async () => {
    const site = await startSite({ '/': page, '/rows': batches(35), '/rows?from=20': { status: 500 } });
    await expect(rowsOf(site.origin, { kind: 'click', css: 'button' })).rejects.toMatchObject({ code: 'UPSTREAM' });
  });
});
