import { describe, expect, it } from 'vitest';
import { htmlSnapshot } from '../../src/contracts/snapshot.js';
import { markdownOf, omissionsOf, plainTextOf, sectionsOf } from '../../src/engine/page/content/index.js';
import { linksOf } from '../../src/engine/page/content/links.js';
import { titleOf } from '../../src/engine/page/content/title.js';

const page = (html: string) => htmlSnapshot('https://docs.example/v2/guide/', html);
const markdown = (html: string) => markdownOf(page(html), { main: false });

describe('Markdown', () => {
  it.each([
    [
      'marks, with spaces outside them',
      '<p>a<b> bold <i>both</i></b>, <del>gone</del> <code>x_*y</code>',
      'a **bold *both***, ~~gone~~ `x_*y`',
    ],
    ['code that holds a backtick', '<code>a`b</code>', '`` a`b ``'],
    ['a power apart from its base', '10<sup>-3</sup> m<sup>2</sup>, 1<sup>st</sup>', '10⁻³ m2, 1st'],
    ['a fraction', '<math><mfrac><mrow><mi>a</mi><mo>+</mo><mn>1</mn></mrow><mn>2</mn></mfrac></math>', '(a+1)/2'],
    ['a list that is beside its item', '<ul><li>a</li><ul><li>b</li></ul><li>c</ul>', '- a\n  - b\n- c'],
    ['a list that counts down', '<ol reversed><li>b<li>a</ol>', '2. b\n1. a'],
    ['code whose style keeps its lines', '<code style="white-space: pre">a\n  b</code>', '```\na\n  b\n```'],
    ['line breaks', 'one<br>two<br><br>three', 'one  \ntwo\n\nthree'],
    [
      'absolute links and images',
      '<a href="../a b">x</a> <img src="/i.png" alt="A [kite]">',
      '[x](https://docs.example/v2/a%20b) ![A \\[kite\\]](https://docs.example/i.png)',
    ],
    ['links against a base', '<base href="/v3/"><a href="next">x</a>', '[x](https://docs.example/v3/next)'],
    ['no script as a link', '<a href="javascript:go()">go</a>', 'go'],
    [
      'a lazy image, and no pixel',
      '<img src="data:," data-src="/k.jpg"><img src="/t.gif" width=1>',
      '![](https://docs.example/k.jpg)',
    ],
    [
      'a card that is one link',
      '<a href="/k"><h3>Kite</h3><p>Red</p></a>',
      '### [Kite](https://docs.example/k)\n\n[Red](https://docs.example/k)',
    ],
    [
      'text that looks like markup as text',
      '<p># 1 *a* &lt;b&gt; snake_case 2 &lt; 3<p>1. no',
      '\\# 1 \\*a\\* \\<b> snake_case 2 < 3\n\n1\\. no',
    ],
    [
      'nested lists',
      '<ol start=9><li>a<ul><li>b<li>c</ul><li>d<ol><li>e</ol></ol>',
      '9. a\n   - b\n   - c\n10. d\n    1. e',
    ],
    [
      'blocks in a list item',
      '<ul><li><p>a<p>b<pre>x\n\n y</pre><li>c</ul>',
      '- a\n\n  b\n\n  ```\n  x\n\n   y\n  ```\n- c',
    ],
    ['nested quotations', '<blockquote><p>a<blockquote>b</blockquote></blockquote>', '> a\n>\n> > b'],
    ['a heading without its permalink', '<h2 id=a>Setup<a href="#a">#</a></h2>', '## Setup'],
    ['neighbours that only CSS parts', '<span>Kite</span><span>$9</span> <span>T</span><span>he</span>', 'Kite $9 The'],
    [
      'nothing hidden, but a closed tab',
      '<p hidden>a<p style="display: none">b</p><div role=tabpanel hidden>c</div>',
      'c',
    ],
    [
      'a table with no header',
      '<table><tr><td>a<td>1<tr><td>b<td>2</table>',
      '|  |  |\n| --- | --- |\n| a | 1 |\n| b | 2 |',
    ],
    ['a layout table as its content', '<table><tr><td><h1>T</h1><p>a<td>b</table>', '# T\n\na\n\nb'],
  ])('writes %s', (_, html, expected) => {
    expect(markdown(html)).toBe(expected);
  });

  it('repeats a spanning header, escapes a pipe and keeps links in a table', () => {
    const html = '<table><tr><th>Group<th>Flag<tr><th rowspan=2>Input<td>a|b<tr><td><a href="c">c</a></table>';
    expect(markdown(html)).toBe(
      '| Group | Flag |\n| --- | --- |\n| Input | a\\|b |\n| Input | [c](https://docs.example/v2/guide/c) |',
    );
  });

  it.each([
    [
      'spaces in their own spans',
      '<pre><code class="language-js"><span>if</span><span> </span>(a)\n<span>  </span>b(`*`)\n</code></pre>',
      '```js\nif (a)\n  b(`*`)\n```',
    ],
    [
      'the language on a wrapper',
      '<div class="highlight-python"><div class=highlight><pre>x  =  1</pre></div></div>',
      '```python\nx  =  1\n```',
    ],
    [
      'an element for each line',
      '<pre data-lang=go><div>a</div><div><br></div><div>\tb</div></pre>',
      '```go\na\n\n\tb\n```',
    ],
    ['line numbers and a copy button', '<pre><button>Copy</button><span class=linenos>1</span>a</pre>', '```\na\n```'],
    ['a gutter in a table', '<table><tr><td class=gutter><pre>1\n2</pre><td><pre>a\nb</pre></table>', '```\na\nb\n```'],
    ['a fence of its own', '<pre>```\na\n```</pre>', '````\n```\na\n```\n````'],
  ])('leaves code unchanged when it has %s', (_, html, expected) => {
    expect(markdown(html)).toBe(expected);
  });

  it('reads what a page keeps for browsers without scripts when it shows nothing else', () => {
    const posts = '<p>The bearing was worn, so we replaced it and the noise went away.</p>'.repeat(15);
    expect(markdown(`<body><div id=app></div><noscript>${posts}</noscript>`)).toContain('The bearing was worn');
    expect(markdown('<body><p>Hello</p><noscript>Turn on JavaScript.</noscript>')).toBe('Hello');
  });

  it('cuts short, and flags, a cell that spans so far that its copies would fill the memory', () => {
    const huge = page(
      `<table><tr>${'<th>a'.repeat(300)}<tr><td colspan=300 rowspan=300>${'big '.repeat(5000)}${'<tr>'.repeat(300)}`,
    );
    expect(markdownOf(huge).length).toBeLessThan(2_000_000);
    expect(omissionsOf(huge)).toMatchObject([{ code: 'TRUNCATED' }]);
  });

  it('passes JSON, XML and plain text through', () => {
    const as = (kind: 'json' | 'xml' | 'text', body: string) => ({ ...page(body), kind });
    expect(markdownOf(as('json', '{"id":12345678901234567890}'))).toBe('```json\n{"id":12345678901234567890}\n```');
    expect(plainTextOf(as('xml', '<a>1</a>'))).toBe('<a>1</a>');
    expect(markdownOf(as('text', '# Notes\r\n  *kept*\r\n'))).toBe('# Notes\n  *kept*');
  });
});

