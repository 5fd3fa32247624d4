import type { Field } from '../../contracts/field.js';
import { stableJson } from '../../contracts/json.js';
import type { Way } from '../../contracts/rule.js';
import { type Element, memoize } from '../page/dom.js';
import { isFrame, isHidden, lineOf, namesOf } from '../page/text.js';
import { isAside } from '../read/rules/aside.js';
import { isVocabulary, subjectsOf } from '../read/rules/json-roots.js';
import { isRow, type Scope } from '../read/rules/scope.js';
import type { Cut } from './cuts.js';
import { elementWays, type Proposal } from './element-ways.js';
import { jsonWays } from './json-ways.js';
import { likenessOf, meaningOf, stemmed } from './names.js';
import { type Spot, spotsOf } from './spots.js';
import { colonOf, type Lesson, type Subject, type Wanted } from './wanted.js';

/** What is left of a locator's weight for where it points. */
const PLACE = {
  frame: 0.4,
  aside: 0.35,
  hidden: 0.7,
  meta: 0.8,
  attribute: 0.6,
  partOfAttribute: 0.35,
  ownText: 0.8,
  address: 0.6,
  keyAsText: 0.2,
  page: 0.6,
} as const;
/** A locator that speaks of the field weighs this much more, and one that speaks only of another field this much less. */
const NAMED = { own: 1.2, other: 0.4 } as const;
const BESIDE = /carousel|recent|comment|(?:^|[\s_-])(?:prev|next|share|social)/i;
/** These hold a value as it is; any other attribute only happens to. */
const VALUE_ATTRIBUTE = /^(?:content|datetime|value|href|src|data-.*)$/;
const ITEMS_TRIED = 4;

/** Every way worth trying to the values of these examples. */
export function propose(lessons: Lesson[], subject: Subject): Proposal[] {
  const proposals = new Map<string, Proposal>();
  const bare: Cut = { way: colonOf(lessons), weight: 1 };
  for (const { scope, items } of lessons) {
    for (const spot of spotsFor(spread(items), subject, { scope, items })) {
      const place = placeWeight(spot, subject, isRow(scope)) * (isOfPageAlone(spot, scope) ? PLACE.page : 1);
      const { element } = spot.piece;
      const ways: Proposal[] = spot.leaf
        ? jsonWays(spot.leaf, subject.isArray, scope)
        : element
          ? elementWays(element, scope, subject.field, subject.isArray)
          : [{ way: {}, weight: PLACE.address }];
      const named: Proposal[] = spot.way.attr?.match(/^data-[a-z-]+$/)
        ? [{ way: { css: `[${spot.way.attr}]` }, weight: 0.7 }]
        : [];
      for (const start of [...ways, ...named]) {
        // What follows "Label:" is a value already, with nothing left to cut.
        const cuts =
          start.way.label !== undefined && !start.way.css && !spot.way.attr ? [bare, ...spot.cuts] : spot.cuts;
        for (const cut of cuts) {
          const isBare = cut === bare;
          const way = { ...start.way, ...(!isBare && spot.way), ...cut.way };
          const weight = (start.weight * place * cut.weight) / (isBare && spot.way.text ? PLACE.ownText : 1);
          const key = stableJson(way);
          if (weight > (proposals.get(key)?.weight ?? 0)) proposals.set(key, { way, weight });
        }
      }
    }
  }
  return [...proposals.values()].map(({ way, weight }) => ({ way, weight: weight * nameWeight(way, subject) }));
}

function spotsFor(items: Wanted[], subject: Subject, { scope }: Lesson): Spot[] {
  const spots = items.flatMap((item) =>
    spotsOf(item, subject, scope).slice(0, subject.isArray && items.length > 1 ? 14 : undefined),
  );
  return spots.filter(({ piece }) => !piece.struck || subject.struck);
}

/** A few items from all along an array stand for the rest. */
function spread(items: Wanted[]): Wanted[] {
  if (items.length <= ITEMS_TRIED) return items;
  return Array.from(
    { length: ITEMS_TRIED },
    (_, index) => items[Math.round((index * (items.length - 1)) / (ITEMS_TRIED - 1))] as Wanted,
  );
}

