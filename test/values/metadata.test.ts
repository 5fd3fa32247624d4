import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { htmlSnapshot } from '../../src/contracts/snapshot.js';
import { embeddedJson } from '../../src/engine/page/embedded/index.js';
import { metadataOf } from '../../src/engine/page/metadata/index.js';
import { literalAt } from '../../src/engine/page/script-literal.js';

const page = (html) => htmlSnapshot('https://shop.example/p/kite', html);
const jsonLd = (text) => metadataOf(page(`<script type="application/ld+json">${text}</script>`)).jsonLd;
const embedded = (html) => Object.fromEntries(embeddedJson(page(html)).map(({ name, value }) => [name, value]));

describe('JSON-LD', () => {
  it.each([
    ['comments and a trailing comma', '/* a */ {"name": "Kite", // b\n "size": 2,}', [{ name: 'Kite', size: 2 }]],
    ['a CDATA wrapper', '//<![CDATA[\n{"name":"Kite"};\n//]]>', [{ name: 'Kite' }]],
    ['a raw line break', '{"name":"Big\nkite"}', [{ name: 'Big\nkite' }]],
    ['stray quotes', '{"name":"The "Big", red 27" kite","size":2}', [{ name: 'The "Big", red 27" kite', size: 2 }]],
    ['a lost comma', '{"name":"Kite"\n"size":2\n"sku":"K"}', [{ name: 'Kite', size: 2, sku: 'K' }]],
    ['a missing value', '{"price": ,"name":"Kite"}', [{ name: 'Kite' }]],
    ['a number with a decimal comma', '{"price": 12,50,"name":"Kite"}', [{ price: '12,50', name: 'Kite' }]],
    ['two documents', '{"name":"A"},{"name":"B"}', [{ name: 'A' }, { name: 'B' }]],
    ['HTML entities', '{"name":"Tom &amp; Jo","url":"/?a=1&copy=2"}', [{ name: 'Tom & Jo', url: '/?a=1&copy=2' }]],
    ['an escaped document', '{&quot;name&quot;:&quot;Kite&quot;}', [{ name: 'Kite' }]],
    ['nothing', ' ', []],
  ])('is read with %s', (_, text, items) => {
    expect(jsonLd(text)).toEqual(items);
  });

  it('gives the members of a graph with their references, and ends a cycle', () => {
    const ann = { '@id': '#ann', name: 'Ann', wrote: { '@id': '#post' } };
    const items = jsonLd(JSON.stringify({ '@graph': [{ '@id': '#post', author: { '@id': '#ann' } }, ann] }));
    expect(items).toHaveLength(2);
    expect(items[0].author).toEqual(ann);
  });

  it('stays small when every item refers to every other', () => {
    const references = Array.from({ length: 150 }, (_, index) => ({ '@id': `#${index}` }));
    const text = JSON.stringify(references.map((item) => ({ ...item, knows: references })));
    expect(JSON.stringify(jsonLd(text)).length).toBeLessThan(text.length * 3);
  });
});

describe('markup', () => {
  it('gives microdata its nested, repeated and referred properties', () => {
    const { microdata } = metadataOf(
      page(`<div itemscope itemtype="https://schema.org/Product" itemref="more"><h1 itemprop="name"> Kite </h1>
        <img itemprop="image" src="a.jpg"><img itemprop="image" src="/b.jpg">
        <p itemprop="offers" itemscope><span itemprop="price" content="9.50">9,50 €</span></p></div>
        <p id="more"><time itemprop="releaseDate" datetime="2024-03-05">March</time>`),
    );
    const image = ['https://shop.example/p/a.jpg', 'https://shop.example/b.jpg'];
    expect(microdata).toEqual([
      { '@type': 'Product', name: 'Kite', image, offers: { price: '9.50' }, releaseDate: '2024-03-05' },
    ]);
  });

  it('ends microdata that refers to itself', () => {
    const html =
      '<div itemscope><div id="a" itemprop="a" itemscope itemref="b"></div></div><div id="b" itemprop="b" itemscope itemref="a">';
    expect(metadataOf(page(html)).microdata).toEqual([{ a: { b: {} } }]);
  });

  it('keeps RDFa, OpenGraph and other meta tags apart', () => {
    const metadata = metadataOf(
      page(`<meta property="og:image" content="1.jpg"><meta property="og:image" content="2.jpg"><meta name="Description" content="Flies">
        <div vocab="https://schema.org/" typeof="Product"><b property="name">Kite</b><a rel="nofollow" href="/x">x</a>
        <p property="offers" typeof="Offer"><link property="availability" href="https://schema.org/InStock"></p></div>`),
    );
    expect(JSON.parse(JSON.stringify(metadata))).toEqual({
      jsonLd: [],
      microdata: [],
      rdfa: [
        { '@type': 'Product', name: 'Kite', offers: { '@type': 'Offer', availability: 'https://schema.org/InStock' } },
      ],
      openGraph: { 'og:image': ['1.jpg', '2.jpg'] },
      meta: { description: 'Flies' },
    });
  });
});

