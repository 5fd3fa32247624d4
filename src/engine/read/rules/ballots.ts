import { isDeepStrictEqual } from 'node:util';
import { flatMap } from '../../../contracts/flat-map.js';
import type { Locator, VotedRule, Way } from '../../../contracts/rule.js';
import { matches } from '../../page/dom.js';
import { keyOfHeader } from '../../page/labels.js';
import { textOf } from '../../page/text.js';
import { isAside } from './aside.js';
import { spellingsOf } from './elements.js';
import { lettersOf, textKey } from './keys.js';
import { headedCellOf, labelsOf } from './label-of.js';
import type { Hit, Search, Sighting } from './locate.js';
import { boxOf } from './locate.js';
import { fellowsOf, isRow, rootsOf } from './scope.js';
import { formOf, trimmedToForm } from './shape.js';
import { withoutSiteName } from './site-name.js';
import { withoutSubheadings } from './subheadings.js';

/**
 * Why a locator may have left its own place. It has counted on past the value's empty element, or one of a few unmarked
 * texts is missing, or it is among related records, or has found another kind of thing, or is under no known label.
 */
export type Stray = 'counted' | 'unmarked' | 'related' | 'unlike' | 'unlabelled';

/** One locator's say for one answer. */
export interface Ballot {
  locator: Locator;
  /** One for a single value; an array's items. */
  hits: Hit[];
  keys: ReadonlySet<string>;
  /** Of a locator that gives several values, which this is, from 1. */
  oneOf?: number;
  stray?: Stray;
  /** It is not in the locator's own place, but a price beside this one. */
  beside?: Hit;
}

/** One field's reading in progress. */
export interface Poll extends Search {
  name: string;
  optional: boolean;
  rule: VotedRule;
  isArray: boolean;
  /** The page still has the template that the rule was learned on. */
  intact: boolean;
  landmarks?: string[];
}

/** The most characters in an item that is a word or a name, and not a sentence. */
export const SHORT_ITEM = 20;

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

/** A locator's chances. Those of a recipe of version 1 follow from its weight beside the best one's. */
export function chancesOf(
  locator: Locator,
  { locators }: VotedRule,
): Record<'precision' | 'recall' | 'contested', number> {
  const { weight = 1, precision, recall, contested } = locator;
  const chance = (): number => 1 - 0.02 ** Math.min(1, weight / (locator.standby ? 2 : (locators[0]?.weight ?? 1)));
  return { precision: precision ?? chance(), recall: recall ?? chance(), contested: contested ?? chance() ** 8 };
}

export function ballotsOf(locator: Locator, poll: Poll, sighting: Sighting): Ballot[] {
  const found = tidied(sighting.hits, poll);
  // What stood beside the list on every example, as a category does beside tags, is no sign of the list.
  if (!found.length || (locator.extra && isDeepStrictEqual(found.map(boxOf), locator.extra))) return [];
  const answers = poll.isArray
    ? [itemsOf(found)]
    : distinct(found)
        .slice(0, 3)
        .map((hit) => [hit]);
  return flatMap(answers, (hits, index): Ballot[] => {
    const place = placeOf(locator, hits[0] as Hit, poll);
    if (place === 'taken') return [];
    const oneOf = answers.length > 1 ? index + 1 : undefined;
    return [{ locator, hits, keys: keysOf(hits, poll.isArray), oneOf, stray: place }];
  });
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
export function intruderOf({ piece: { element } }: Hit, { rule, intact }: Poll): 'taken' | 'unmarked' | undefined {
  if (!element || !intact) return undefined;
  if (rule.unlike?.some((css) => matches(element, css))) return 'taken';
  return rule.among && fellowsOf(element).length < rule.among ? 'unmarked' : undefined;
}

/** A count has come to a text of the form that the value's neighbours had in the examples. */
export function hasNeighboursForm(locator: Locator, { piece }: Hit, { rule }: Poll): boolean {
  return isPositional(locator) && rule.beside?.includes(formOf(String(piece.raw))) === true;
}

/** Whose place a locator has landed in, if not its own, by the labels and the forms of the values around the examples' own. */
function placeOf(locator: Locator, hit: Hit, poll: Poll): 'taken' | Stray | undefined {
  const [{ piece }, { rule, scope }] = [hit, poll];
  if (hasNeighboursForm(locator, hit, poll)) return 'taken';
  // Where a record lacks a value, the same markup may hold that of a related one.
  const isBeside = poll.intact && !isRow(scope) && !locator.aside && isAside(piece.element);
  const isByTag = /(?:^| )\w+$/.test(locator.css ?? '') && locator.label === undefined;
  const intruder = (locator === rule.locators[0] || isPositional(locator) || isByTag) && intruderOf(hit, poll);
  if (intruder) return intruder;
  if (isBeside) return 'related';
  if (poll.intact && isOutOfPlace(locator, hit, poll)) return 'unlike';
  if (!rule.neighbours || !piece.element || (locator.label ?? locator.above) !== undefined) return undefined;
  const isOwn = (key: string): boolean =>
    rule.locators.some(({ label }) => label !== undefined && spellingsOf(label).includes(key));
  // In a table's row the header settles it, with no search for other labels.
  const headed = headedCellOf(piece.element);
  if (headed && headed.cell.parent === scope.nodes?.[0] && isOwn(keyOfHeader(headed.header))) return undefined;
  const labels = rootsOf(scope).flatMap((root) => labelsOf(piece.element as NonNullable<typeof piece.element>, root));
  if (labels.some(isOwn)) return undefined;
  if (labels.some((label) => rule.neighbours?.includes(label))) return 'taken';
  const isUnnamed = isPositional(locator) || locator.outline || locator.css === 'td';
  if (!isUnnamed || piece.origin === 'head') return undefined;
  // Where the template is as it was, another label is another fact.
  return poll.intact && labels.length && rule.neighbours.length ? 'taken' : 'unlabelled';
}

/** It is plainly not of the examples' kind: another link, words for an address, or counted or cut words for figures. */
function isOutOfPlace(
  locator: Locator,
  { value, piece: { element } }: Hit,
  { rule: { caption, shape } }: Poll,
): boolean {
  if (isPositional(locator) && caption !== undefined && element && !textOf(element).includes(caption)) return true;
  if (shape?.form === '@') return !String(value).includes('@');
  const isLoose =
    isPositional(locator) ||
    (locator.nth ?? locator.after ?? locator.before) !== undefined ||
    /\.\d+\./.test(locator.json ?? '');
  return isLoose && shape?.form?.includes('9') === true && !/\d/.test(String(value));
}
