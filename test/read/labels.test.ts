import { describe, expect, it } from 'vitest';
import { all } from '../../src/engine/page/css/select.js';
import { parseHtml } from '../../src/engine/page/html/index.js';
import { labelled } from '../../src/engine/page/labels.js';
import { textOf } from '../../src/engine/page/text.js';

const beside = (html, label = 'Maker') => labelled(parseHtml(html), label).map(textOf);

describe('the value of a label', () => {
  it.each([
    ['a header cell', '<table><tr><th>Weight<td>2 kg<tr><th>Maker<td>Acme</table>'],
    ['a plain cell, past a spacer', '<table><tr><td><b>Maker</b><td>:<td>Acme</table>'],
    ['a column header', '<table><tr><th colspan=2>Size<th>Maker<tr><td>1<td>2<td>Acme</table>'],
    ['a term', '<dl><dt>MAKER:<dd>Acme<dt>Weight<dd>2 kg</dl>'],
    ['the start of a text', '<p>Weight: 2 kg<br>Maker: Acme<br>Colour: red</p>'],
    ['bold text on a line of several', '<p><b>Maker</b>: Acme | <b>Colour</b>: red</p>'],
    ['a wrapped heading', '<div><div><i></i><h4>Maker</h4></div><div>Acme</div></div>'],
    ['a label, when a menu has the same word', '<nav><a>Maker</a><a>Help</a></nav><p>Maker: <a>Acme</a></p>'],
  ])('is found by %s', (_, html) => {
    expect(beside(html)).toEqual(['Acme']);
  });

  it('is every definition of a term', () => {
    expect(beside('<dl><dt>Maker<dd>Acme<dd>Zenith<dt>Weight<dd>2 kg</dl>')).toEqual(['Acme', 'Zenith']);
  });

  it('is never the next label or its value', () => {
    expect(beside('<ul><li><b>Maker:</b> <span></span><li><b>Weight:</b> <span>2 kg</span></ul>')).toEqual([]);
    expect(beside('<table><tr><th>Maker<td><tr><th>Weight<td>2 kg</table>')).toEqual(['']);
  });

  it("is a row's own cell in the column of that name", () => {
    const rows = all(parseHtml('<table><tr><th>Name<th>Maker<tr><td>Kite<td>Acme<tr><td>Loom<td>Zenith</table>'), 'tr');
    expect(labelled(rows[2], 'maker').map(textOf)).toEqual(['Zenith']);
  });
});
