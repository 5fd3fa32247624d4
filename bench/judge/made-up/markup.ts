import type { Dice } from '../dice.js';
import { FACTS, type Fact, TITLE } from './facts.js';

/** One record: each fact's text, with none for a fact that it lacks. */
export interface Made {
  id: number;
  texts: Record<string, string | string[] | undefined>;
  /** Markup in place of a fact's plain text, such as a price with its former one. */
  shown?: Record<string, string>;
  /** Markup that follows a fact's element. */
  after?: Record<string, string>;
  /** What its metadata says instead. */
  stale?: Record<string, string>;
}

/** How one site writes its records. */
export interface Design {
  facts: Fact[];
  labels: Record<string, string>;
  classes: Record<string, string>;
  /** The class of a part that is no fact. */
  box(name: string): string;
  layout: (typeof LAYOUTS)[number];
  /** What stands where a record has no value. Left out, nothing does. */
  gap?: string;
  separator: string;
  tag: string;
  linksTags: boolean;
  extras: Set<string>;
}

const LAYOUTS = [
  'blocks',
  'blocks',
  'blocks',
  'terms',
  'table',
  'pairs',
  'lines',
  'items',
  'joined',
  'icons',
  'nouns',
  'form',
] as const;
const EXTRAS = ['json-ld', 'meta', 'state', 'related', 'crumbs', 'data', 'itemprop', 'headers', 'headers'];

export function designOf(dice: Dice, facts: Fact[], labels?: Design['labels']): Design {
  const naming = dice.pick(['named', 'named', 'named', 'foreign', 'generated', 'none', 'none', 'same']);
  const salt = dice.between(1000, 9999);
  const generated = (name: string): string =>
    `css-${((salt * name.length * name.charCodeAt(0) * name.charCodeAt(2)) % 1e8).toString(36)}`;
  const classOf = ({ name, labels }: Fact): string =>
    ({
      named: name,
      foreign: labels.at(-1)?.toLowerCase().replace(/\W/g, ''),
      generated: generated(name),
      same: 'value',
    })[naming] ?? '';
  const isForeign = dice.chance(0.25);
  const byFact = (make: (fact: Fact) => string): Record<string, string> =>
    Object.fromEntries([TITLE, ...FACTS].map((fact) => [fact.name, make(fact)]));
  return {
    facts: dice.shuffled(facts),
    labels:
      labels ?? byFact((fact) => (isForeign ? (fact.labels.at(-1) as string) : dice.pick(fact.labels.slice(0, -1)))),
    classes: byFact(classOf),
    box: (name) =>
      naming === 'none' && salt % 2
        ? ''
        : naming === 'generated'
          ? generated(name)
          : `${name}${salt % 3 ? '' : '-box'}`,
    layout: dice.pick(LAYOUTS),
    gap: dice.pick([undefined, undefined, undefined, undefined, '', '–', 'Not given']),
    separator: dice.pick([' | ', ' · ', ' - ', '<br>', ', ']),
    tag: dice.pick(['p', 'div', 'span']),
    linksTags: dice.chance(0.6),
    extras: new Set(EXTRAS.filter(() => dice.chance(0.35))),
  };
}

export function element(tag: string, classes: string, inner: string, more = ''): string {
  return `<${tag}${classes && ` class="${classes}"`}${more}>${inner}</${tag}>`;
}

function markupOf({ name }: Fact, { texts, shown }: Made, { gap, linksTags }: Design): string | undefined {
  const text = texts[name];
  const items =
    Array.isArray(text) &&
    (linksTags ? text.map((tag) => `<a href="/tag/${tag.replace(' ', '-')}">${tag}</a>`).join(' ') : text.join(', '));
  return shown?.[name] ?? (items || (text as string | undefined)) ?? gap;
}

function controlOf({ kind, name }: Fact, value: string, classes: string): string {
  const named = ` name="${classes || name}"`;
  if (kind !== 'word')
    return kind === 'text' ? element('textarea', '', value, named) : `<input${named} value="${value}">`;
  const options = [...new Set(['Closed', 'Open', value, 'Other'])].sort();
  return element(
    'select',
    '',
    options.map((each) => element('option', '', each, each === value ? ' selected' : '')).join(''),
    named,
  );
}

function factsOf(record: Made, design: Design): string {
  const { layout, labels, classes, box, tag, separator, extras } = design;
  const parts = design.facts.flatMap((fact) => {
    const [plain, label, own] = [markupOf(fact, record, design), labels[fact.name], classes[fact.name]];
    if (plain === undefined) return [];
    const after = record.after?.[fact.name] ?? '';
    const value = `${plain} ${after}`.trim();
    const itemprop = extras.has('itemprop') && fact.property ? ` itemprop="${fact.property.split('.').at(-1)}"` : '';
    const held = (holder: string): string =>
      /^[td]d$/.test(holder) ? element(holder, own, value, itemprop) : element(holder, own, plain, itemprop) + after;
    return {
      blocks: held(tag),
      terms: `<dt>${label}</dt>${held('dd')}`,
      table: `<tr><th>${label}</th>${held('td')}</tr>`,
      pairs: element('div', box('fact'), `<div>${label}</div><div>${value}</div>`),
      lines: `${tag === 'p' ? `<b>${label}:</b>` : `${label}:`} ${value}<br>`,
      items: `<li><span>${label}:</span> ${held('span')}</li>`,
      joined: value,
      form: element(
        'p',
        box('field'),
        `<label>${label}</label> ${/</.test(value) ? value : controlOf(fact, value, own)}`,
      ),
      icons:
        tag === 'p'
          ? `<i class="icon ${own}"></i><span>${value}</span>`
          : element('span', box('pill'), `<i class="${own}"></i> ${value}`),
      nouns: element(tag, '', fact.kind === 'count' ? `${value} ${label.toLowerCase()}` : `${label} ${value}`),
    }[layout];
  });
  const holder = { terms: 'dl', table: 'table', items: 'ul' }[layout as string] ?? 'div';
  return element(holder, box('facts'), parts.join(layout === 'joined' ? separator : '\n'));
}

