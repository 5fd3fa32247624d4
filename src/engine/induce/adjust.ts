// What the examples cannot show, but other pages will: each function here reweighs or widens trials that fit.
import type { Way } from '../../contracts/rule.js';
import { type Element, first } from '../page/dom.js';
import { lineOf } from '../page/text.js';
import { isShown, SHORT_ITEM } from '../read/rules/ballots.js';
import { MORE } from '../read/rules/like.js';
import type { Hit } from '../read/rules/locate.js';
import { itemsIn } from '../read/rules/pieces.js';
import { isRow } from '../read/rules/scope.js';
import { meaningOf } from './names.js';
import { nameOf } from './propose.js';
import { heaviestFirst, isExact, scaled, type Trial } from './trials.js';
import type { Lesson, Subject } from './wanted.js';

/** What is left of a locator's weight when it may fit only the examples. */
const LEFT = { box: 0.25, bareMinutes: 0.2, part: 0.4, near: 0.5 } as const;
/** The weight that words before a value earn by standing before different values. */
const PROVEN_LABEL = 0.8;

function isPatternCut({ like }: Way): boolean {
  return like?.startsWith(MORE) === true;
}

function isItem({ name }: { name: string }): boolean {
  return name === 'a' || name === 'li';
}

/** A text that holds one short item here will have commas in it where there are several. Links come one to an item. */
export function readyForMore(trial: Trial, { field }: Subject): Trial {
  const { way } = trial;
  const hits = trial.hits.flat();
  if (way.json !== undefined || way.url !== undefined || (way.attr ?? 'content') !== 'content') return trial;
  if (meaningOf(field)?.names.includes('title')) return trial;
  const isWhole = [way.split, way.items, way.nth, way.after, way.before].every((part) => part === undefined);
  const mayList = ({ value, piece: { element } }: Hit): boolean =>
    /^[^,\d]{1,30}$/.test(String(value)) && ((way.label !== undefined && !way.css) || !(element && isItem(element)));
  const isBox = hits.some(({ piece: { element } }) => element && !isItem(element) && first(element, 'a, li'));
  return scaled({ ...trial, way: isWhole && hits.every(mayList) ? { ...way, split: ',' } : way }, isBox ? LEFT.box : 1);
}

/** A small number or a yes is in many places by chance, so a place must be named, or right on several values. */
export function lessChance(trials: Trial[], lessons: Lesson[], subject: Subject): Trial[] {
  const keys = new Set(lessons.flatMap(({ items }) => items.map((item) => item.keys[0] ?? '')));
  const characters = subject.type.kind === 'boolean' ? keys.size : [...keys].join('').length;
  const chance = 0.15 + 0.17 * characters;
  if (chance >= 1) return trials;
  const isNamed = ({ way }: Trial): boolean => nameOf(way, subject) > 0.5;
  const named = trials.filter((trial) => isNamed(trial) && isExact(trial));
  const places = new Set(named.flatMap(({ hits }) => hits.flat().flatMap(({ piece }) => piece.element ?? [])));
  const isAtNamed = ({ hits }: Trial): boolean =>
    hits.flat().some(({ piece }) => piece.element && places.has(piece.element));
  const inRows = lessons.some(({ scope }) => isRow(scope));
  const isHidden = ({ way }: Trial): boolean => way.from !== undefined || (way.attr !== undefined && !inRows);
  // Someone who gives one small number saw it on the page, and a script's settings hold every small number.
  const isLone = keys.size === 1 && characters <= 3;
  return trials
    .filter((trial) => !isLone || !isHidden(trial) || isNamed(trial) || isAtNamed(trial))
    .map((trial) =>
      named.includes(trial) ? trial : scaled(trial, named.length && !isAtNamed(trial) ? chance ** 4 : chance),
    );
}

/** Where a value is a length of time, a bare number that equals it is only its minutes, and will lose its hours. */
export function lessPartial(trials: Trial[]): Trial[] {
  const isTime = ({ way }: Trial): boolean => /^(?:seconds|minutes|hours)$/.test(way.as ?? '');
  if (!heaviestFirst(trials).slice(0, 3).some(isTime)) return trials;
  return trials.map((trial) =>
    !isTime(trial) && isShown({ hits: trial.hits.flat() }) ? scaled(trial, LEFT.bareMinutes) : trial,
  );
}

