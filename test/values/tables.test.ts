import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { htmlSnapshot } from '../../src/contracts/snapshot.js';
import { tablesOf } from '../../src/engine/page/tables.js';

const tables = (html) => tablesOf(htmlSnapshot('https://a.example/', html));

describe('a table', () => {
  it('runs neither a hidden sort key nor a power into a number', () => {
    const html = '<table><tr><th>A<th>B<tr><td><span style="display:none">009</span>9<td>10<sup>3</sup></table>';
    expect(tables(html)[0]?.rows).toEqual([['9', '10³']]);
  });

  it('repeats a header that spans two rows, and joins stacked ones', () => {
    const html = `<table><caption>Kites</caption><tr><th rowspan=2>Name<th colspan=2>Size<tr><th>Width<th>Height
      <tr><td>A | B<td colspan=2>1<tr><th rowspan=2>C<td>2<td><img alt="tall"><tr><td>3</table>`;
    expect(tables(html)).toEqual([
      {
        caption: 'Kites',
        headers: ['Name', 'Size / Width', 'Size / Height'],
        rows: [
          ['A | B', '1', '1'],
          ['C', '2', 'tall'],
          ['C', '3', ''],
        ],
        truncated: false,
      },
    ]);
  });

  it('has no headers when they stand beside their values', () => {
    const [table] = tables('<table><tr><th>Colour<td>Red<tr><th>Weight<td>2 kg</table>');
    expect(table).toMatchObject({
      headers: [],
      rows: [
        ['Colour', 'Red'],
        ['Weight', '2 kg'],
      ],
    });
  });

  it('puts its foot last, and keeps a span within its section', () => {
    const [table] = tables('<table><tfoot><tr><td>Sum<td>3<tbody><tr><td rowspan=9>a<td>1<tr><td>2</table>');
    expect(table.rows).toEqual([
      ['a', '1'],
      ['a', '2'],
      ['Sum', '3'],
    ]);
  });

  it('is found inside one that lays out the page, and in ARIA roles', () => {
    const found = tables(`<table><tr><td>Menu<td><table><tr><td>a<td>b</table></table>
      <div role=table><div role=row><b role=columnheader>N</b></div><div role=row><i role=cell>1</i></div></div>`);
    expect(found).toMatchObject([{ rows: [['a', 'b']] }, { headers: ['N'], rows: [['1']] }]);
  });

  it('says so when it is too wide to be given whole', () => {
    const [table] = tables(`<table><tr>${'<td>x'.repeat(1001)}</table>`);
    expect([table.rows[0].length, table.truncated]).toEqual([1000, true]);
  });

  it('is rectangular and loses no cell, whatever its spans', () => {
    const span = fc.constantFrom('', '0', '1', '2', '3', '-1', 'x');
    const rows = fc.array(fc.array(fc.tuple(span, span), { minLength: 2, maxLength: 5 }), {
      minLength: 1,
      maxLength: 5,
    });
    const property = fc.property(rows, (shape) => {
      const cells = (row, y) =>
        row.map(([across, down], x) => `<td colspan="${across}" rowspan="${down}">${x},${y}`).join('');
      const [table] = tables(`<table>${shape.map((row, y) => `<tr>${cells(row, y)}`).join('')}</table>`);
      expect(new Set(table.rows.map((row) => row.length)).size).toBe(1);
      expect(new Set(table.rows.flat().filter(Boolean)).size).toBe(shape.flat().length);
    });
    fc.assert(property, { seed: 12, numRuns: 300 });
  });
});
