import { describe, expect, it } from 'vitest';
import { htmlSnapshot } from '../../src/contracts/snapshot.js';
import { directViews } from '../../src/engine/views/direct-views.js';
import { runCli } from '../support/gateway.js';
import { article, frame, open, PROSE } from './pages.js';

const pageOf = (html: string, url = 'https://kites.example/') => htmlSnapshot(url, html);
const markdown = (html: string) => directViews.markdown(pageOf(html), { main: false });
const GIF = 'data:image/gif;base64,R0lGOD';
const mn = (...numbers: number[]) => numbers.map((each) => `<mtd><mn>${each}</mn></mtd>`).join('');

describe('Markdown', () => {
  it.each([
    [
      'TeX in a script',
      'a <span class="MathJax_Preview">x</span><script type="math/tex">\\frac{a_1}{b}</script>',
      'a $\\frac{a_1}{b}$',
    ],
    [
      'TeX once, beside its rendering',
      '<span class="katex"><math><mi>v</mi><annotation encoding="application/x-tex">v_0</annotation></math><span class="katex-html">v0</span></span>',
      '$v_0$',
    ],
    [
      'hidden MathML beside its picture',
      '<span><span hidden><math alttext="q^2"><mi>q</mi></math></span><img src="/q.svg" alt="q^2"></span>',
      '$q^2$',
    ],
    ['TeX that a script would set', '\\(x_i * y_i\\) costs $5 or $6', '$x_i * y_i$ costs $5 or $6'],
    ['TeX that holds a tag', '<p><script type="math/tex">a<img b</script>', '$a< img b$'],
    [
      'a root and a matrix',
      `<math><mroot><mi>x</mi><mn>3</mn></mroot><mtable><mtr>${mn(1, 2)}</mtr><mtr>${mn(3, 4)}</mtr></mtable></math>`,
      'x^(1/3) \\[1, 2; 3, 4\\]',
    ],
    ['MathML with a prefix', '<m:math><m:msup><m:mn>10</m:mn><m:mn>3</m:mn></m:msup></m:math>', '10^3'],
    ['numbers apart', '<math><mn>2</mn><mo>&#x2062;</mo><mn>3</mn></math>', '2 3'],
    [
      'a formula for screen readers',
      '<img src="/f.svg"> <span class="sr-only"><math alttext="q^2"></math></span>',
      '$q^2$',
    ],
    ['code whose numbers have any name', '<pre><b>9</b>a\n<b>10</b>  b</pre>', '```\na\n  b\n```'],
    ['code that opens with numbers', '<pre><b>1</b> + 2\n<b>2</b> + 3</pre>', '```\n1 + 2\n2 + 3\n```'],
    ["code without its file's name", '<pre><div class="code-header">a.py</div>b = 1</pre>', '```\nb = 1\n```'],
    [
      "an editor's lines as they are placed",
      '<div><div class="view-line" style="top:19px">b</div><div class="view-line" style="top:0px">a</div></div>',
      '```\na\nb\n```',
    ],
    [
      'each image by its own twin',
      `<p><img src="${GIF}"><noscript><img src="/a.jpg"></noscript><img src="${GIF}" data-image="/b.jpg">`,
      '![](https://kites.example/a.jpg)![](https://kites.example/b.jpg)',
    ],
    [
      'a note in a list of terms',
      '<p>40<sup><a href="#%C3%A9">1</a></sup><dl><dt id="é"><dd>Dry</dl>',
      '40[^1]\n\n[^1]: Dry',
    ],
    [
      'code without line numbers',
      '<pre><span class="line"><span class="ln">1</span>a\n</span><span><span style="user-select:none">2</span>  b</span></pre>',
      '```\na\n  b\n```',
    ],
    [
      'code with a break between its lines',
      '<pre><span class="line">a</span><br><span class="line">b</span></pre>',
      '```\na\nb\n```',
    ],
    [
      "an editor's lines",
      '<div><div class="cm-line">if a:</div><div class="cm-line">&nbsp; b</div></div>',
      '```\nif a:\n  b\n```',
    ],
    [
      'code without its label',
      '<pre><div><span>sh</span><button>Copy</button></div><code>make</code></pre>',
      '```\nmake\n```',
    ],
    [
      'words without their readings',
      '<ruby>凧<rt>たこ</rt></ruby>を<ruby>揚<rp>(</rp><rt>あ</rt><rp>)</rp></ruby>げる',
      '凧を揚げる',
    ],
    [
      'an image by its source',
      `<picture><source srcset="/a.webp 2x"><img src="${GIF}"></picture>`,
      '![](https://kites.example/a.webp)',
    ],
    [
      'an image by its twin',
      '<img src="/blank.gif"><noscript><img src="/a.jpg"></noscript>',
      '![](https://kites.example/a.jpg)',
    ],
    [
      'an image by any data attribute',
      '<img src="/loading.svg" data-echo="/a.jpg">',
      '![](https://kites.example/a.jpg)',
    ],
    [
      'a checklist',
      '<ul><li><input type=checkbox checked> Sew<li><label><input type=checkbox> Fly</label></ul>',
      '- [x] Sew\n- [ ] Fly',
    ],
    [
      'ticks and crosses in a list',
      '<ul><li><i class="bi bi-check"></i> Line<li><i class="bi bi-x"></i> Bag</ul>',
      '- ✓ Line\n- ✗ Bag',
    ],
    [
      'players',
      '<iframe src="/embed/1" title="Launch"></iframe><video><source src="/a.mp4"></video>',
      '[Launch](https://kites.example/embed/1) [Video](https://kites.example/a.mp4)',
    ],
  ])('keeps %s', async (_, html, expected) => expect(await markdown(html)).toBe(expected));

  it('tells yes from no in a table, in both views', async () => {
    const cells = [
      '<i class="fa fa-check"></i>',
      '<svg><use href="#icon-cross"/></svg>',
      '<input type=checkbox>',
      '<svg aria-label="Soon"></svg>',
    ];
    const html = `<table><tr><th>a<th>b<th>c<th>d<tr><td>${cells.join('<td>')}</table>`;
    expect(await markdown(html)).toContain('| ✓ | ✗ | ✗ | Soon |');
    expect((await directViews.tables(pageOf(html)))[0].rows).toEqual([['✓', '✗', '✗', 'Soon']]);
  });

  it('gives every note that the content refers to, under a mark that is no power', async () => {
    const html = article(
      '<p>The line held 40<sup id="r"><a href="#n">2</a></sup> kilograms before it parted at the knot.</p>',
    );
    const page = pageOf(
      html.replace('</main>', '</main><aside><ol><li id="n">In still air. <a href="#r">↩</a></ol></aside>'),
    );
    expect(await directViews.markdown(page)).toMatch(/40\[\^2\] kilograms.*\n\n\[\^2\]: In still air\.$/s);
    expect(await directViews.text(page)).toContain('40[2] kilograms');
  });
});

