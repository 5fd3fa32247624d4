import type { Way } from '../../contracts/rule.js';
import type { Features } from '../judge/forest.js';
import { outlineOf } from '../read/rules/outline.js';
import { isJson, isRow } from '../read/rules/scope.js';
import type { Described } from './features/peers.js';
import { guessesFor } from './guesses.js';
import { tagOf } from './hooks.js';
import type { Rated } from './rate.js';
import { described, rated } from './rate.js';
import { fitOf, hitsOf, isExact, type Trial, textOfWay, trialOf } from './trials.js';
import { colonOf, type Lesson, type Subject } from './wanted.js';

const MOST_STANDBYS = 14;
const LEAST_PRECISION = 0.1;

/** Places where a redesign may leave the value. With no examples, they are all that there is to go by. */
export function guessesDescribed(ways: Way[], lessons: Lesson[], subject: Subject): Described[] {
  const trials = ways.map((way) => trialOf({ ...way, ...(lessons.length > 0 && colonOf(lessons)) }, lessons, subject));
  return described(trials, lessons, [], subject).map((each) => ({ ...each, features: asStandby(each.features) }));
}

/** A guess is judged on changed pages, where everything counts for something else, so its features have other names. */
function asStandby(features: Features): Features {
  return Object.fromEntries(
    Object.entries({ ...features, guess: 1 }).map(([name, value]) => [`standby ${name}`, value]),
  );
}

/** The usual places for such a value, and what is left of the examples' own after most redesigns. */
export function standbyWays(trials: Trial[], lessons: Lesson[], subject: Subject): Way[] {
  if (lessons.some(({ scope }) => isJson(scope) || isRow(scope))) return [];
  return [
    ...guessesFor(subject),
    ...(subject.isArray ? underSameWords(trials) : []),
    ...byOutline(trials.slice(0, 12), lessons, subject),
  ];
}

export function standbysFor(kept: Trial[], trials: Trial[], lessons: Lesson[], subject: Subject): Rated[] {
  const known = new Set(kept.map(({ way }) => textOfWay(way)));
  const ways = standbyWays([...kept, ...trials], lessons, subject).filter((way) => !known.has(textOfWay(way)));
  const standbys = rated(guessesDescribed(ways, lessons, subject)).filter(
    ({ precision }) => precision >= LEAST_PRECISION,
  );
  return standbys.slice(0, MOST_STANDBYS);
}

/** A redesign changes a list's markup and keeps the words above it, in whatever language. */
function underSameWords(trials: Trial[]): Way[] {
  const near = trials.filter(({ fits }) => fits.every((fit) => fit >= 0.75));
  const words = near.flatMap(
    ({ way }) => /^[\p{L} ]{4,}(?![\p{L} ]*\|)/u.exec(way.heading ?? way.label ?? '')?.[0].trim() ?? [],
  );
  return [...new Set(words)].slice(0, 2).flatMap((word) => [
    { heading: word, css: 'li' },
    { label: word, css: 'li' },
  ]);
}

/** The value's element by its outline, if on every example no element with another value has the same. */
function byOutline(kept: Trial[], lessons: Lesson[], subject: Subject): Way[] {
  const ways = kept.filter(isExact).flatMap(({ way: { css, label, heading, node, nth, ...reading }, hits }) => {
    const piece = hits.flat()[0]?.piece;
    const isInBody =
      typeof piece?.origin === 'object' &&
      piece.element?.name !== 'script' &&
      css !== undefined &&
      !(reading.split && nth !== undefined);
    return piece?.element && isInBody
      ? { ...reading, css: tagOf(piece.element), outline: outlineOf(piece.element) }
      : [];
  });
  const fits = (way: Way): boolean =>
    lessons.every(({ scope, items }) => {
      const hits = hitsOf(way, subject, scope);
      return (subject.isArray || hits.length < 2) && fitOf(hits, items, subject.isArray) === 1;
    });
  const way = ways.find(fits);
  return way ? [way] : [];
}
