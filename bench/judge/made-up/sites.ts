// Made-up sites supply what saved pages have too little of: values that are missing, tied, reduced, moved or written oddly.

import type { Field, ValueType } from '../../../src/contracts/field.js';
import type { JsonObject } from '../../../src/contracts/json.js';
import type { Snapshot } from '../../../src/contracts/snapshot.js';
import { htmlSnapshot } from '../../../src/contracts/snapshot.js';
import { all, documentOf } from '../../../src/engine/page/dom.js';
import type { Scope } from '../../../src/engine/read/rules/scope.js';
import type { ListSite, Row } from '../../eval/learning/list-sites.js';
import { Dice } from '../dice.js';
import type { Episode, Test } from '../episodes.js';
import type { Fact } from './facts.js';
import { FACTS, priceOf, TITLE } from './facts.js';
import type { Design, Made } from './markup.js';
import { designOf, element, framed, jsonOf, pageOf, rowOf, rowsOf } from './markup.js';
import { ODDITIES, type Oddity } from './oddities.js';

const RECORDS = 16;

/** A site's records, of which the first `examples` are those that a user shows. */
interface MadeSite {
  dice: Dice;
  design: Design;
  fields: Field[];
  records: Made[];
  examples: number;
}

function siteOf(seed: number, examples: number): MadeSite {
  const dice = new Dice(seed + 1);
  const facts = dice.shuffled(FACTS).slice(0, dice.between(2, 6));
  if (dice.chance(0.3) && !facts.includes(FACTS[0])) facts[0] = FACTS[0];
  // Another fact of the same kind has the same values in the examples.
  const tied = dice.pick(facts);
  const twin = dice.chance(0.25) ? FACTS.find((other) => other !== tied && other.kind === tied.kind) : undefined;
  const usual = [...new Set([...facts, ...(twin ? [twin] : [])])];
  const lacking = usual.filter(() => dice.chance(0.3));
  // Some records have a fact that no example shows, in the place of one that they lack or besides.
  const rare = dice.shuffled(FACTS.filter((other) => !usual.includes(other))).slice(0, dice.pick([0, 0, 0, 1, 2]));
  const shown = [...usual, ...rare];
  const manner = dice.between(0, 11);
  const quirky = dice.pick(facts);
  const suited = ODDITIES.filter(({ kinds }) => kinds.includes(quirky.kind));
  const oddity = !twin && suited.length && dice.chance(0.6) ? dice.pick(suited) : undefined;
  const records = Array.from({ length: RECORDS }, (_, index): Made => {
    const isLacking = (fact: Fact): boolean =>
      rare.includes(fact)
        ? index < examples || dice.chance(0.5)
        : lacking.includes(fact) && index > 0 && dice.chance(0.3);
    const texts = Object.fromEntries(
      [TITLE, ...shown].map((fact) => [fact.name, isLacking(fact) ? undefined : fact.make(dice, manner)]),
    );
    if (twin && texts[tied.name] && (index < examples || dice.chance(0.3))) texts[twin.name] = texts[tied.name];
    const record = { id: dice.between(1000, 99_999), texts };
    const isLater = index >= examples;
    if (oddity && texts[quirky.name]) return writtenBy(oddity, quirky, record, isLater && dice.chance(0.3), dice);
    if (lacking.includes(FACTS[0]) && !texts.price && dice.chance(0.5)) return { ...record, stale: { price: '0' } };
    return texts.price && isLater && dice.chance(0.3) ? withOffer(record, dice, manner) : record;
  });
  const fields = [TITLE, ...facts].map((fact): Field => {
    const kind = dice.pick(fact.types);
    const type = (kind === 'array' ? { kind, of: { kind: 'string' } } : { kind }) as ValueType;
    return { name: fact.name, type, optional: lacking.includes(fact) || (fact !== TITLE && dice.chance(0.12)) };
  });
  return { dice, design: designOf(dice, shown), fields, records, examples };
}

/** Two or three facts in bare elements, of which later records may lack one. Only the other records show which way to count. */
export function bareSiteOf(seed: number, examples: number): MadeSite {
  const dice = new Dice(seed + 1);
  const kin = FACTS.filter(({ types }) => types.includes('string'));
  const facts = dice.shuffled(kin).slice(0, dice.between(2, 3));
  const [lacking, manner] = [facts[0], dice.between(0, 11)];
  const records = Array.from({ length: RECORDS }, (_, index): Made => {
    const own = [TITLE, ...facts].filter((fact) => fact !== lacking || index < examples || dice.chance(0.65));
    const texts = Object.fromEntries(own.map((fact) => [fact.name, fact.make(dice, manner)]));
    return { id: dice.between(1000, 99_999), texts };
  });
  const design = designOf(dice, facts);
  const classes = Object.fromEntries(Object.keys(design.classes).map((name) => [name, '']));
  return {
    dice,
    design: { ...design, classes, layout: 'blocks', gap: undefined, extras: new Set() },
    fields: [TITLE, lacking].map(({ name }) => ({ name, type: { kind: 'string' }, optional: name === lacking.name })),
    records,
    examples,
  };
}