describe('a choice of content', () => {
  const html = article(
    '<h2>Knots</h2><p class="tip">A <a href="/k">lark\'s head</a> is the knot to learn first.</p><script>document.title = "ran"</script>',
  );

  it('is made by only and without, and an empty one is an error', async () => {
    const { ask } = await open({ '/': html });
    const { page } = await ask(
      '/',
      'a: markdown(only: ["h2", "footer"]) b: text(without: [".tip"]) sections(only: ["article"], without: ["p"]) { path }',
    );
    expect(page.a).toBe('## Knots\n\nThe Kite Club');
    expect(page.b).toMatch(/^Kite notes.*Knots\n\nA tail/s);
    expect(page.sections).toEqual([{ path: ['Kite notes'] }, { path: ['Kite notes', 'Knots'] }]);
    expect((await ask('/', 'markdown(only: [".none"])')).errors[0]).toMatch(/^DRIFT: Nothing on \/ matches .none/);
    expect((await ask('/', 'markdown(without: ["a["])')).errors[0]).toMatch(/^BAD_INPUT/);
  });

  it('is made by Readability on request, which loads nothing', async () => {
    const { ask, site } = await open({ '/': html.replace('<h2>', '<img src="/i.png"><h2>') });
    const { page, errors } = await ask(
      '/',
      'markdown(extractor: READABILITY) text(extractor: READABILITY, without: [".tip"]) sections(extractor: READABILITY) { path }',
    );
    expect(errors).toEqual([]);
    expect(page.markdown).toContain(`## Knots\n\nA [lark's head](${site.origin}/k)`);
    expect(page.markdown).not.toMatch(/Home|Kite Club|ran"/);
    expect(page.text).not.toContain('lark');
    expect(page.sections.at(-1)).toEqual({ path: ['Knots'] });
    expect(site.requestedPaths()).toEqual(['/robots.txt', '/']);
  });

  it('has a flag for each argument', async () => {
    const { site } = await open({
      '/': frame(`${PROSE[0]}<div id="a"></div><script>a.innerHTML = '<p>Late<b>r</b></p>'</script>`),
    });
    const { stdout } = await runCli([
      'fetch',
      site.origin,
      '--wait-for',
      '#a p',
      '--only',
      '#a',
      '--without',
      'b',
      '--extractor',
      'readability',
    ]);
    expect(stdout).toBe('Late\n');
  });
});

describe("a product's variants", () => {
  const sizes = [
    ['K1', '20.00', 'OutOfStock'],
    ['K2', '26.50', 'InStock'],
    ['K3', '33.00', 'InStock'],
  ];
  const hasVariant = sizes.map(([sku, price, stock], at) => ({
    '@type': 'Product',
    sku,
    name: `Delta kite ${at + 1} m`,
    offers: { '@type': 'Offer', url: `/delta?span=${at + 1}`, price, priceCurrency: 'GBP', availability: stock },
  }));
  const data = JSON.stringify({ '@type': 'ProductGroup', name: 'Delta kite', hasVariant });

  it.each([
    ['£20.00 – £33.00', '?span=2', 'K2', '26.50', 'IN_STOCK'],
    ['From £20.00', '?span=3', 'K3', '33.00', 'IN_STOCK'],
    ['£20.00 – £33.00', '', 'K1', '20.00', 'OUT_OF_STOCK'],
  ])(
    'agree in price, SKU and stock on a page that shows %s at "%s"',
    async (shown, query, sku, amount, availability) => {
      const html = frame(
        `<script type="application/ld+json">${data}</script><h1>Delta kite</h1><p class="price">${shown}</p><button>Add to basket</button>`,
        'Delta kite',
      );
      const product = await directViews.product(pageOf(html, `https://kites.example/delta${query}`));
      expect(product).toMatchObject({ sku, price: { amount }, availability, warnings: [] });
      expect(product?.variants.map(({ name, price }) => `${name} ${price?.amount}`)).toEqual([
        'Delta kite 1 m 20.00',
        'Delta kite 2 m 26.50',
        'Delta kite 3 m 33.00',
      ]);
    },
  );
});
