import type { Json } from '../../../contracts/json.js';
import type { Locator, VotedRule, Way } from '../../../contracts/rule.js';
import { matches } from '../../page/dom.js';
import { parentOf } from '../../page/text.js';
import { isAside } from './aside.js';
import { spellingsOf } from './elements.js';
import { lettersOf, textKey } from './keys.js';
import { labelsOf } from './label-of.js';
import { type Hit, locate, type Search, type Sighting } from './locate.js';
import { fellowsOf, isRow, rootsOf } from './scope.js';
import { formOf, shapeFit, trimmedToForm } from './shape.js';
import { isSiteName, withoutSiteName } from './site-name.js';
import { withoutSubheadings } from './subheadings.js';

/** One locator's say for one answer. */
export interface Ballot {
  locator: Locator;
  /** One for a single value; an array's items. */
  hits: Hit[];
  keys: ReadonlySet<string>;
  weight: number;
  /** Found by its position under a label that the examples did not have: it can object, but cannot win alone. */
  doubtful?: boolean;
}

/** One field's reading in progress. */
export interface Poll extends Search {
  name: string;
  optional: boolean;
  rule: VotedRule;
  isArray: boolean;
  /** The page still has the template that the rule was learned on. */
  intact: boolean;
}

/** What is left of a locator's weight when things are not as they were in the examples. */
const DISCOUNT = {
  /** It matches several values, and this is the first. */
  firstOfSeveral: 0.5,
  laterOfSeveral: 0.15,
  /** It counts places in a template that has changed. */
  position: 0.3,
  /** Its few words come from boxes of different kinds, as a page's tags and its category do. */
  scattered: 0.4,
  /** It has landed among related items, where the examples' values were not. */
  aside: 0.1,
  /** A place that no example bore out has the site's own name, as templates do for want of a value. */
  filler: 0.25,
} as const;

/** The most characters in an item that is a word or a name, and not a sentence. */
export const SHORT_ITEM = 20;

/** A form this long, such as `(9) 9-9`, says what a value is as well as a label does. */
const TELLING_FORM = 5;

export function isPositional({ nth, css, node, url, json }: Way): boolean {
  if (url !== undefined || json !== undefined) return false;
  return nth !== undefined || node !== undefined || (css?.includes(':nth-') ?? false);
}

/** It reaches the value's element by tags alone, whatever that element is called. */
export function isPath({ css = '' }: Way): boolean {
  return / > \w+(?::nth-of-type\(\d+\))?$/.test(css);
}

export function isPrice({ type, name }: Poll): boolean {
  return type.kind === 'money' || (type.kind === 'number' && /price|cost|amount|fee/i.test(name));
}

/** It comes from text that a visitor sees. */
export function isShown({ hits: [hit] }: Pick<Ballot, 'hits'>): boolean {
  return hit !== undefined && !hit.piece.machine && hit.piece.origin !== 'head';
}

export function distinct(hits: Hit[]): Hit[] {
  const seen = new Set<string>();
  return hits.filter(({ key }) => !seen.has(key) && seen.add(key));
}

export function keysOf(hits: Hit[], isArray: boolean): Set<string> {
  return new Set(hits.map(({ key }) => (isArray && key.length > 12 ? lettersOf(key) : key)));
}

