import { expect, it } from 'vitest';
import type { Snapshot } from '../../src/contracts/snapshot.js';
import { induceList } from '../../src/engine/induce/list/induce-list.js';
import { readList } from '../../src/engine/read/list/read-list.js';
import { card, FIELDS, ITEMS, ORIGIN, page, recordOf, reply } from './pages.js';

const ROWS = ITEMS.slice(0, 4);
const listed = (pager: string, path = '/things') =>
  page(`<div class="grid">${ROWS.map((item) => card(item)).join('')}</div>${pager}`, path);

/** Learns on `first`, trusting the likeliest way to go on, and says where `later` leads. */
function nextOf(first: Snapshot, later = first, trusting = false) {
  const { rule, pagings } = induceList({
    fields: FIELDS,
    examples: [{ snapshot: first, records: ROWS.slice(0, 2).map(recordOf) }],
  });
  if (!rule) throw new Error('Nothing was learned');
  const reading = readList(trusting ? { ...rule, paging: pagings[0]?.paging } : rule, FIELDS, later);
  if (reading.state === 'failed') throw new Error(reading.failure.message);
  return reading.next?.kind === 'url' ? reading.next.url.replace(ORIGIN, '') : reading.next;
}

it.each([
  ['<a rel="next" href="?after=x9">…</a>', '/things?after=x9'],
  ['<a href="/things?c=x9">Nächste Seite</a>', '/things?c=x9'],
  ['<a href="/things?c=x9">次へ</a>', '/things?c=x9'],
  ['<a href="/things/page/2/">Eldri færslur</a>', '/things/page/2/'],
  ['<div class="nav-previous"><a href="/things/page/2/">Older posts</a></div>', '/things/page/2/'],
  ['<a href="?start=4"><svg class="icon-chevron-right"></svg></a>', '/things?start=4'],
  ['<a href="?p=2"><img src="/r.gif"></a>', '/things?p=2'],
  ['<p><b>1</b> <a href="?n=2">2</a> <a href="?n=3">3</a></p>', '/things?n=2'],
  ['<p><b>1</b> <a href="?page=1">2</a> <a href="?page=2">3</a></p>', '/things?page=1'],
  ['<p>1 <a href="?skip=4">2</a> <a href="?skip=8">3</a></p>', '/things?skip=4'],
  ['<a href="?page=2">›</a> <a href="?page=9">»</a>', '/things?page=2'],
  ['<a href="/things/index_2.html">下一页</a>', '/things/index_2.html'],
  ['<a href="?tudalen=2">Nesaf</a>', '/things?tudalen=2'],
  ['<a href="/things/2"><svg></svg></a>', '/things/2'],
  ['<a href="/things-1.html">1</a> <a href="/things-2.html">2</a> <a href="/things-3.html">3</a>', '/things-2.html'],
  ['<select name="page"><option selected>1<option>2<option>3</select>', '/things?page=2'],
  ['<form><input type="hidden" name="page" value="2"><button>Next</button></form>', '/things?page=2'],
])('follows %s', (pager, next) => {
  expect(nextOf(listed(pager), listed(pager), true)).toBe(next);
});

it.each([
  '<a href="?sort=2">Price</a> <a href="?size=50">50</a>',
  '<a rel="next" href="/chapter-two">Next chapter</a>',
  '<div class="carousel"><a class="next" href="?slide=2">Next</a></div>',
  '<a href="https://other.example/things?page=2">Next</a>',
])('does not take %s for the next page', (pager) => {
  expect(nextOf(listed(pager))).toBeUndefined();
});

it.each([
  '<a href="?k=2">Toys</a> <a href="?k=3">Games</a>',
  '<a href="?cat=2">Toys</a>',
  '<button>Delete</button>',
  '<div class="pager"><button>Delete</button></div>',
  '<a href="?remove=5&token=a81Bc92x">Tynnu</a>',
])('does not so much as try %s', (links) => expect(nextOf(listed(links), listed(links), true)).toBeUndefined());

it('does not try an earlier page from the last one', () => {
  const last = listed('<a href="/things/61-">61-</a> <a href="/things/91-">91-</a>', '/things/121-');
  expect(nextOf(last, last, true)).toBeUndefined();
});

it.each([
  ['<div><button class="a">1</button><button class="b">2</button><button class="b">3</button></div>', '.a + button'],
  ['<div><button disabled><svg></svg></button><button id="on"><svg></svg></button></div>', '#on'],
  ['<p>Showing 4 of 90</p><button id="mwy">Mwy</button>', '#mwy'],
])('tries a click in %s', (pager, css) => {
  expect(nextOf(listed(pager), listed(pager), true)).toEqual({ kind: 'click', css: expect.stringContaining(css) });
});

it('follows the page numbers as they move', () => {
  const pager = (now: number) =>
    `<div>${[1, 2, 3].map((number) => (number === now ? `<span>${number}</span>` : `<a href="?page=${number}">${number}</a>`)).join(' ')}</div>`;
  expect([2, 3].map((now) => nextOf(listed(pager(1)), listed(pager(now), `/things?page=${now}`)))).toEqual([
    '/things?page=3',
    undefined,
  ]);
});

it.each([
  '<a class="next" href="?page=3">Next</a>',
  '<a class="next" href="?page=1">Next</a>',
  '<a class="next" href="/things">Next</a>',
  '<a class="next disabled" href="?page=4">Next</a>',
  '<a class="next" href="#">Next</a>',
])('ends at a last page with %s', (pager) => {
  expect(nextOf(listed('<a class="next" href="?page=2">Next</a>'), listed(pager, '/things?page=3'))).toBeUndefined();
});

it('goes on from a page with a pager, though the example had none', () => {
  expect(nextOf(listed(''), listed('<a href="?q=a&page=2">Next</a>', '/things?q=a'))).toBe('/things?q=a&page=2');
});

it('tries scrolling only on a page that gives a sign of it', () => {
  const scrolls = (after: string) => nextOf(listed(after), listed(after), true);
  expect(['<div class="spinner"></div>', '<p>Showing 4 of 90</p>'].map(scrolls)).toEqual([
    { kind: 'scroll' },
    { kind: 'scroll' },
  ]);
  expect(scrolls('<p>Showing 4 of 4</p><script src="/stats.js"></script>')).toBeUndefined();
});

it('clicks a button with no link until it is disabled', () => {
  const first = listed('<button id="more">Mehr laden</button>');
  expect(nextOf(first, first, true)).toEqual({ kind: 'click', css: expect.stringContaining('#more') });
  expect(nextOf(first, listed('<button id="more" disabled>Mehr laden</button>'), true)).toBeUndefined();
});

it.each([
  [{ next: '/api/things?c=x9' }, '', '/api/things?c=x9'],
  [{ meta: { next_cursor: 'x9' } }, '', '/api/things?cursor=x9'],
  [{ pageInfo: { endCursor: 'x9', hasNextPage: true } }, '?after=x1', '/api/things?after=x9'],
  [{ pageInfo: { endCursor: 'x9', hasNextPage: false } }, '?after=x1', undefined],
  [{ total: 9 }, '?offset=4', '/api/things?offset=8'],
  [{ total: 8 }, '?offset=4', undefined],
  [{ page: 1, totalPages: 2 }, '', '/api/things?page=2'],
  [{ totalPages: 2 }, '?page=2', undefined],
])('pages a reply with %j at "%s"', (members, query, next) => {
  const snapshot = reply({ items: ROWS, ...members }, `/api/things${query}`);
  expect(nextOf(snapshot, snapshot, true)).toBe(next);
});
