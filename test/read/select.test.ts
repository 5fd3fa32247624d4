import { describe, expect, it } from 'vitest';
import { all, checkCss, first, matches } from '../../src/engine/page/css/select.js';
import { parseHtml } from '../../src/engine/page/html/index.js';
import { textOf } from '../../src/engine/page/text.js';

const page = parseHtml(`<!doctype html><table>
  <tr class=item><td>Kite<td><b>new</b>
  <tr><td class=score>3
  <tr class=item><td>Loom<td><input type=checkbox checked>
  <tr><td class=score>5
</table>`);
const rows = all(page, 'tr.item');
const inRows = (css: string) => rows.map((row) => all(row, css).map(textOf));

describe('selectors', () => {
  it('gives the matches of a list once each, in document order', () => {
    expect(all(page, '.score, b, td.score').map(textOf)).toEqual(['new', '3', '5']);
    expect(first(page, '.score, b')?.name).toBe('b');
  });

  it('steps from a row with a leading combinator', () => {
    expect(inRows('> td:first-child')).toEqual([['Kite'], ['Loom']]);
    expect(inRows('+ tr .score')).toEqual([['3'], ['5']]);
    expect(inRows(':scope ~ tr > .score')).toEqual([['3', '5'], ['5']]);
  });

  it('lets a selector name what lies around the row, but finds only what is in it', () => {
    expect(inRows('table .item b')).toEqual([['new'], []]);
    expect(inRows('tr')).toEqual([[], []]);
  });

  it('knows text and the state of a form', () => {
    expect(rows.map((row) => matches(row, ':contains(Loom)'))).toEqual([false, true]);
    expect(rows.map((row) => matches(row, ':has(:checked)'))).toEqual([false, true]);
  });

  it.each([
    [':disabled', ['off', 'inside']],
    ['input:enabled', ['name', 'fixed', 'tick']],
    [':required', ['name']],
    [':read-only', ['fixed']],
    [':checkbox', ['tick']],
    [':selected', ['small']],
    [':header', ['title']],
    [':any-link', ['home']],
    ['p:empty', ['blank']],
    ['p:lang(de)', ['german']],
    ['p:icontains(GRÜN)', ['german']],
  ])('knows %s', (css, ids) => {
    const form = parseHtml(`<h2 id=title>Kite</h2><a id=home href="/">Home</a><a>Nowhere</a><p id=blank></p>
      <p id=german lang=de-AT>Grün</p><input id=name required><input id=fixed type=text readonly><input id=tick type=checkbox>
      <select><option id=small>S<option>M</select><fieldset id=off disabled><input id=inside disabled></fieldset>`);
    expect(all(form, css).map(({ attribs }) => attribs.id)).toEqual(ids);
  });

  it('gives each caller a list of its own', () => {
    all(page, '.score').pop();
    expect(all(page, '.score')).toHaveLength(2);
  });

  it('answers alike after its caches have overflowed', () => {
    for (let n = 0; n < 5000; n++) expect(first(page, `.c${n}`)).toBeUndefined();
    expect(all(page, 'tr.item')).toEqual(rows);
  });

  it('counts and looks back through a very long list', () => {
    const list = parseHtml(`<ul>${'<li>x'.repeat(50_000)}</ul>`);
    expect(all(list, 'li:nth-last-of-type(2n)')).toHaveLength(25_000);
    expect(all(list, 'h2 ~ li')).toEqual([]);
  });

  it.each([
    '',
    ' ',
    'a >',
    'a,',
    'a[',
    'a::text',
    'a:nope',
    'li:nth-child(x)',
    'li:nth-child',
    'a < b',
    'a:has()',
    'x|a',
  ])('says what is wrong with "%s"', (css) => {
    expect(checkCss(css)).toMatch(/\w+ \w+/);
    expect(() => all(page, css)).toThrow(expect.objectContaining({ code: 'BAD_INPUT' }));
  });

  it('finds no fault in a good selector', () => {
    expect(checkCss('> a[href^="/"]:not(.ad), og\\:price')).toBeUndefined();
  });
});

it('refuses a selector of so many parts that matching it would overflow the stack', () => {
  expect(all(page, `b${'*'.repeat(900)}`)).toHaveLength(1);
  expect(checkCss(`:is(b${'*'.repeat(20_000)})`)).toBe('It has more than 1000 parts');
  expect(checkCss(`:lang(${','.repeat(20_000)}en)`)).toBe('It has more than 1000 parts');
});