export function ballotsOf(locator: Locator, poll: Poll, sighting: Sighting = locate(locator, poll)): Ballot[] {
  const { isArray, rule, intact } = poll;
  const found = tidied(sighting.hits, poll);
  if (!found.length) return [];
  const answers = isArray
    ? [itemsOf(found)]
    : distinct(found)
        .slice(0, 3)
        .map((hit) => [hit]);
  const weight = locator.weight * (!intact && isPositional(locator) ? DISCOUNT.position : 1);
  return answers.flatMap((hits, index) => {
    const place = placeOf(locator, hits[0] as Hit, poll);
    if (place === 'taken') return [];
    const share =
      answers.length === 1
        ? 1
        : index
          ? DISCOUNT.laterOfSeveral
          : DISCOUNT.firstOfSeveral * (intact ? 1 : DISCOUNT.firstOfSeveral);
    const region = !locator.aside && !isRow(poll.scope) && isAside(hits[0]?.piece.element) ? DISCOUNT.aside : 1;
    // One article says nothing of how long the paragraphs of the next will be.
    const fit = shapeFit(
      hits.map(({ value }): Json => value),
      locator.prose ? undefined : rule.shape,
    );
    const isFiller =
      locator.standby &&
      !rule.shape?.namesSite &&
      hits.every(({ value }) => isSiteName(String(value), poll.scope.snapshot));
    return {
      locator,
      hits,
      keys: keysOf(hits, isArray),
      weight:
        weight *
        share *
        region *
        fit *
        (isFiller ? DISCOUNT.filler : 1) *
        (!intact && isScattered(hits, rule) ? DISCOUNT.scattered : 1),
      doubtful: place === 'unknown' && !(fit === 1 && (rule.shape?.form?.length ?? 0) >= TELLING_FORM),
    };
  });
}

function isScattered(hits: Hit[], { shape }: VotedRule): boolean {
  if (hits.length < 2 || (shape?.length[1] ?? 0) > SHORT_ITEM) return false;
  const boxes = hits.map(({ piece }) => piece.element && parentOf(piece.element)?.attribs.class?.replace(/\d+/g, ''));
  return new Set(boxes).size > 1;
}

/** Without what the examples show is not wanted: subheadings, a note after the value, the site's name after a title. */
function tidied(hits: Hit[], { rule: { shape }, intact, isArray, scope }: Poll): Hit[] {
  if (shape?.amounts) return withoutSubheadings(hits);
  const trimmed = (trim: (text: string) => string): Hit[] =>
    hits.map((hit) => {
      const value = typeof hit.value === 'string' ? trim(hit.value) : hit.value;
      return value === hit.value ? hit : { ...hit, value, key: textKey(String(value)) };
    });
  if (shape?.form !== undefined) return trimmed((text) => trimmedToForm(text, shape));
  return !shape || intact || isArray || shape.namesSite
    ? hits
    : trimmed((text) => withoutSiteName(text, scope.snapshot));
}

/** A list may repeat an item, but a page that shows the whole list twice still has it once. */
function itemsOf(hits: Hit[]): Hit[] {
  const once = distinct(hits);
  const isRepeated =
    hits.length % once.length === 0 && hits.every(({ key }, index) => key === once[index % once.length]?.key);
  return isRepeated ? once : hits;
}

/** Whether what the best locator has counted its way to is a neighbour of the value's bare element, or may be. */
export function intruderOf({ piece: { element } }: Hit, { rule, intact }: Poll): 'taken' | 'unknown' | undefined {
  if (!element || !intact) return undefined;
  if (rule.unlike?.some((css) => matches(element, css))) return 'taken';
  return rule.among && fellowsOf(element).length < rule.among ? 'unknown' : undefined;
}

/** Whose place a locator has landed in, by the labels and the forms of the values around the examples' own. */
function placeOf(locator: Locator, hit: Hit, poll: Poll): 'own' | 'taken' | 'unknown' {
  const [{ piece }, { rule, scope }] = [hit, poll];
  if (isPositional(locator) && rule.beside?.includes(formOf(String(piece.raw)))) return 'taken';
  const intruder = locator === rule.locators[0] && intruderOf(hit, poll);
  if (intruder) return intruder;
  if (!rule.neighbours || !piece.element || locator.label !== undefined) return 'own';
  const labels = rootsOf(scope).flatMap((root) => labelsOf(piece.element as NonNullable<typeof piece.element>, root));
  if (
    rule.locators.some(({ label }) => label !== undefined && spellingsOf(label).some((each) => labels.includes(each)))
  )
    return 'own';
  if (labels.some((label) => rule.neighbours?.includes(label))) return 'taken';
  return (isPositional(locator) || locator.outline) && piece.origin !== 'head' ? 'unknown' : 'own';
}
