import type { ElementRows } from '../../../contracts/list-rule.js';
import { all, type Document, type Element, first, matches } from '../../page/dom.js';
import { elementsIn, lineOf, parentOf } from '../../page/text.js';
import { isAdvert } from '../../read/list/rows.js';
import { hooksOf } from '../hooks.js';

/** The elements that a selector must match on one page, and no others. */
export interface Target {
  document: Document;
  elements: Element[];
}

interface Part {
  css: string;
  cost: number;
}

/** Lower is likelier to hold on other pages. */
const COST = {
  hook: 1,
  adjective: 0.6,
  fleeting: 2.5,
  tag: 2,
  noContainer: 4,
  step: 0.7,
  has: 3,
  not: 4,
  position: 8,
} as const;
const CONTAINER_LEVELS = 5;
const HOOKS_TRIED = 5;
const SPARES = 2;
const NEAR = 1.25;
/** In `class="available item"`, the second word is the one that every row will have. */
const NOUN = /(item|card|row|result|product|post|entry|tile|hit|listing|teaser|article|list|grid|table|feed)s?\W*$|^#/i;
/** Selectors that match just the targets on every page, adverts aside. The likeliest to last comes first. */
export function selectorsFor(
  targets: Target[],
  ordinary: string[] = [],
): Pick<ElementRows, 'css' | 'otherwise'> | undefined {
  const wanted = new Set(targets.flatMap(({ elements }) => elements));
  const rows = [...wanted];
  const containers = containerParts(rows);
  const fitting = ownParts(rows).flatMap((own) => {
    const strays = targets
      .flatMap(({ document }) => all(document, own.css))
      .filter((match) => !wanted.has(match) && !isAdvert(match, ordinary));
    return containers.flatMap((container) => {
      const css = container.css + own.css;
      const filter = filterOut(
        strays.filter((stray) => matches(stray, css)),
        rows,
      );
      return filter ? [{ css: css + filter.css, cost: own.cost + container.cost + filter.cost, own, container }] : [];
    });
  });
  const [best, ...others] = fitting.sort((a, b) => a.cost - b.cost || a.css.length - b.css.length);
  if (!best) return undefined;
  // A spare is of use only if it lacks a part of the best one, and safe only if it names something.
  const named = others.filter(
    ({ css, cost }) => cost < best.cost + COST.fleeting && /[.#[]/.test(css) && !css.includes(':nth-'),
  );
  const spares = [
    named.find(
      ({ own, container }) => own === best.own && !container.css.includes(best.container.css.split(' ')[0] ?? ''),
    ),
    named.find(({ own }) => own !== best.own),
  ];
  const otherwise = spares.flatMap((spare) => spare?.css ?? []).slice(0, SPARES);
  return { css: best.css, ...(otherwise.length > 0 && { otherwise }) };
}

/** For rows that only their place singles out: a selector by names that finds them and the fewest others, if those are few. */
export function nearSelector(targets: Target[]): string | undefined {
  const rows = targets.flatMap(({ elements }) => elements);
  const inner = innerParts(rows)
    .slice(0, 2)
    .map((css) => `:has(${css})`)
    .join('');
  const near = ownParts(rows).flatMap((own) =>
    containerParts(rows).map((container) => {
      const css = container.css + own.css + inner;
      return {
        css,
        cost: own.cost + container.cost,
        found: targets.flatMap(({ document }) => all(document, css)).length,
      };
    }),
  );
  return near
    .filter(
      ({ css, found }) =>
        /[.#]/.test(css) && !css.includes(':nth-of-type') && found >= rows.length && found <= rows.length * NEAR,
    )
    .sort((a, b) => a.found - b.found || a.cost - b.cost)[0]?.css;
}

/** Simple selectors that every one of the elements matches. */
function sharedHooks(elements: Element[]): Part[] {
  return hooksOf(elements[0] as Element)
    .filter(({ css }) => /[.#[]/.test(css) && elements.every((element) => matches(element, css)))
    .slice(0, HOOKS_TRIED)
    .map(({ css, kind }, rank) => ({
      css,
      cost:
        COST.hook +
        rank / 10 +
        (NOUN.test(css) ? 0 : COST.adjective) +
        (kind === 'style' || describesContent(css) ? COST.fleeting : 0),
    }));
}

/** Names such as `in-stock` and `category-news` can be true of every row on one page, and not on the next. */
function describesContent(css: string): boolean {
  return /\.(category|cat|tag|status|format|type|has|is|in|product[-_](cat|tag|type))[-_]|stock|sale|\.(new|open|even|odd)$/.test(
    css,
  );
}

function ownParts(rows: Element[]): Part[] {
  const tag = sharedTag(rows);
  const hooks = sharedHooks(rows).map(({ css, cost }) => ({
    css: /^[a-z]/.test(css) || tag === '*' ? css : tag + css,
    cost,
  }));
  return [...hooks, { css: tag, cost: COST.tag }];
}

function sharedTag(elements: Element[]): string {
  const name = elements[0]?.name ?? '';
  return /^[a-z][a-z\d-]*$/.test(name) && elements.every((element) => element.name === name) ? name : '*';
}

/** What may stand before a row's own part, with its combinator. */
function containerParts(rows: Element[]): Part[] {
  const parts: Part[] = [{ css: '', cost: COST.noContainer }];
  let path = '';
  let level = rows;
  for (let depth = 0; ; depth++) {
    level = [...new Set(level.flatMap((element) => parentOf(element) ?? []))];
    if (!level.length || level.some(({ name }) => name === 'html')) break;
    const tag = sharedTag(level);
    const hooks = tag === 'body' ? [] : sharedHooks(level);
    if (['main', 'table', 'body'].includes(tag)) hooks.push({ css: tag, cost: COST.tag });
    for (const { css, cost } of hooks) {
      parts.push({ css: `${css} > ${path}`, cost: cost + depth * COST.step });
      if (depth >= 2 && depth < CONTAINER_LEVELS * 2)
        parts.push({ css: `${css} `, cost: cost + 1 + depth * COST.step });
    }
    if (depth === 0) parts.push(...afterHeading(level, tag));
    path = `${tag} > ${path}`;
  }
  const isLevel = new Set(rows.map((row) => lineOf(row).length)).size === 1;
  return [...parts.slice(0, 40), ...(isLevel ? [{ css: positionOf(rows), cost: COST.position }] : [])];
}

/** A bare list is often known by what stands before it. */
function afterHeading(containers: Element[], tag: string): Part[] {
  const before = containers.map((box) =>
    (box.parent ? elementsIn(box.parent) : []).find((_, index, siblings) => siblings[index + 1] === box),
  );
  if (!before.every((element) => element !== undefined)) return [];
  const hooks = [...sharedHooks(before), ...(sharedTag(before) === 'h1' ? [{ css: 'h1', cost: COST.tag }] : [])];
  return hooks.map(({ css, cost }) => ({ css: `${css} + ${tag} > `, cost: cost + COST.has }));
}

/** The whole way down from the body, numbered wherever all the rows lie under the same one of several. */
function positionOf(rows: Element[]): string {
  const lines = rows.map((row) => lineOf(row).slice(1, -1).reverse());
  return (lines[0] ?? [])
    .map((element, depth) => {
      const twins = element.parent ? elementsIn(element.parent).filter(({ name }) => name === element.name) : [];
      const places = new Set(lines.map((line) => placeOf(line[depth])));
      return `${sharedTag([element])}${places.size === 1 && (twins.length > 1) ? `:nth-of-type(${placeOf(element)})` : ''} > `;
    })
    .join('');
}

function placeOf(element: Element | undefined): number {
  return element?.parent
    ? elementsIn(element.parent)
        .filter(({ name }) => name === element.name)
        .indexOf(element) + 1
    : 0;
}

/** What to add to a selector so that it keeps the rows and loses the strays. */
function filterOut(strays: Element[], rows: Element[]): Part | undefined {
  if (!strays.length) return { css: '', cost: 0 };
  if (strays.length > rows.length * 8 + 20) return undefined;
  const inner = innerParts(rows);
  const lacked = inner.find((css) => !strays.some((stray) => matches(stray, `:has(${css})`)));
  if (lacked) return { css: `:has(${lacked})`, cost: COST.has };
  const marks = new Set<string>();
  for (const stray of strays) {
    if ([...marks].some((mark) => matches(stray, mark))) continue;
    const own = hooksOf(stray).map(({ css }) => css);
    const mark = [...own, ':has(> th)', ':has(> [colspan])'].find(
      (css) => matches(stray, css) && !rows.some((row) => matches(row, css)),
    );
    const missing = inner.find((css) => !matches(stray, `:has(${css})`));
    const sign = mark ?? (missing && `:not(:has(${missing}))`) ?? oddBuildOf(stray, rows);
    if (!sign) return byPlace(strays, rows);
    marks.add(sign);
  }
  if (marks.size > 3) return byPlace(strays, rows);
  return {
    css: [...marks].map((mark) => /^:not\((.*)\)$/.exec(mark)?.[1] ?? `:not(${mark})`).join(''),
    cost: COST.not + marks.size,
  };
}

/** A table's row with more cells than any of the list's, or a further link in the box of a row that is a link. */
function oddBuildOf(stray: Element, rows: Element[]): string | undefined {
  const cells = rows.reduce((most, row) => Math.max(most, elementsIn(row).length), 0);
  const css = { tr: `:has(> :nth-child(${cells + 1}))`, a: ':not(:first-of-type)' }[stray.name];
  return css && matches(stray, css) && !rows.some((row) => matches(row, css)) ? css : undefined;
}

const innerPartsOf = new WeakMap<Element[], string[]>();

/** What every row holds. A link or a heading is likeliest to be in the rows of other pages too. */
function innerParts(rows: Element[]): string[] {
  let parts = innerPartsOf.get(rows);
  if (!parts) {
    const row = rows[0] as Element;
    const named = all(row, '*')
      .slice(0, 30)
      .flatMap((element) =>
        hooksOf(element)
          .slice(0, 1)
          .map(({ css }) => css),
      );
    const cell = row.name === 'tr' ? ['> td', '> td + td'] : [];
    const plain = [
      ...cell,
      'h2 a',
      'h3 a',
      'a[href]',
      ...named,
      'h2',
      'h3',
      'h4',
      `> :nth-child(${elementsIn(row).length || 1})`,
    ];
    parts = [...new Set(plain)].filter((css) =>
      rows.every((each) => (css.startsWith('>') ? matches(each, `:has(${css})`) : first(each, css))),
    );
    innerPartsOf.set(rows, parts);
  }
  return parts;
}

/** For rows that only their place tells from their siblings: those after a header, or every so many. */
function byPlace(strays: Element[], rows: Element[]): Part | undefined {
  const indexOf = (element: Element): number =>
    (element.parent?.children.filter((child) => 'attribs' in child).indexOf(element) ?? 0) + 1;
  const places = rows.map(indexOf);
  const start = Math.min(...places);
  const step = (places[1] ?? start + 1) - (places[0] ?? start);
  if (step < 1) return undefined;
  const fits = (place: number): boolean => place >= start && (place - start) % step === 0;
  if (!places.every(fits) || strays.map(indexOf).some(fits)) return undefined;
  return { css: `:nth-child(${step === 1 ? '' : step}n+${start})`, cost: COST.position };
}
