import { describe, expect, it } from 'vitest';
import { jsonLd, learn, page } from './support.js';

const items = (lines) => `<ul>${lines.map((line) => `<li>${line}</li>`).join('')}</ul>`;
const ABOUT = '<p>Made by hand in a small workshop, from ash and silk, and tested on the hill behind it.</p>'.repeat(6);

/** The value, or the first choice of a reading that is too close to call. */
const likeliest = ({ value, choices }) => value ?? choices?.[0];

describe('a value with no element of its own', () => {
  it('is found by how it is built, when the words around it change', () => {
    const book = (line) => page(`<h1>A book</h1><div class="imprint">${line}</div>`);
    const { read } = learn({ published: 'string' }, [
      [book('Ash Press June 29, 2010'), { published: 'June 29, 2010' }],
    ]);
    expect(read(book('Birch and Sons May 3, 1999'))).toEqual({ published: 'May 3, 1999' });
    expect(read(book('Birch May 3, 1999, reissued May 4, 2005'))).toEqual({ published: 'DRIFT' });
  });

  it('is not taken for a pattern when its letters are a code', () => {
    const film = (rating) => page(`<div class="meta"><span>${rating}</span> <span>90 min</span></div>`);
    const { readings } = learn({ 'rating?': 'string' }, [[film('PG-13'), { rating: 'PG-13' }]]);
    expect(likeliest(readings(film('PG')).rating)).toBe('PG');
  });

  it('ends with its line, whatever the next line begins with', () => {
    const shop = (...lines) => page(`<div class="info">${lines.join('<br>')}</div>`);
    const { read } = learn({ town: 'string' }, [[shop('1 Ash St', 'Reno', '(555) 123-4567'), { town: 'Reno' }]]);
    expect(read(shop('9 Elm St', 'Austin', 'Fax only'))).toEqual({ town: 'Austin' });
  });
});

describe('an example that was copied with', () => {
  it('its label follows that label to any line', () => {
    const book = (...lines) => page(`<div class="facts">${items(lines)}</div>`);
    const { read } = learn({ 'publisher?': 'string' }, [
      [book('Format: Paper', 'Publisher: Ash', 'Pages: 12'), { publisher: 'Publisher: Ash' }],
    ]);
    expect(read(book('Publisher: Birch', 'Pages: 30'))).toEqual({ publisher: 'Publisher: Birch' });
    expect(read(book('Format: Cloth', 'Pages: 30'))).toEqual({ publisher: null });
  });

  it("its label's colon does too", () => {
    const book = (facts) =>
      page(
        `<div>${Object.entries(facts)
          .map(([label, value]) => `<b>${label}</b>: ${value}<br>`)
          .join('')}</div>`,
      );
    const { read } = learn({ isbn: 'string' }, [[book({ Pages: 12, 'ISBN-13': 9780001 }), { isbn: ': 9780001' }]]);
    expect(read(book({ Series: 'Kites', Pages: 9, 'ISBN-13': 9780002 }))).toEqual({ isbn: ': 9780002' });
  });
});

describe('old markup', () => {
  it('has labels in the row above their values', () => {
    const rows = (facts) =>
      Object.entries(facts).map(([k, v]) => `<tr><td class="k">${k}</td></tr><tr><td>${v}</td></tr>`);
    const school = (facts) => page(`<table>${rows(facts).join('')}</table>`);
    const { read } = learn({ type: 'string' }, [[school({ Type: 'Public', Town: 'Reno' }), { type: 'Public' }]]);
    expect(read(school({ Motto: 'Up', Type: 'Private', Town: 'Ely' }))).toEqual({ type: 'Private' });
  });

  it('has columns with no header cells', () => {
    const rows = (engines) => engines.map((engine, index) => `<tr><td>Style ${index}</td><td>${engine}</td></tr>`);
    const car = (...engines) =>
      page(`<table class="styles"><tr><td>Style</td><td>Motor</td></tr>${rows(engines).join('')}</table>`);
    const { read } = learn({ engines: 'string[]' }, [[car('1.4L I4', '2.7L V6'), { engines: ['1.4L I4', '2.7L V6'] }]]);
    expect(read(car('1.0L I3', '2.0L I4', '5.0L V8'))).toEqual({ engines: ['1.0L I3', '2.0L I4', '5.0L V8'] });
  });

  it('numbers the ids of its controls anew on each page', () => {
    const form = (count, town) =>
      page(`${'<p><span>New</span></p>'.repeat(count)}<p><span id="ctl0${count}_lblTown">${town}</span></p>`);
    const { read } = learn({ town: 'string' }, [[form(1, 'Reno'), { town: 'Reno' }]]);
    expect(read(form(3, 'Austin'))).toEqual({ town: 'Austin' });
  });
});

