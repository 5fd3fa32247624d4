import type { Way } from '../../contracts/rule.js';
import { isShown } from '../read/rules/ballots.js';
import { isJson, isRow } from '../read/rules/scope.js';
import { mean } from '../read/rules/shape.js';
import { leansOnValue } from './anchors.js';
import { guessesFor } from './guesses.js';
import { meaningOf, nameOf } from './names.js';
import { presenceWays } from './presence.js';
import { propose } from './propose.js';
import { refinements } from './refine.js';
import { signWays } from './sign-ways.js';
import type { Trial } from './trials.js';
import { isExact, textOfWay, tryOut } from './trials.js';
import { countedFromBothEnds } from './unmarked.js';
import type { Lesson, Subject } from './wanted.js';
import { isLong } from './wanted.js';
import { isItem, readyForMore, withDateOrder, withoutBullets } from './widen.js';

const MOST = { lessons: 4, longLessons: 2, ways: 360 } as const;

/** Every way that gives some of the examples' values. Those that give most come first, and of them the plainest. */
export function trialsOf(lessons: Lesson[], subject: Subject): Trial[] {
  const trials = tried(lessons, subject).map((trial) => withoutBullets(withDateOrder(trial, subject), subject));
  if (!subject.isArray) return fittestFirst(trials);
  if (lessons.some(({ items }) => items.length > 1)) return fittestFirst(withoutWords(trials));
  // An array of one item is also given by any way to a single value.
  const many = trials.filter(({ way, fits }) => way.split !== ' ' && fits.every(Number.isInteger));
  // But where it is a link or an item of its own, so will any others be.
  const isItemized = many.some(
    (trial) => isExact(trial) && trial.hits.flat().every(({ piece }) => piece.element && isItem(piece.element)),
  );
  const singles = trialsOf(lessons, { ...subject, isArray: false }).filter(
    ({ way }) => !isItemized || way.json !== undefined || way.attr === 'content',
  );
  // The text of a whole list is its item's only while it has one.
  const isWholeList = ({ hits }: Trial): boolean =>
    isItemized && hits.flat().some(({ piece: { element } }) => element && /^[uo]l$/.test(element.name));
  const both = [...many, ...singles].flatMap((trial) => (isWholeList(trial) ? [] : readyForMore(trial, subject)));
  return fittestFirst(both);
}

/** Where each item has an element of its own, it is by chance that the examples' items are single words. */
function withoutWords(trials: Trial[]): Trial[] {
  const isItemized = trials.some(
    (trial) => isExact(trial) && trial.way.split === undefined && isShown({ hits: trial.hits.flat() }),
  );
  return isItemized ? trials.filter(({ way }) => way.split !== ' ') : trials;
}

function fittestFirst(trials: Trial[]): Trial[] {
  const once = new Map(trials.map((trial) => [textOfWay(trial.way), trial]));
  const fitOf = ({ fits }: Trial): number => Math.round(20 * mean(fits));
  return [...once.values()].sort((a, b) => fitOf(b) - fitOf(a));
}

function tried(lessons: Lesson[], subject: Subject): Trial[] {
  const run = (ways: Way[]): Trial[] => ways.flatMap((way) => tryOut(way, lessons, subject));
  const trials = run(waysFor(lessons, subject).filter((way) => !isByChance(way, lessons, subject)));
  return [...trials, ...run(subject.isArray ? refinements(trials, lessons) : countedFromBothEnds(trials, lessons))];
}

/** Someone who gives one small number saw it on the page, whose scripts and attributes hold every small number. */
function isByChance(way: Way, lessons: Lesson[], subject: Subject): boolean {
  const keys = new Set(lessons.flatMap(({ items }) => items.map(({ keys }) => keys[0])));
  const isUnseen = way.from !== undefined || (way.attr !== undefined && !lessons.some(({ scope }) => isRow(scope)));
  return isUnseen && /^\d{1,3}$/.test([...keys].join()) && nameOf(way, subject) <= 0.5;
}

function waysFor(lessons: Lesson[], subject: Subject): Way[] {
  const shown = lessons.filter(({ items }) => items.length);
  const most = shown.some(isLong) ? MOST.longLessons : MOST.lessons;
  // The latest examples are corrections, and show what the first ones could not.
  const found = propose(shown.length > most ? [...shown.slice(0, most / 2), ...shown.slice(-most / 2)] : shown, subject)
    .slice(0, MOST.ways)
    .filter(
      (way) =>
        way.css !== 'meta' &&
        (way.attr === 'href' || !way.css?.includes(':contains(')) &&
        !leansOnValue(way, lessons, subject),
    );
  const guessed = lessons.some(({ scope }) => isRow(scope) || isJson(scope)) ? [] : guessesFor(subject);
  const signs =
    subject.type.kind === 'boolean' ? [...signWays(lessons, subject), ...presenceWays(lessons, subject)] : [];
  if (!subject.isArray) return [...guessed, ...signs, ...found];
  if (!meaningOf(subject.field)?.people) return [...guessed, ...found];
  // An example with one author says nothing of how the site lists two.
  const asPeople = found.map(({ split, after, afterNth, ...way }): Way => ({ ...way, items: 'people' }));
  return [...guessed, ...asPeople.flatMap((way, index) => [way, found[index] as Way]).slice(0, MOST.ways)];
}