function writtenBy(oddity: Oddity, { name }: Fact, record: Made, isOdd: boolean, dice: Dice): Made {
  const usual = String(record.texts[name]);
  const [markup, text] = isOdd ? oddity.odd(usual, dice) : [oddity.usual(usual, dice), usual];
  return { ...record, texts: { ...record.texts, [name]: text }, shown: { [name]: markup } };
}

/** A price that has another beside it, or that the page's metadata lags behind. */
function withOffer(record: Made, dice: Dice, manner: number): Made {
  const now = String(record.texts.price);
  const cents = Number(now.replace(/\D/g, ''));
  const [was, less] = [priceOf(cents + dice.between(100, 5000), manner), priceOf(dice.between(50, cents - 1), manner)];
  const offers = [
    `<del>${was}</del> <ins>${now}</ins>`,
    `<s>${was}</s> ${now}`,
    `${now} <span class="was">${was}</span>`,
    now,
  ];
  const besides = [
    { was, beside: `<span class="${dice.pick(['sale-price', 'special', 'now', 'x7'])}">${now}</span>` },
    { was, beside: ` now <span class="price">${now}</span>` },
    { was: `<s>${was}</s>`, beside: `<span class="offer">${now}</span>` },
    { was: now, beside: `<small class="${dice.pick(['saving', 'shipping', 'unit', 'x7'])}">${less}</small>` },
    { was: now, beside: `<span class="${dice.pick(['rrp', 'list', 'x7'])}">${was}</span>` },
  ];
  const stale = dice.chance(0.4) ? { price: was } : undefined;
  if (dice.chance(0.5)) return { ...record, stale, shown: { price: dice.pick(offers) } };
  const offer = dice.pick(besides);
  return { ...record, shown: { price: offer.was }, after: { price: offer.beside } };
}

function valuesOf({ texts }: Made, fields: Field[]): JsonObject {
  return Object.fromEntries(fields.map(({ name }) => [name, texts[name] ?? null]));
}

function truthOf(record: Made, fields: Field[]): Test['truth'] {
  return Object.fromEntries(Object.entries(valuesOf(record, fields)).map(([name, value]) => [name, [value]]));
}

function snapshotOf(path: string, body: string): Snapshot {
  return htmlSnapshot(`https://fair.example${path}`, body);
}

/** The same design with one thing changed, as sites do between redesigns. */
function retouched(design: Design, dice: Dice): Design {
  const { name } = dice.pick(design.facts);
  return dice.pick([
    {
      ...design,
      labels: { ...design.labels, [name]: `${design.labels[name]} ${dice.pick(['now', 'details', 'in full'])}` },
    },
    { ...design, classes: { ...design.classes, [name]: design.classes[name] && 'figure' } },
    { ...design, extras: new Set([...design.extras].filter((extra) => !/json-ld|itemprop|state/.test(extra))) },
    {
      ...design,
      facts:
        design.layout === 'joined' || (design.layout === 'blocks' && design.classes.price === design.classes.city)
          ? design.facts
          : dice.shuffled(design.facts),
    },
  ]);
}

export function madePages(seed: number, makeSite = siteOf): Episode {
  const { dice, design, fields, records, examples } = makeSite(seed, [1, 1, 2, 2, 3][seed % 5]);
  const scopeOf = (record: Made, written: Design, notice = ''): Scope => {
    const related = dice.shuffled(records.filter((other) => other !== record)).slice(0, 3);
    const snapshot = snapshotOf(`/items/${record.id}`, pageOf(record, written, related, notice));
    return {
      snapshot:
        seed % 8
          ? snapshot
          : { ...snapshot, kind: 'json', body: JSON.stringify({ data: jsonOf({ ...record, stale: {} }, written) }) },
    };
  };
  const tests = records.slice(examples).map((record, index): Test => {
    const change = seed % 8 === 0 || index < 8 ? 'none' : index < 10 ? 'retouch' : index < 12 ? 'redesign' : 'none';
    const written =
      change === 'none'
        ? design
        : change === 'retouch'
          ? retouched(design, dice)
          : designOf(dice, design.facts, design.labels);
    const notice = dice.chance(0.1) ? `<div><${design.tag}>Closed on 24 December</${design.tag}></div>` : '';
    return { scope: scopeOf(record, written, notice), truth: truthOf(record, fields), isChanged: change !== 'none' };
  });
  return {
    family: `made-up pages ${seed}`,
    fields,
    examples: records
      .slice(0, examples)
      .map((record) => ({ scope: scopeOf(record, design), values: valuesOf(record, fields) })),
    siblings: tests.slice(0, dice.pick([0, 0, 1, 3, 6])).map(({ scope }) => scope),
    tests,
  };
}