describe('a list', () => {
  const recipe = (lines) => page(`<h1>Soup</h1><div class="ingredients">${items(lines)}</div>`);
  const plain = ['2 onions', '1 l water', 'Salt'];
  const learned = (lines) => learn({ ingredients: 'string[]' }, [[recipe(lines), { ingredients: lines }]]);

  it.each(['For the stock', 'Stock:', 'STOCK', '<b>Stock</b>'])(
    'of amounts leaves out the subheading %s',
    (heading) => {
      expect(learned(plain).read(recipe(['3 leeks', heading, '2 l water', 'Pepper']))).toEqual({
        ingredients: ['3 leeks', '2 l water', 'Pepper'],
      });
    },
  );

  it('keeps its subheadings when the example did', () => {
    const lines = ['3 leeks', 'Stock:', '2 l water'];
    expect(learned(['Soup:', ...plain]).read(recipe(lines))).toEqual({ ingredients: lines });
  });

  it('of nothing but subheadings is refused', () => {
    expect(learned(plain).read(recipe(['Stock:']))).toEqual({ ingredients: 'DRIFT' });
  });

  it('is not taken from a place that was only nearly right on the example', () => {
    const card = (lines, hasData) =>
      page(`<main id="recipe"><h1 class="name">Soup</h1><h2>Ingredients</h2>${items(['4 bowls', ...lines])}</main>`, {
        head: hasData ? jsonLd({ '@type': 'Recipe', recipeIngredient: lines }) : '',
      });
    const lines = ['2 onions', '1 l water', '3 leeks', '1 carrot', '2 turnips', '1 bay leaf'];
    const { read } = learn({ ingredients: 'string[]' }, [[card(lines, true), { ingredients: lines }]]);
    expect(read(card(lines.slice(1), false))).toEqual({ ingredients: 'DRIFT' });
  });

  it('of one title is not cut at its commas', () => {
    const { read } = learn({ title: 'string[]' }, [[page('<h1>Kites</h1>'), { title: ['Kites'] }]]);
    expect(read(page('<h1>Wind, String and Silk</h1>'))).toEqual({ title: ['Wind, String and Silk'] });
  });
});

describe('structured data', () => {
  const data = (item, body = '') => page(`<h1 class="name">Soup</h1>${body}`, { head: jsonLd(item) });
  const timed = (times) => data({ '@type': 'Recipe', prepTime: 'PT10M', cookTime: 'PT20M', ...times });

  it('gives a stated total before a sum, and a sum where none is stated', () => {
    for (const example of [timed({}), timed({ totalTime: 'PT30M' })]) {
      const { read } = learn({ 'totalMinutes?': 'int' }, [[example, { totalMinutes: 30 }]]);
      expect(read(timed({ totalTime: 'PT45M' }))).toEqual({ totalMinutes: 45 });
      expect(read(timed({ cookTime: 'PT5M' }))).toEqual({ totalMinutes: 15 });
    }
  });

  it('is not needed for a sum', () => {
    const times = (prep, cook) => page(items([`Prep time: ${prep}`, `Cook time: ${cook}`]));
    const { read } = learn({ totalMinutes: 'int' }, [[times('10 min', '25 min'), { totalMinutes: 35 }]]);
    expect(read(times('5 min', '1 hour'))).toEqual({ totalMinutes: 65 });
    expect(read(times('5 min', '8 hours on low or 4 hours on high'))).toEqual({ totalMinutes: 'DRIFT' });
  });

  it('does not make a product free by a zero that the page does not show', () => {
    const product = (price) =>
      data({ '@type': 'Product', offers: { price } }, price ? `<span class="price">$${price}</span>` : '');
    const { read } = learn({ 'price?': 'number' }, [[product(24.5), { price: 24.5 }]]);
    expect(read(product(0))).toEqual({ price: 'DRIFT' });
  });
});

describe('an article after a redesign', () => {
  const text = (count) =>
    `Paragraph ${count} tells of the wind on the hill, and of the kites that the town flew in it all day.`;
  const ARTICLE = jsonLd({ '@type': 'NewsArticle' });
  const paragraphs = [1, 2, 3, 4, 5].map(text);
  const tagged = (texts) => texts.map((each) => `<p>${each}</p>`).join('');
  const old = page(
    `<div id="story"><h1 class="head">Kites fly</h1><div class="copy">${tagged(paragraphs)}</div></div>`,
    {
      head: `<meta property="og:title" content="Kites fly">${ARTICLE}`,
    },
  );

  it('has its paragraphs without the lead, the boxes and the credit', () => {
    const later = [6, 7, 8, 9, 10, 11].map(text);
    const body = `<p><b>${text('in bold')}</b></p><p class="first">${later[0]}</p>${tagged(later.slice(1, 3))}
      <div class="box">${items([text('in a box')])}</div>${tagged(later.slice(3))}<p><i>${text('of credit')}</i></p>`;
    const { readings } = learn({ paragraphs: 'string[]' }, [[old, { paragraphs }]]);
    const redesigned = page(`<article><h1>More wind</h1><div class="x1">${body}</div></article>`, { head: ARTICLE });
    expect(likeliest(readings(redesigned).paragraphs)).toEqual(later);
  });

  it("has its title without the site's name", () => {
    const head =
      '<meta property="og:site_name" content="Hill Post"><meta property="og:title" content="More wind today | Hill Post">';
    const { readings } = learn({ title: 'string' }, [[old, { title: 'Kites fly' }]]);
    const { title } = readings(page(`<article><h1>More wind today</h1>${ABOUT}</article>`, { head }));
    expect([title.value, title.choices, title.warning]).toEqual(['More wind today', undefined, undefined]);
  });
});
