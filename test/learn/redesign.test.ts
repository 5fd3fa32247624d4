import { describe, expect, it } from 'vitest';
import { heal } from '../../src/engine/induce/heal.js';
import { isSameKind, readRules } from '../../src/engine/read/rules/read-rules.js';
import { answersOf, fieldsOf, jsonLd, learn, page, rowsOf } from './support.js';

const ABOUT = '<p>Made by hand in a small workshop, from ash and silk, and tested on the hill behind it.</p>'.repeat(6);
const product = (name, price, head = '') =>
  page(
    `<main id="product"><h1 class="name">${name}</h1><div class="buy">${price}</div><div class="about">${ABOUT}</div></main>`,
    { head: `<title>${name} | Shop</title>${head}` },
  );
const priced = (amount) => `<span class="price">$${amount}</span>`;
const offer = (name, price) => jsonLd({ '@type': 'Product', name, offers: { price } });
const TYPES = { name: 'string', 'price?': 'number' };
const learned = () => learn(TYPES, [[product('Box kite', priced(30)), { name: 'Box kite', price: 30 }]]);

describe('a page of another kind', () => {
  const others = {
    'a login page': page('<h1>Sign in</h1><form><input name="user"><input type="password"></form>', {
      head: '<title>Sign in | Shop</title>',
    }),
    'a maintenance notice': page('<h1 class="name">Back soon</h1>', { head: '<title>Back soon | Shop</title>' }),
    'an article': page(`<article><h1>Our story</h1>${ABOUT}</article>`, { head: '<title>Our story | Shop</title>' }),
    'a list of such records': page(
      `<h1>All kites</h1>${[12, 14, 19].map((amount) => `<div class="buy"><h2 class="name">Kite ${amount}</h2>${priced(amount)}</div>`).join('')}${ABOUT}`,
      { head: '<title>All kites | Shop</title>' },
    ),
  };

  it.each(Object.keys(others))('is refused whole when it is %s', (kind) => {
    const { rules, fields, read } = learned();
    expect(read(others[kind])).toEqual({ name: 'DRIFT', price: 'DRIFT' });
    expect(isSameKind(rules, fields, others[kind])).toBe(false);
  });
});

describe('old rules on a changed page', () => {
  it('read it by its structured data, though the example had none', () => {
    const redesigned = page(`<div class="x1"><h2>Sled kite</h2><b>27 dollars</b>${ABOUT}</div>`, {
      head: offer('Sled kite', '27.00'),
    });
    expect(learned().read(redesigned)).toEqual({ name: 'Sled kite', price: 27 });
  });

  it('never call a value absent', () => {
    const redesigned = page(`<div class="x1"><h1>Sled kite</h1><b>$27</b>${ABOUT}</div>`, {
      head: '<title>Sled kite | Shop</title>',
    });
    expect([27, 'DRIFT']).toContain(learned().read(redesigned).price);
  });

  it('do not call a price absent when only its class has changed', () => {
    expect([24, 'DRIFT']).toContain(learned().read(product('Box kite', '<span class="cost">$24</span>')).price);
    expect(learned().read(product('Box kite', '<span class="notice">Sold out</span>')).price).toBe(null);
  });

  it.each([
    '<span class="price"><s>$30</s></span>',
    '<del class="price">$30</del>',
    '<span class="price" style="text-decoration: line-through">$30</span>',
    '<span class="price was">$30</span>',
    '<style>.buy .price { color: grey; text-decoration: line-through }</style><span class="price">$30</span>',
    'Was: <span class="price">$30</span> Now:',
    '<span class="price">Was $30</span>',
  ])('never give the old price that stays in %s', (old) => {
    expect([24, 'DRIFT']).toContain(
      learned().read(product('Box kite', `${old} <strong class="deal">$24</strong>`)).price,
    );
  });

  it('take the price beside a struck-through one, and refuse when there are two', () => {
    const sale = (more) => learned().read(product('Box kite', `<s>${priced(30)}</s> ${more}`)).price;
    expect([sale('<b>Now $24</b> <i>Save $6</i>'), sale('<b>$24</b> <b>$22</b>'), sale('<i>Save $6</i>')]).toEqual([
      24,
      'DRIFT',
      'DRIFT',
    ]);
  });

  it('read it by its outline when a build has renamed every class', () => {
    const { snapshot } = product('Sled kite', priced(27));
    const body = snapshot.body.replace(
      /(class|id)="(\w+)"/g,
      (_, key, name) => `${key}="x${[...name].reverse().join('')}"`,
    );
    expect(learned().read({ snapshot: { ...snapshot, body } })).toEqual({ name: 'Sled kite', price: 27 });
  });

  it('do not believe metadata that still gives a price which is struck through', () => {
    const { read } = learn(TYPES, [
      [product('Box kite', priced(30), offer('Box kite', 30)), { name: 'Box kite', price: 30 }],
    ]);
    expect([24, 'DRIFT']).toContain(
      read(product('Box kite', `<s>${priced(30)}</s> <strong>$24</strong>`, offer('Box kite', 30))).price,
    );
  });

  it('report a shown price that its metadata contradicts', () => {
    const { readings } = learn(TYPES, [
      [product('Box kite', priced(30), offer('Box kite', 30)), { name: 'Box kite', price: 30 }],
    ]);
    const { price } = readings(product('Sled kite', priced(59), offer('Sled kite', 64.5)));
    expect(price.state === 'failed' ? price.failure.message : price.warning.message).toMatch(/59.*64\.5|64\.5.*59/);
    expect(price.value).not.toBe(64.5);
  });

  it('follow a label that is reworded to a known synonym, and refuse one that may mean something else', () => {
    const facts = (label) => page(`<dl class="facts"><dt>Colour<dd>Red<dt>${label}<dd>Acme</dl>`);
    const { read } = learn({ 'maker?': 'string' }, [[facts('Maker'), { maker: 'Acme' }]]);
    expect([read(facts('Manufacturer')), read(facts('Box maker'))]).toEqual([{ maker: 'Acme' }, { maker: 'DRIFT' }]);
  });
});