const regionWeight = memoize((element: Element): number => {
  const line = lineOf(element).filter(({ name }) => !/^(?:html|body|main)$/.test(name));
  const isBeside =
    isAside(element) ||
    line.some((at) => at.name !== 'article' && namesOf(at).length < 120 && BESIDE.test(namesOf(at)));
  return Math.min(
    line.some(isFrame) ? PLACE.frame : 1,
    isBeside ? PLACE.aside : 1,
    line.some(isHidden) ? PLACE.hidden : 1,
  );
});

/** On a page about a product or a recipe, the page's own heading is not always that thing's name. */
function isOfPageAlone({ piece: { origin, element } }: Spot, scope: Scope): boolean {
  if (isRow(scope) || (origin !== 'head' && element?.name !== 'h1')) return false;
  const [subject, ...others] = subjectsOf(scope.snapshot);
  return subject !== 'Article' && others.includes('Article');
}

function placeWeight({ piece: { element, raw }, way, cuts }: Spot, { type }: Subject, inRow: boolean): number {
  if (!element) return 1;
  const region = inRow ? 1 : regionWeight(element);
  const isAddress = type.kind === 'url' || type.kind === 'link';
  // A link's text may equal its key here, and be a person's full name on the next page.
  if (way.attr === undefined)
    return region * (way.text ? PLACE.ownText : 1) * (isAddress && !/^https?:/.test(String(raw)) ? PLACE.keyAsText : 1);
  if (element.name === 'meta') return PLACE.meta;
  if (way.attr === 'datetime' || (isAddress && /^(?:href|src)$/.test(way.attr))) return region;
  const isWhole = cuts.some((cut) => !cut.way.after && !cut.way.before && !cut.way.split && !cut.way.like);
  return region * (isWhole ? PLACE.attribute : PLACE.partOfAttribute) * (VALUE_ATTRIBUTE.test(way.attr) ? 1 : 0.6);
}

/** The words of a way, those nearest to the value apart from the rest. */
function namesAround({ label, heading, css = '', attr, json, url, after, before, like }: Way): {
  near: string;
  far: string;
} {
  const steps = json?.split('.') ?? css.replace(/\[[\w-]+[*^~$]?=|:nth-of-type/g, ' ').split(/ > | (?=[.#[\w]\S*$)/);
  const last = steps.at(-1) === 'name' || steps.at(-1) === 'value' ? steps.slice(-2) : steps.slice(-1);
  const marks = [label, heading, attr?.startsWith('data-') && attr, url, after, before, like].filter(Boolean);
  return {
    near: [...marks, ...last, css === 'h1' || css.endsWith(' h1') ? 'heading' : ''].join(' '),
    far: steps.join(' '),
  };
}

export function nameOf(way: Way, { field }: Pick<Subject, 'field'>): number {
  if (isVocabulary(way.from) && meaningOf(field)?.properties?.length) return propertyFit(way.json ?? '', field);
  const { near, far } = namesAround(way);
  return Math.max(likenessOf(near, field), 0.7 * likenessOf(far, field));
}

function nameWeight(way: Way, subject: Subject): number {
  const own = nameOf(way, subject);
  // Structured data seldom keeps a text's paragraphs as the page has them.
  if (way.json !== undefined && subject.isArray && meaningOf(subject.field)?.prose) return 1;
  if (own > 0.5) return 1 + NAMED.own * own;
  if (isVocabulary(way.from) && meaningOf(subject.field)?.properties?.length && (!own || way.json?.includes('.')))
    return NAMED.other;
  const { near } = namesAround(way);
  const isUnlike =
    (isVocabulary(way.from) || way.css?.includes('meta[')) &&
    meaningOf(subject.field)?.unlike?.some((word) => ` ${stemmed(near)} `.includes(` ${word} `));
  return isUnlike || subject.others.some((field) => likenessOf(near, field) === 1) ? NAMED.other : 1 + NAMED.own * own;
}

/** schema.org says exactly where a known field is: `isPartOf.headline` is the title of something else. */
function propertyFit(path: string, field: Field): number {
  const known = meaningOf(field)?.properties?.some((property) =>
    `${path.replace(/\.\d+/g, '')}.`.startsWith(`${property}.`),
  );
  return known ? 1 : (path.includes('.') ? 0.3 : 0.8) * likenessOf(path, field);
}
