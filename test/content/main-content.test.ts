import { describe, expect, it } from 'vitest';
import { htmlSnapshot } from '../../src/contracts/snapshot.js';
import { markdownOf } from '../../src/engine/page/content/index.js';

const times = (count: number, make: (n: number) => string) =>
  Array.from({ length: count }, (_, n) => make(n + 1)).join('');
const prose = (n: number) =>
  `Paragraph ${n} tells how the river shifted its bed over the winter, and why the ferry now lands further south than it did.`;

/** Everything around the content says CHROME. */
function framed(content: string, links: number): string {
  const menu = `<ul>${times(links, (n) => `<li><a href="/s${n}">CHROME ${n}</a>`)}</ul>`;
  return `<title>Rivers | Gazette</title><header><a href="/"><img src="/CHROME.png"></a><nav>${menu}</nav></header>
    <div class="cookie-banner"><p>CHROME We use cookies to improve your visit. By going on you agree.</p></div>
    ${content}<aside><h3>Popular CHROME</h3>${menu}</aside><footer><p>© CHROME. All rights reserved.</p>${menu}</footer>`;
}

const PAGES: [string, string, string[]][] = [
  [
    'an article',
    `<main><article><h1>Rivers</h1>${times(3, (n) => `<p>${prose(n)}</p>`)}<img src="/ferry.jpg" alt="Ferry"><h2>Tides</h2><p>Short.</p>
     <ul><li>Spring<li>Neap</ul><p>${prose(4)}</p><div class="share"><a href="/x">Share CHROME</a></div></article></main>`,
    [
      '# Rivers',
      prose(1),
      '![Ferry](https://site.example/ferry.jpg)',
      '## Tides',
      'Short.',
      '- Spring\n- Neap',
      prose(4),
    ],
  ],
  [
    'an article with no landmarks',
    `<div><div><h1>Rivers</h1>${times(5, (n) => `<p>${prose(n)}</p>`)}</div></div>`,
    ['# Rivers', prose(1), prose(5)],
  ],
  [
    'a thread',
    `<div class="thread"><h1>Rivers</h1>${times(6, (n) => `<div class="post"><a class="user" href="/u${n}">user${n}</a><div class="message"><p>${prose(n)}</p></div></div>`)}</div>`,
    [prose(1), prose(4), prose(6)],
  ],
  [
    'a listing',
    `<main><h1>Rivers</h1><div class="grid">${times(12, (n) => `<div class="card"><h3><a href="/k${n}">Canoe model ${n}</a></h3><span>$${n}9.00</span></div>`)}</div></main>`,
    ['[Canoe model 1](https://site.example/k1)', '$19.00', 'Canoe model 12', '$129.00'],
  ],
  [
    'a product',
    `<main><div class="product"><h1>Rivers</h1><p class="price">€49.00</p><button>Add to cart</button><div class="description"><p>${prose(1)}</p></div>
     <table><tr><th>Weight<td>2 kg<tr><th>Colour<td>Red</table></div></main>`,
    ['# Rivers', '€49.00', prose(1), '| Weight | 2 kg |'],
  ],
  [
    'a recipe with comments',
    `<meta property="og:type" content="article"><main><article><h1>Rivers</h1>${times(4, (n) => `<p>${prose(n)}</p>`)}
     <p>Related: <a href="/r">CHROME and how to cook it</a></p><div><ul><li>2 eggs<li>1 trout<li>Salt</ul></div><p>${prose(5)}</p></article>
     <div id="comments">${times(9, (n) => `<div class="comment"><p>CHROME ${prose(n)} ${prose(n)}</p></div>`)}</div></main>`,
    [prose(1), '- 2 eggs\n- 1 trout\n- Salt', prose(5)],
  ],
  [
    'a manual',
    `<main><h1>Rivers</h1>${times(4, (n) => `<section id="cookies-${n}"><h2>flow${n}()</h2><p>See <a href="/f"><code>f${n}</code></a>.</p><pre>flow${n}(  )</pre></section>`)}
     <aside class="note"><p>Mind the weir.</p></aside></main>`,
    ['## flow1()', 'See [`f2`]', '```\nflow4(  )\n```', 'Mind the weir.'],
  ],
];

describe.each([2, 25])('main content, among menus of %i links', (links) => {
  it.each(PAGES)('is all of %s and nothing around it', (_, content, expected) => {
    const page = htmlSnapshot('https://site.example/rivers', framed(content, links));
    const markdown = markdownOf(page);
    for (const part of expected) expect(markdown).toContain(part);
    expect(markdown).not.toContain('CHROME');
    expect(markdownOf(page, { main: false })).toContain('CHROME 2');
  });
});

it.each([
  ['<p>Hello</p>', 'Hello'],
  ['<a href="/a">Only a link</a>', '[Only a link](https://site.example/a)'],
  ['<nav>Only a menu</nav>', 'Only a menu'],
  ['', ''],
])('is the whole of a page as small as %j', (html, expected) => {
  expect(markdownOf(htmlSnapshot('https://site.example/', html))).toBe(expected);
});

describe('a short page within large menus', () => {
  const markdown = (body: string) =>
    markdownOf(htmlSnapshot('https://site.example/rivers', framed(`<div><h1>Rivers</h1>${body}</div>`, 20)));

  it('keeps its links and its shortest lines', () => {
    const text = markdown(
      `<p>Worth a look:</p><ul>${times(4, (n) => `<li><a href="/r${n}">River ${n}</a>`)}</ul><details><summary>Cold?</summary>No.</details>`,
    );
    for (const part of ['River 1', 'River 4', 'No.']) expect(text).toContain(part);
    expect(text).not.toContain('CHROME');
  });

  it('keeps who wrote each post, and not the links under it', () => {
    const text = markdown(
      times(
        3,
        (n) =>
          `<div class="post"><div class="author"><a href="/u/${n}">user${n}</a></div><p>${prose(n)}</p><a href="/r">Reply</a></div>`,
      ),
    );
    expect(text).toContain('user3');
    expect(text).not.toContain('Reply');
  });

  it("keeps the items of a list in a table's cell apart", () => {
    const cell = '<ul><li>Blue Nile<ul><li>Dinder<li>Rahad</ul></ul>';
    expect(markdown(`<table><tr><th>River<th>Fed by<tr><td>Nile<td>${cell}</table>`)).toContain(
      '| Blue Nile: Dinder; Rahad |',
    );
  });
});
