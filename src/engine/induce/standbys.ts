import { stableJson } from '../../contracts/json.js';
import type { Way } from '../../contracts/rule.js';
import { outlineOf } from '../read/rules/outline.js';
import { isJson, isRow } from '../read/rules/scope.js';
import type { Proposal } from './element-ways.js';
import { guessesFor } from './guesses.js';
import { tagOf } from './hooks.js';
import { fitOf, heaviestFirst, hitsOf, isExact, scaled, type Trial } from './trials.js';
import { colonOf, type Lesson, type Subject } from './wanted.js';

const MOST_GUESSES = 14;
const WEIGHT = { heading: 1.1, label: 0.7, outline: 0.8, least: 0.15 } as const;
/** What is left of the weight of a place that the examples had nothing in, and that has only its name to speak for it. */
const UNPROVEN = 0.7;

/** Places where a redesign may leave the value, and that the examples do not speak against. */
export function standbysFor(kept: Trial[], trials: Trial[], lessons: Lesson[], subject: Subject): Proposal[] {
  const isPage = lessons.every(({ scope }) => !isJson(scope) && !isRow(scope));
  const known = new Map(kept.map(({ way, weight }) => [stableJson(way), weight]));
  const shareOn = (way: Way, { scope, items }: Lesson): number => {
    const hits = hitsOf(way, subject, scope);
    const share = hits.length ? fitOf(hits, items, subject.isArray) ** 2 : UNPROVEN;
    // How well the main text is found depends on the template, so a miss on this one says little of the next.
    return way.prose ? Math.max(share, UNPROVEN) : share;
  };
  const guesses = (isPage ? [...guessesFor(subject), ...(subject.isArray ? underSameWords(trials) : [])] : [])
    .map((guess) => ({ ...guess, way: { ...guess.way, ...colonOf(lessons) } }))
    .map((guess) => scaled(guess, Math.min(...lessons.map((lesson) => shareOn(guess.way, lesson)))))
    // A place that only nearly fits has little say beside one that is exact, and needs more once that one is gone.
    .filter(({ way, weight }) => weight >= WEIGHT.least && weight * UNPROVEN > (known.get(stableJson(way)) ?? 0));
  return [...heaviestFirst(guesses).slice(0, MOST_GUESSES), ...(isPage ? byOutline(kept, lessons, subject) : [])];
}

/** A redesign changes a list's markup and keeps the words above it, in whatever language. */
function underSameWords(trials: Trial[]): Proposal[] {
  const near = trials.filter(({ fits }) => fits.every((fit) => fit >= 0.75));
  const words = near.flatMap(
    ({ way }) => /^[\p{L} ]{4,}(?![\p{L} ]*\|)/u.exec(way.heading ?? way.label ?? '')?.[0].trim() ?? [],
  );
  return [...new Set(words)].slice(0, 2).flatMap((word) => [
    { way: { heading: word, css: 'li' }, weight: WEIGHT.heading },
    { way: { label: word, css: 'li' }, weight: WEIGHT.label },
  ]);
}

/** The value's element by its outline, if on every example no element with another value has the same. */
function byOutline(kept: Trial[], lessons: Lesson[], subject: Subject): Proposal[] {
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
  return way ? [{ way, weight: WEIGHT.outline }] : [];
}