describe('embedded JSON', () => {
  const flight = ['1:T3,é!2:["$","div",null,{"children":["$","$L3",null,{"prod', 'uct":{"price":9.5}}]}]\n'];
  it.each([
    ['<script id="__NEXT_DATA__" type="application/json">{"a":1}</script>', { 'script#__NEXT_DATA__': { a: 1 } }],
    ['<script id="product-48213" type="application/json">{"a":1}</script>', { 'script#product-*': { a: 1 } }],
    ["<script>window['STATE'] = {a: 'b', c: !0, d: undefined,};</script>", { STATE: { a: 'b', c: true, d: null } }],
    ['<script>window.S=JSON.parse(\'{"a":"\\u00e9\\\'"}\')</script>', { S: { a: "é'" } }],
    [
      '<script>var shop = {price: 5 * rate, run() { go("}") }, id: read(1, 2), name: "Kite"}</script>',
      { shop: { name: 'Kite' } },
    ],
    [
      '<script>dataLayer.push({a:1});dataLayer.push({b:2})</script>',
      { 'dataLayer.push()': { a: 1 }, 'dataLayer.push()~2': { b: 2 } },
    ],
    ['<div data-props="{&quot;a&quot;:1}"></div>', { 'div@data-props': { a: 1 } }],
    [
      '<script>window.__NUXT__=(function(a,b){return {x:a,y:[b,a]}}(1,"two"));</script>',
      { __NUXT__: { x: 1, y: ['two', 1] } },
    ],
    [
      '<script id="__NUXT_DATA__" type="application/json">[["Reactive",1],{"name":2,"self":1},"Kite"]</script>',
      { 'script#__NUXT_DATA__': { name: 'Kite', self: null } },
    ],
    [
      flight.map((part) => `<script>self.__next_f.push(${JSON.stringify([1, part])})</script>`).join(''),
      { __next_f: { product: { price: 9.5 } } },
    ],
    ['<script>var cut = {"a": [1, 2</script>', {}],
  ])('is found in %s', (html, expected) => {
    expect(embedded(html)).toEqual(expected);
  });

  it('cannot reach a prototype', () => {
    expect(embedded('<script>var state = {"__proto__": {"admin": true}, a: 1}</script>').state.admin).toBeUndefined();
  });

  it('reads any JSON as JSON.parse does', () => {
    const property = fc.property(fc.json({ stringUnit: 'binary' }), fc.boolean(), (text, mend) => {
      fc.pre(!text.includes('__proto__') && !/[:[,]?\d{16}/.test(text));
      expect(literalAt(text, 0, { mend })?.value).toEqual(JSON.parse(text));
    });
    fc.assert(property, { seed: 10, numRuns: 1000 });
  });

  it('comes to an end within any text', () => {
    const unit = fc.constantFrom(...'{}[]():,"\'`\\/* a1\n', 'JSON.parse(', '<!--');
    const property = fc.property(fc.string({ unit, maxLength: 30 }), fc.boolean(), (text, mend) => {
      expect(literalAt(text, 0, { mend })?.end ?? 0).toBeLessThanOrEqual(text.length);
    });
    fc.assert(property, { seed: 11, numRuns: 5000 });
    expect(literalAt('['.repeat(100_000), 0)).toBeUndefined();
  });
});