export function madeRows(seed: number, makeSite = siteOf): Episode {
  const { dice, design, fields, records, examples } = makeSite(seed, [2, 2, 2, 1, 3][seed % 5]);
  const isTable = dice.chance(0.35);
  const isJson = seed % 7 === 0;
  const scopesOf = (some: Made[], written: Design): Scope[] => {
    const snapshot = snapshotOf(
      '/items',
      framed(
        '',
        rowsOf(
          some.map((record) => rowOf(record, written, isTable)),
          written,
          isTable,
        ),
      ),
    );
    if (isJson)
      return some.map((record) => ({
        snapshot,
        item: JSON.parse(JSON.stringify(jsonOf({ ...record, stale: {} }, written))),
      }));
    return all(documentOf(snapshot), isTable ? 'body > table > tbody > tr' : 'article').map((row) => ({
      snapshot,
      nodes: [row],
    }));
  };
  const scopes = scopesOf(records, design);
  const later = records.slice(-2);
  const changed =
    isJson || (isTable && !design.extras.has('headers'))
      ? []
      : scopesOf(later, dice.chance(0.6) ? retouched(design, dice) : designOf(dice, design.facts, design.labels));
  return {
    family: `made-up rows ${seed}`,
    fields,
    examples: scopes.slice(0, examples).map((scope, index) => ({ scope, values: valuesOf(records[index], fields) })),
    siblings: scopes.slice(examples, examples + dice.pick([0, 2, 5, 14, 14])),
    tests: [
      ...scopes.map((scope, index) => ({ scope, truth: truthOf(records[index], fields) })).slice(examples),
      ...changed.map((scope, index) => ({ scope, truth: truthOf(later[index], fields), isChanged: true })),
    ],
  };
}

/** A list whose rows are in sections or of two makes, among things that only look like rows. */
export function madeList(seed: number): ListSite {
  const { dice, design, fields, records } = siteOf(seed, 2);
  const isTable = dice.chance(0.4);
  const other = dice.chance(0.25) ? { ...designOf(dice, design.facts, design.labels), facts: design.facts } : design;
  const rows = (some: Made[], written = design, more = ''): string[] =>
    some.map((record) => rowOf(record, written, isTable, more));
  const box = (inner: string[], heading: string, name: string, tag = 'section'): string =>
    element(tag, design.box(name), `${heading && `<h2>${heading}</h2>`}${rowsOf(inner, design, isTable)}`);
  const [first, second, third, strangers] = [
    records.slice(0, 3),
    records.slice(3, 8),
    records.slice(8, 12),
    records.slice(12),
  ];
  const filler = (text: string, name: string): string =>
    isTable
      ? `<tr class="${name}"><td colspan="9">${text}</td></tr>`
      : element(dice.pick(['div', 'article']), name, text);
  const fillers = [
    filler('<a href="/join">Join us today</a>', 'notice'),
    filler('Older entries', 'divider'),
    filler('<a href="/items?page=2">More</a>', ''),
  ].filter(() => dice.chance(0.4));
  const lists = [
    box([...rows(first, design, 'pinned'), ...fillers, ...rows([...second, ...third], other)], '', 'all'),
    box(rows(first), 'Pinned', 'pinned') +
      box([...rows([...second, ...third], other), ...fillers], 'Everything else', 'threads'),
    box(rows(first), '2024', 'year') +
      box(rows(second), '2023', 'year') +
      `<div>${box([...rows(third, other), ...fillers], 'Earlier', 'year')}</div>`,
  ];
  const besides = [
    box(
      rows(strangers, dice.chance(0.5) ? design : designOf(dice, design.facts.slice(0, 1))),
      dice.pick(['You may also like', 'Most read', 'Popular']),
      'more',
    ),
    box(rows(dice.chance(0.5) ? strangers : second.slice(0, 2)), 'Lately', 'side', 'aside'),
    `<div hidden>${box(rows(second), '', 'mobile')}</div>`,
  ].filter(() => dice.chance(0.35));
  const html = framed('', `<main>${dice.pick(lists)}${besides.join('')}</main>`);
  const labelled = records.slice(0, 12).map((record) => valuesOf(record, fields) as Row);
  return {
    site: `${seed}`,
    family: `made-up list ${seed}`,
    fields,
    pages: [{ id: `${seed}`, url: 'https://fair.example/items', html, rows: labelled }],
  };
}
