import { expect, it } from 'vitest';
import { htmlSnapshot } from '../../src/contracts/snapshot.js';
import { looksEmpty } from '../../src/engine/read/list/empty.js';
import { card, ITEMS, ORIGIN, page, reply } from './pages.js';

const cards = ITEMS.slice(0, 4)
  .map((item) => card(item, 'tile'))
  .join('');

it.each([
  '<p>No results for <b>zzz</b>.</p>',
  '<p>Sorry, but nothing matched your search terms.</p>',
  '<div>Keine Treffer</div>',
  "<div><b>Sorry!</b> We didn't find any results.</div>",
  `<div class="grid"><p>Nothing found</p></div><div>${cards}</div>`,
  '<p>Aucun résultat</p>',
  '<p>По вашему запросу ничего не найдено</p>',
  '<p>該当する商品はありません</p>',
  '<div class="no-results"><p>Dim canlyniadau</p></div>',
  '<p>Showing 0 results</p>',
  '<div class="grid"></div>',
  '<table><tr><th>Name</th><th>Price</th></tr><tr><td colspan="2">No matching records found</td></tr></table>',
  '<p>No results.</p><ul><li>Check your spelling</li><li>Use fewer words</li></ul>',
  `<p>No products found.</p><h2>You may like</h2><div>${cards}</div>`,
])('takes %s for an empty list', (main) => {
  expect(looksEmpty(page(main), '.grid > .card')).toBe(true);
});

it.each([
  ['a redesigned list', `<div class="tiles">${cards}</div>`],
  ['a redesign that leaves its old container behind', `<div class="grid"></div><div>${cards}</div>`],
  ['a redesign with a message that is not shown', `<p class="none">No results</p><div>${cards}</div>`],
  [
    'rows that each say "no items"',
    `<div>${ITEMS.slice(0, 3)
      .map((item) => card(item, 'tile', '<p>No reviews yet</p>'))
      .join('')}</div>`,
  ],
  ['a hidden message', '<p hidden>No results</p>'],
  ['a maintenance page', '<p>Down for maintenance.</p><div class="grid"></div>'],
  ['a failed search', '<p>Something went wrong.</p><p>No results</p>'],
  ['a shell that a script will fill', '<div class="grid"></div><script src="/app.js"></script>'],
  ['a page with only an empty cart', '<p>There are no items in your cart</p>'],
  ['an empty cart in another language', '<p class="cart-empty">Basged wag</p>'],
  ['a count that only ends in zero', '<p>10 results</p>'],
])('does not take %s for an empty list', (_, main) => {
  expect(looksEmpty(page(main), '.grid > .card')).toBe(false);
});

it('does not take a blank page for an empty list', () => {
  expect(looksEmpty(htmlSnapshot(ORIGIN, ''), 'li')).toBe(false);
  expect(looksEmpty(htmlSnapshot(ORIGIN, '<ul></ul>'), 'li')).toBe(false);
});

it('takes a search that gives its words back over an empty content area for an empty list', () => {
  const body = '<form><input name="q" value="zzz"></form><main></main>';
  expect(looksEmpty(htmlSnapshot(`${ORIGIN}/?q=zzz`, body), '.card')).toBe(true);
  expect(looksEmpty(htmlSnapshot(`${ORIGIN}/?q=kite`, body), '.card')).toBe(false);
});

it('takes an empty array for an empty list, unless the reply reports an error', () => {
  expect(looksEmpty(reply({ items: [], errors: [] }))).toBe(true);
  expect(looksEmpty(reply({ items: [], error: 'timeout' }))).toBe(false);
  expect(looksEmpty(reply({}))).toBe(false);
});