function titleOf(record: Made): string {
  return record.shown?.title ?? String(record.texts.title);
}

/** A record as one of a list's rows. */
export function rowOf(record: Made, design: Design, isTable: boolean, more = ''): string {
  const { classes, box, facts, extras } = design;
  const link = element('a', classes.title, titleOf(record), ` href="/items/${record.id}"`);
  const data = extras.has('data') ? ` data-id="${record.id}" data-name="${record.texts.title}"` : '';
  const cells = facts.map((fact) =>
    element('td', classes[fact.name], `${markupOf(fact, record, design) ?? ''} ${record.after?.[fact.name] ?? ''}`),
  );
  const own = `${box('item')} ${more}`.trim();
  return isTable
    ? element('tr', own, `<td>${link}</td>${cells.join('')}`, data)
    : element('article', own, `<h3>${link}</h3>${factsOf(record, design)}`, data);
}

export function rowsOf(rows: string[], design: Design, isTable: boolean): string {
  const headers = [TITLE, ...design.facts].map(({ name }) => `<th>${design.labels[name]}</th>`).join('');
  const head = design.extras.has('headers') ? `<thead><tr>${headers}</tr></thead>` : '';
  return isTable
    ? element('table', design.box('list'), `${head}<tbody>${rows.join('\n')}</tbody>`)
    : element('div', design.box('list'), rows.join('\n'));
}

/** A record as an API or a page's state has it. */
export function jsonOf({ id, texts, stale }: Made, { facts, classes, labels, layout, gap }: Design): object {
  const keyOf = ({ name }: Fact): string =>
    /^[a-z]+$/.test(classes[name]) && classes[name] !== 'value' ? classes[name] : name;
  const entries = facts.map((fact) => {
    const text = stale?.[fact.name] ?? texts[fact.name];
    return {
      fact,
      value: text === undefined ? (gap === undefined ? undefined : null) : fact.kind === 'count' ? Number(text) : text,
    };
  });
  const plain = Object.fromEntries(entries.map(({ fact, value }) => [keyOf(fact), value]));
  const pairs = entries.flatMap(({ fact, value }) => (value === undefined ? [] : { name: labels[fact.name], value }));
  return {
    id,
    title: texts.title,
    ...(layout === 'pairs' || layout === 'items'
      ? { attributes: id % 2 ? pairs : pairs.toReversed() }
      : layout === 'terms' || layout === 'table'
        ? { details: plain }
        : plain),
  };
}

function headOf(record: Made, design: Design): string {
  const { texts, stale } = record;
  const item: Record<string, unknown> = { '@type': 'Product' };
  for (const { name, property } of [TITLE, ...design.facts]) {
    const text = stale?.[name] ?? texts[name];
    if (name === 'price' && text) item.offers = { '@type': 'Offer', price: String(text).replace(/[^\d.]/g, '') };
    else if (property) item[property] = text;
  }
  const parts = {
    'json-ld': `<script type="application/ld+json">${JSON.stringify(item)}</script>`,
    meta: `<meta property="og:title" content="${texts.title}"><meta property="og:site_name" content="Fair">`,
    state: `<script id="__NEXT_DATA__" type="application/json">${JSON.stringify({ props: { size: 3, item: jsonOf(record, design) } })}</script>`,
  };
  return `<title>${texts.title} | Fair</title>${Object.entries(parts)
    .flatMap(([name, part]) => (design.extras.has(name) ? part : []))
    .join('')}`;
}

export function framed(head: string, main: string): string {
  const menu = ['Home', 'Authors', 'Basket (3)', 'Help'].map(
    (word) => `<li><a href="/${word.slice(0, 4)}">${word}</a></li>`,
  );
  return `<!doctype html><html lang="en"><head>${head}</head><body><nav><ul>${menu.join('')}</ul></nav>${main}<footer><p>Since 1998. Free delivery over $50.00</p></footer></body></html>`;
}

/** A record's own page. `notice` stands above all else. */
export function pageOf(record: Made, design: Design, related: Made[], notice = ''): string {
  const { box, classes, extras } = design;
  const crumbs = extras.has('crumbs')
    ? element('div', box('crumbs'), `<a href="/">All</a> › <span>${record.texts.title}</span>`)
    : '';
  const others = related.map((other) => rowOf(other, design, false)).join('');
  const aside = extras.has('related') ? element('div', box('related'), `<h2>You may also like</h2>${others}`) : '';
  const own = element('div', box('detail'), element('h1', classes.title, titleOf(record)) + factsOf(record, design));
  return framed(headOf(record, design), element('main', box('content'), `${notice}${crumbs}${own}${aside}`));
}