/** Where a sound place gives a list to the letter, one that only nearly does is a tidied copy, and is tidied more elsewhere. */
export function lessNear(trials: Trial[]): Trial[] {
  if (!trials.some((trial) => isExact(trial) && trial.weight >= 1)) return trials;
  return trials.map((trial) => (isExact(trial) ? trial : scaled(trial, LEFT.near)));
}

/** People type bullets and numbers into some of a site's lists and not others. The examples show whether they are wanted. */
export function withoutBullets(trial: Trial, { isArray, type }: Subject): Trial {
  const { way } = trial;
  const hits = trial.hits.flat();
  if (!isArray || type.kind !== 'string' || way.items || way.json === undefined) return trial;
  const isPlain = ({ value }: Hit): boolean => itemsIn(String(value), { items: 'bullets' })[0] === value;
  return hits.every(isPlain) && hits.some(({ key }) => key.length > SHORT_ITEM)
    ? { ...trial, way: { ...way, items: 'bullets' } }
    : trial;
}

/** An example of 13/01/2024 says how to read 03/04/2024 in the same place. */
export function withDateOrder(trial: Trial, { type }: Subject): Trial {
  if (!type.kind.startsWith('date') || trial.way.locale) return trial;
  const locales = trial.hits.flat().flatMap(({ piece, value }) =>
    [...String(piece.raw).matchAll(/(?<![\d./-])(\d\d?)([./-])(\d\d?)\2(\d{4}|\d\d)(?!\d)/g)].flatMap(
      ([, first, , second, year = '']) => {
        if (!String(value).slice(0, 4).endsWith(year)) return [];
        return Number(first) > 12 ? 'en-GB' : Number(second) > 12 ? 'en-US' : [];
      },
    ),
  );
  return new Set(locales).size === 1 ? { ...trial, way: { ...trial.way, locale: locales[0] } } : trial;
}

/** Text that stands before a different value on each example is a label, however it is marked up. */
export function withProvenLabel(trial: Trial): Trial {
  const { way, hits, weight } = trial;
  const isPlain =
    way.label !== undefined && !way.css && !way.split && !way.after && !way.before && way.nth === undefined;
  const isWords = !/\d/.test(way.label ?? '');
  const varies = new Set(hits.flatMap((each) => each[0]?.key ?? [])).size > 1;
  return isPlain && isWords && varies && isExact(trial) ? { ...trial, weight: Math.max(weight, PROVEN_LABEL) } : trial;
}

/** A value that stands whole under its own name is only by chance a part of another text, such as a range. */
export function lessCut(trials: Trial[], subject: Subject): Trial[] {
  const isCut = ({ way }: Trial): boolean =>
    isPatternCut(way) || (way.before ?? (way.nth === undefined ? undefined : way.split)) !== undefined;
  const isSeen = ({ hits }: Trial): boolean => isShown({ hits: hits.flat() });
  const isWhole = (trial: Trial): boolean =>
    !isCut(trial) &&
    isSeen(trial) &&
    isExact(trial) &&
    (trial.way.label !== undefined || nameOf(trial.way, subject) > 0.7) &&
    trial.weight >= 1;
  return trials.some(isWhole)
    ? trials.map((trial) => (isCut(trial) && isSeen(trial) ? scaled(trial, LEFT.part) : trial))
    : trials;
}

/** An element that holds just the value outranks a cut of the text around it, which changes with all else in that text. */
export function lessAround(trials: Trial[]): Trial[] {
  const elementOf = ({ hits }: Trial): Element | undefined => hits.flat()[0]?.piece.element;
  const isCut = ({ way }: Trial): boolean =>
    (isPatternCut(way) || (way.before ?? way.split) !== undefined) && way.attr === undefined;
  const whole = trials.filter(
    (trial) => isExact(trial) && isShown({ hits: trial.hits.flat() }) && !isCut(trial) && trial.way.after === undefined,
  );
  return trials.map((trial) => {
    const outer = isCut(trial) ? elementOf(trial) : undefined;
    const isInside = (inner: Element | undefined): boolean =>
      outer !== undefined && inner !== undefined && lineOf(inner).indexOf(outer) > 0;
    const best = Math.max(0, ...whole.filter((other) => isInside(elementOf(other))).map(({ weight }) => weight));
    return best ? { ...trial, weight: Math.min(trial.weight, best * LEFT.part) } : trial;
  });
}
