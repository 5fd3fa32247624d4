import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Locator } from '../../src/contracts/rule.js';
import { readRules } from '../../src/engine/read/rules/read-rules.js';
import { fieldsOf, jsonLd, learn, page, reply } from './support.js';

const SEEDED = { seed: 20240503, numRuns: 60 };
const escaped = (text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('"', '&quot;');

const word = fc.constantFrom(...'Kite loom Été 林 Ñandú O’Hara R&D <b> "deluxe" 바람 Mk.2 50% [new] a|b'.split(' '));
const phrase = fc.array(word, { minLength: 2, maxLength: 4 }).map((words) => words.join(' '));
const record = fc.record({
  name: phrase,
  count: fc.integer({ min: 100, max: 99_999 }),
  maker: fc.option(fc.constantFrom('Acme', 'Zenith Tool', 'Öberg & Söner')),
  tags: fc.uniqueArray(fc.constantFrom('ash', 'silk', 'dyed wool', 'brass', 'oak'), { minLength: 1 }),
});
const TYPES = { name: 'string', count: 'int', 'maker?': 'string', tags: 'string[]' };
const FIRST = { name: 'Sled glider', count: 4821, maker: 'Harbour Works', tags: ['linen', 'cane'] };

const FACTS = [
  (facts) => `<table>${facts.map(([label, value]) => `<tr><th>${label}<td>${value}`).join('')}</table>`,
  (facts) => `<dl>${facts.map(([label, value]) => `<dt>${label}<dd>${value}`).join('')}</dl>`,
  (facts) => `<p>${facts.map(([label, value]) => `<b>${label}:</b> ${value}`).join('<br>')}</p>`,
  (facts) => `<ul>${facts.map(([label, value]) => `<li>${label}: ${value}`).join('')}</ul>`,
];
const template = fc.record({
  facts: fc.nat(FACTS.length - 1),
  wrappers: fc.nat(3),
  box: fc.constantFrom('', 'item', 'css-1x9f3k'),
  hasData: fc.boolean(),
});

function rendered({ facts, wrappers, box, hasData }, { name, count, maker, tags }, turn = 0) {
  const rows = [
    ['Colour', 'Red'],
    ['Sold', String(count)],
    ...(maker ? [['Maker', escaped(maker)]] : []),
    ['Weight', '2 kg'],
  ];
  const turned = [...rows.slice(turn % rows.length), ...rows.slice(0, turn % rows.length)];
  const links = tags.map((tag) => `<a href="/tag/${encodeURIComponent(tag)}">${tag}</a>`).join(', ');
  const body = `<h1>${escaped(name)}</h1>${FACTS[facts](turned)}<div>${links}</div>`;
  const head = hasData && !name.includes('<') ? jsonLd({ '@type': 'Product', name }) : '';
  return page(`${`<div class="${box}">`.repeat(wrappers)}${body}${'</div>'.repeat(wrappers)}`, { head });
}

describe('the learner', () => {
  it('reads any other record of a template right, in whatever order its facts come', () => {
    fc.assert(
      fc.property(template, record, fc.nat(3), (design, other, turn) => {
        const { read } = learn(TYPES, [[rendered(design, FIRST), FIRST]]);
        expect(read(rendered(design, other, turn))).toEqual(other);
      }),
      SEEDED,
    );
  });

  it('gives the right value or refuses, when the template is swapped for any other', () => {
    fc.assert(
      fc.property(template, template, record, fc.nat(3), (before, after, other, turn) => {
        const answers = learn(TYPES, [[rendered(before, FIRST), FIRST]]).read(rendered(after, other, turn));
        for (const [name, answer] of Object.entries(answers))
          if (answer !== 'DRIFT') expect(answer).toEqual(other[name]);
      }),
      SEEDED,
    );
  });

  it('gives back its own example, and the same rules every time', () => {
    fc.assert(
      fc.property(
        template,
        record.filter(({ maker }) => maker !== null),
        (design, values) => {
          const [once, again] = [0, 1].map(() => learn(TYPES, [[rendered(design, values), values]]));
          expect(once.read(rendered(design, values))).toEqual(values);
          expect(again.rules).toEqual(once.rules);
        },
      ),
      { ...SEEDED, numRuns: 30 },
    );
  });

  it('finds a value under any keys of a JSON reply', () => {
    const key = fc.oneof(
      fc.string({ minLength: 1, maxLength: 6 }),
      fc.constantFrom('a.b', '*', '**', 'x=y', 'a|b', '0', 'constructor', '\\'),
    );
    fc.assert(
      fc.property(fc.array(key, { minLength: 1, maxLength: 4 }), (keys) => {
        const nested = (value) => reply(keys.reduceRight((inner, name) => ({ [name]: inner }), value));
        expect(
          learn({ name: 'string' }, [[nested('Box kite'), { name: 'Box kite' }]]).read(nested('Oak easel')),
        ).toEqual({ name: 'Oak easel' });
      }),
      SEEDED,
    );
  });

  it('has a rule or a problem for any example on any markup', () => {
    const fragment = fc.oneof(
      word,
      fc.constantFrom(
        '<table>',
        '<tr>',
        '<th>',
        '<td>',
        '</div>',
        '<p class="a:b 1x">',
        '<x:y id="">',
        '<dt>',
        '<dd>',
        ':',
        '<s>',
        '12',
        '<a href="//">',
        '<i a"b="12">',
        '<template>',
        '<svg><title>',
      ),
    );
    const type = fc.constantFrom('string', 'int', 'money', 'date', 'url', 'boolean', 'string[]', 'json');
    fc.assert(
      fc.property(
        fc.array(fragment, { maxLength: 25 }),
        type,
        fc.oneof(word, fc.constantFrom(12, true, ['Kite', 'loom'], '2024-05-03', '(*')),
        (parts, kind, value) => {
          const { rules, problems } = learn({ value: kind }, [[page(parts.join(' ')), { value }]]);
          expect(Object.keys(rules.fields).length + problems.length).toBe(1);
        },
      ),
      { ...SEEDED, numRuns: 300 },
    );
  });
});

describe('the reader', () => {
  it('answers for any locator that a recipe can hold, and never throws', () => {
    const text = fc.string({ minLength: 1, maxLength: 5 });
    const locator = fc.record(
      {
        css: fc.oneof(fc.constantFrom('h1', 'td', 'a'), text),
        label: text,
        heading: text,
        attr: text,
        from: fc.constantFrom('json-ld:*', 'json-ld:', 'x'),
        json: text,
        url: text,
        split: text,
        nth: fc.integer({ min: -3, max: 3 }),
        after: text,
        before: text,
        locale: text,
        as: fc.constantFrom('number', 'minutes', 'cents', 'html'),
        weight: fc.constant(1),
        standby: fc.constant(true),
      },
      { requiredKeys: ['weight'] },
    );
    const scope = rendered({ facts: 0, wrappers: 1, box: 'item', hasData: true }, FIRST);
    fc.assert(
      fc.property(
        fc.array(locator, { minLength: 1, maxLength: 3 }),
        fc.constantFrom('string', 'int', 'date', 'string[]'),
        (locators, type) => {
          const rules = { fields: { value: { locators: locators.map((each) => Locator.parse(each)) } } };
          expect(readRules(rules, fieldsOf({ value: type }), scope).value.state).toMatch(/^(found|absent|failed)$/);
        },
      ),
      { ...SEEDED, numRuns: 300 },
    );
  });
});
