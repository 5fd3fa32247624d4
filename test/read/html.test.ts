import fc from 'fast-check';
import { parse } from 'parse5';
import { adapter } from 'parse5-htmlparser2-tree-adapter';
import { describe, expect, it } from 'vitest';
import { LIMITS } from '../../src/contracts/limits.js';
import { all, first } from '../../src/engine/page/css/select.js';
import { htmlOf, innerHtmlOf, parseHtml } from '../../src/engine/page/html/index.js';
import { textOf } from '../../src/engine/page/text.js';
import { outline } from '../support/html-trees.js';
import { sloppyHtml } from '../support/sloppy-html.js';

const bodyOf = (html: string) => innerHtmlOf(all(parseHtml(html), 'body')[0]);
const numbered = (count: number, piece: (n: number) => string) =>
  Array.from({ length: count }, (_, n) => piece(n)).join('');

function expectSameAsParse5(html: string) {
  expect(outline(parseHtml(html))).toBe(outline(parse(html, { treeAdapter: adapter })));
}

describe('parsing', () => {
  it.each([
    ['closes paragraphs and items', '<p>a<ul><li>b<li>c</ul>', '<p>a</p><ul><li>b</li><li>c</li></ul>'],
    ['supplies the parts of a table', '<table><td>a', '<table><tbody><tr><td>a</td></tr></tbody></table>'],
    ['moves stray content in front of a table', '<table>a<b>c</b></table>', 'a<b>c</b><table></table>'],
    ['carries formatting through a block', '<b>1<p>2</b>3', '<b>1</b><p><b>2</b>3</p>'],
    ['keeps markup in an option', '<select><option><b>a</b></select>', '<select><option><b>a</b></option></select>'],
    ['spells SVG names', '<svg viewbox=1><clippath/></svg>', '<svg viewBox="1"><clipPath></clipPath></svg>'],
    ['leaves a query string alone', '<a href="?a&copy=1">&copy', '<a href="?a&amp;copy=1">©</a>'],
    ['reads noscript as text', 'a<noscript><p>&amp;</noscript>', 'a<noscript><p>&amp;</noscript>'],
    ['evens out line ends and drops NULs', '<pre>\r\na\rb\0</pre>', '<pre>a\nb</pre>'],
    ['drops a tag that the page ends in', 'a<img src="b', 'a'],
  ])('%s', (_, html, body) => {
    expect(bodyOf(html)).toBe(body);
  });

  it('builds the same tree as parse5 from tag soup', () => {
    // parse5 departs from Chromium on a table's parts inside a template, which the test against Chromium covers.
    const soup = sloppyHtml().filter((html) => !html.includes('<template'));
    fc.assert(fc.property(soup, expectSameAsParse5), { seed: 1, numRuns: 4000 });
  });

  it('cuts scrambled punctuation into the same tokens as parse5', () => {
    const bits = `< < </ > > / = " ' - -- ! <!-- --> & &lt ; # a B p <a <p <script> </script <title> </title \n \t`;
    const scramble = fc.array(fc.constantFrom(' ', ...bits.split(' ')), { maxLength: 25, size: 'max' });
    fc.assert(
      fc.property(scramble, (pieces) => expectSameAsParse5(pieces.join(''))),
      { seed: 2, numRuns: 4000 },
    );
  });

  it('gives attributes no inherited values', () => {
    const element = first(parseHtml('<p __proto__=a>'), 'p');
    expect(Object.entries(element?.attribs ?? {})).toEqual([['__proto__', 'a']]);
    expect(element?.attribs.constructor).toBeUndefined();
  });
});

describe('templates', () => {
  it('hides an ordinary template from selectors and text, but serializes it', () => {
    const page = parseHtml('<p>a<template><b>hidden</b></template>');
    expect(all(page, 'b, p:has(b)')).toEqual([]);
    expect(textOf(page)).toBe('a');
    expect(htmlOf(page)).toContain('<template><b>hidden</b></template>');
  });

  it('reads a declarative shadow root as ordinary content', () => {
    const page = parseHtml('<x-card><template shadowrootmode=open><b class=price>9.50</b></template></x-card>');
    expect(all(page, 'x-card > .price').map(textOf)).toEqual(['9.50']);
  });

  it("shows a slot's fallback only when nothing fills the slot", () => {
    const root = '<template shadowrootmode=open><slot name=a>No name</slot> <slot name=b>Free</slot> </template>';
    expect(textOf(parseHtml(`<x-card>${root}<i slot=b>9.50</i></x-card>`))).toBe('No name 9.50');
  });

  it('leaves shut a shadow root that a browser would refuse', () => {
    const root = (text: string) => `<template shadowrootmode=open>${text}</template>`;
    expect(textOf(parseHtml(`<div>${root('a')}${root('second')}</div><ul>${root('no host')}</ul>`))).toBe('a');
  });
});

describe('limits', () => {
  it.each([
    ['200,000 nested tags', () => '<div>'.repeat(200_000)],
    ['nested templates', () => '<template>'.repeat(200_000)],
    ['nested SVG', () => `<svg>${'<g>'.repeat(200_000)}`],
    ['thousands of unclosed formatting elements', () => numbered(5000, (n) => `<b id=${n}>`)],
    ['formatting to reopen in every block', () => `<p>${numbered(1000, (n) => `<b id=${n}>`)}${'<p>x'.repeat(9000)}`],
    ['stray end tags deep in the page', () => '<span>'.repeat(1900) + '</x>'.repeat(100_000)],
    ['a tag of 100,000 attributes', () => `<p ${numbered(100_000, (n) => `a${n} `)}>`],
    ['countless names', () => numbered(150_000, (n) => `<body a${n}>`)],
  ])('refuses %s', (_, page) => {
    expect(() => parseHtml(page())).toThrow(expect.objectContaining({ code: 'TOO_LARGE' }));
  });

  it.each([
    ['plain nesting', `${'<div>'.repeat(LIMITS.htmlDepth - 10)}end`],
    ['misnested formatting', `<b>${'<div>'.repeat(LIMITS.htmlDepth - 10)}${'</b>'.repeat(300)}end`],
  ])('reads %s just within the limit', (_, html) => {
    const page = parseHtml(html);
    expect(textOf(page)).toBe('end');
    expect(htmlOf(page)).toContain('end');
    expect(all(page, 'body div div')).toHaveLength(LIMITS.htmlDepth - 11);
    expect(all(page, 'p div div div div div')).toEqual([]);
  });
});