it('gives plain text with no markup', () => {
  const html =
    '<h1>T</h1><p><b>a</b> <a href=x>b</a><img src=i alt=no><ul><li>c<li>d</ul><table><tr><th>k<th>v<tr><td>1<td>2</table>';
  expect(plainTextOf(page(html), { main: false })).toBe('T\n\na b\n\nc\nd\n\nk\tv\n1\t2');
});

it('cuts a page into sections with their heading paths and anchors', () => {
  const html = (text: string) =>
    `<p>Intro<section id=guide><h1>Guide</h1><h2 id=install>Install</h2><p>${text}</p><a name=mac></a><h3>Mac</h3><p>b<h2>Use</h2><p>c`;
  const [before, after] = [sectionsOf(page(html('a'))), sectionsOf(page(html('changed')))];
  expect(before.map(({ path, anchor }) => [path.join(' > '), anchor])).toEqual([
    ['', null],
    ['Guide', 'guide'],
    ['Guide > Install', 'install'],
    ['Guide > Install > Mac', 'mac'],
    ['Guide > Use', null],
  ]);
  expect(before.map(({ hash }, index) => hash === after[index]?.hash)).toEqual([true, true, false, true, true]);
});

it('lists each web link once, with its text', () => {
  const html =
    '<a href=a><img src=i></a><a href=a rel="Next">On</a><a href="mailto:x@y.example">m</a><a href="//b.example" aria-label=B></a>';
  expect(linksOf(page(html))).toEqual([
    { url: 'https://docs.example/v2/guide/a', text: 'On', rel: ['next'] },
    { url: 'https://b.example/', text: 'B', rel: [] },
  ]);
});

it("does not take an icon's title for the page's", () => {
  expect(titleOf(page('<svg><title>Menu</title></svg><h1>Kites</h1>'))).toBe('Kites');
});