describe('healing', () => {
  const NAMES = ['Box kite', 'Table loom', 'Oak easel', 'Sundial', 'Abacus'];
  const OLD = [30, 145, 62, 18, 27];
  const fields = fieldsOf({ name: 'string', price: 'number' });
  const healed = (scopes, rules = undefined) =>
    heal({
      fields,
      rules,
      remembered: scopes.map((scope, index) => ({ scope, values: { name: NAMES[index], price: OLD[index] } })),
    });
  const cards = (write) =>
    rowsOf(
      page(
        NAMES.map((name, index) => `<div class="q"><div><h4 class="k1">${name}</h4>${write(index)}</div></div>`).join(
          '',
        ),
      ),
      '.q',
    );
  const pricesOf = ({ rules }, scopes) => scopes.map((scope) => answersOf(readRules(rules, fields, scope)).price);

  it('finds the place that has the remembered value on most pages', () => {
    const now = [30, 150, 62, 18, 29];
    const scopes = cards((index) => `<i class="k2">${index + 3}</i><i class="k3">${now[index]}</i>`);
    const result = healed(scopes);
    expect(result.verdicts.price).toEqual({
      state: 'repaired',
      evidence: expect.stringMatching(/\.k3 has the remembered value on 3 of 5 pages/),
    });
    expect(pricesOf(result, scopes)).toEqual(now);
  });

  it("takes each card's only price when every class and every price has changed", () => {
    const scopes = cards((index) => `<i class="k3">$${OLD[index] + 2}</i>`);
    expect(pricesOf(healed(scopes), scopes)).toEqual(OLD.map((price) => price + 2));
  });

  it('passes over remembered prices that are now struck through', () => {
    const scopes = cards((index) => `<s class="price">$${OLD[index]}</s><i class="k3">$${OLD[index] - 5}</i>`);
    expect(pricesOf(healed(scopes), scopes)).toEqual(OLD.map((price) => price - 5));
  });

  it('follows two columns that change places, and refuses when their values have changed too', () => {
    const table = (cells) =>
      rowsOf(
        page(
          `<table>${NAMES.map((name, index) => `<tr><td>${name}<td>${cells(index).join('<td>')}`).join('')}</table>`,
        ),
        'tr',
      );
    const before = table((index) => [OLD[index], 200 + index]);
    const { rules } = learn(
      { name: 'string', price: 'number' },
      before.slice(0, 2).map((row, index) => [row, { name: NAMES[index], price: OLD[index] }]),
    );
    const swapped = table((index) => [200 + index, OLD[index]]);
    expect(pricesOf(healed(swapped, rules), swapped)).toEqual(OLD);
    expect(
      healed(
        table((index) => [300 + index, OLD[index] + 1]),
        rules,
      ).verdicts.price.state,
    ).toBe('doubtful');
  });

  it('keeps only a proposal when two places fit the remembered pages and differ on another', () => {
    const [other] = rowsOf(
      page('<div class="q"><div><h4 class="k1">Drum</h4><i class="ka">$40</i><i class="kb">$35</i></div></div>'),
      '.q',
    );
    const remembered = cards((index) => `<i class="ka">$${OLD[index]}</i><i class="kb">$${OLD[index]}</i>`).map(
      (scope, index) => ({ scope, values: { price: OLD[index] } }),
    );
    const { rules, verdicts } = heal({ fields, remembered, siblings: [other] });
    expect(rules.fields).toEqual({});
    expect(verdicts.price).toMatchObject({ state: 'doubtful', proposal: { locators: expect.any(Array) } });
  });

  it('repairs a field whose old rule only counted places', () => {
    const bare = (...texts) => page(texts.map((text) => `<p>${text}</p>`).join(''));
    const { rules } = learn({ price: 'number' }, [[bare('Kite', 7, 30, 9), { price: 30 }]]);
    const scopes = OLD.map((price) => bare('Kite', 'New', 7, 8, `<b>${price}</b>`));
    expect(pricesOf(healed(scopes, rules), scopes)).toEqual(OLD);
  });

  it('repairs nothing on a maintenance page', () => {
    const { rules } = healed(
      NAMES.map(() => page('<h1>Back in 30 minutes</h1>')),
      learned().rules,
    );
    expect(rules.fields).toEqual({});
  });
});
