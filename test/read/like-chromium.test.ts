import fc from 'fast-check';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { all } from '../../src/engine/page/css/select.js';
import { parseHtml } from '../../src/engine/page/html/index.js';
import { findBrowser } from '../../src/engine/web/browser/find.js';
import { openChromium, outline, type Reference } from '../support/html-trees.js';
import { randomCss, randomPage } from '../support/random-css.js';
import { sloppyHtml } from '../support/sloppy-html.js';

let chromium: Reference;
beforeAll(async () => {
  chromium = await openChromium(findBrowser(process.env.SITEGRAPH_BROWSER));
});
afterAll(() => chromium.close());

async function expectSameTrees(pages: string[]) {
  const expected = await chromium.outlines(pages);
  for (const [index, html] of pages.entries()) expect(outline(parseHtml(html)), html).toBe(expected[index]);
}

it("builds Chromium's tree from tag soup", async () => {
  const soup = sloppyHtml({ tags: ['select', 'select', 'search', 'plaintext'], texts: ['\0'] });
  await expectSameTrees(fc.sample(soup.filter(Boolean), { seed: 1, numRuns: 600 }));
});

it('stops nesting at the depth where Chromium does', async () => {
  await expectSameTrees([510, 511, 515].map((depth) => `${'<div>'.repeat(depth)}x<br><!--c--><p>y<style>z</style>`));
});

it('selects what querySelectorAll does, from the document and from an element', async () => {
  let matched = 0;
  for (const [seed, html] of fc.sample(randomPage, { seed: 1, numRuns: 10 }).entries()) {
    const selectors = fc.sample(randomCss, { seed, numRuns: 150 });
    const expected = await chromium.select(html, 'section', selectors);
    const page = parseHtml(html);
    const roots = [page, ...all(page, 'section')];
    for (const [index, css] of selectors.entries()) {
      const found = roots.map((root) => all(root, css).map(({ attribs, name }) => attribs['data-n'] ?? name));
      expect(found, `${css} in ${html}`).toEqual(expected[index]);
      if (found[0].length) matched++;
    }
  }
  expect(matched).toBeGreaterThan(200);
});
