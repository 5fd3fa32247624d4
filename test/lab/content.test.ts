import { expect, it } from 'vitest';
import { all } from '../../src/engine/page/css/select.js';
import { parseHtml } from '../../src/engine/page/html/index.js';
import { rawTextOf } from '../../src/engine/page/text.js';
import { startGateway } from '../support/gateway.js';
import { truthOf } from './support/lab.js';

/** Each fenced block, less the indentation of the list item that it may be in. */
function codeBlocksIn(markdown: string): string[] {
  return [...markdown.matchAll(/^([ >]*(?:- |\d+\. )*)(`{3,})\S*\n([\s\S]*?)\n[ >]*\2$/gm)].map(
    ([, indent = '', , code = '']) =>
      code
        .split('\n')
        .map((line) => line.slice(indent.length))
        .join('\n'),
  );
}

it('crawls all of the Python manual, and every code block arrives unchanged', async () => {
  const { base, pages } = await truthOf('pydocs');
  const gateway = await startGateway();
  const crawled = new Map<string, string>();
  for await (const { data } of await gateway.subscribe(`subscription { crawl(url: "${base}/") { url markdown } }`)) {
    crawled.set(data.crawl.url, data.crawl.markdown);
  }
  let blocks = 0;
  for (const { path } of pages) {
    const { data } = await gateway.query(`{ page(url: "${base}${path}") { html markdown } }`);
    if (!data.page) continue;
    const code = all(parseHtml(data.page.html), 'pre').map((pre) => rawTextOf(pre).replace(/\n$/, ''));
    expect(codeBlocksIn(crawled.get(base + path) ?? data.page.markdown), path).toEqual(code);
    blocks += code.length;
  }
  expect(blocks).toBeGreaterThan(5000);
  expect(crawled.size).toBeGreaterThan(pages.length);
});

it('searches a real searx server, over several pages of results', async () => {
  const { base, records } = await truthOf('searx');
  const gateway = await startGateway({ searxng: base, searchEngines: ['none'] });
  const { data } = await gateway.query('{ webSearch(text: "%", first: 25) { url title } }');
  expect(data.webSearch).toHaveLength(25);
  expect(records).toEqual(expect.arrayContaining(data.webSearch.map((hit: object) => expect.objectContaining(hit))));
  expect((await gateway.query('{ webSearch(text: "zzzz") { url } }')).data.webSearch).toEqual([]);
});
