import { entryOf } from '../../contracts/entry-of.js';
import { stableJson } from '../../contracts/json.js';
import type { Way } from '../../contracts/rule.js';
import { memoize } from '../page/dom.js';
import { DENIAL } from '../read/rules/absence.js';
import { distinct } from '../read/rules/ballots.js';
import { lettersOf } from '../read/rules/keys.js';
import type { Sighting } from '../read/rules/locate.js';
import { type Hit, locate } from '../read/rules/locate.js';
import type { Scope } from '../read/rules/scope.js';
import { withoutSubheadings } from '../read/rules/subheadings.js';
import { openingOf, patternOf } from './patterns.js';
import { isOfAmounts, type Lesson, type Subject, type Wanted } from './wanted.js';

/** A way that has been tried on every example. */
export interface Trial {
  way: Way;
  /** What it gave on each example. */
  hits: Hit[][];
  /** On each example, from 0 to 1. */
  fits: number[];
}

/** A selector that matches this many elements says nothing about any one of them. */
const MOST_MATCHES = { items: 400, patterned: 60, value: 12 } as const;

const sightings = memoize((_: Subject) => memoize((_: Scope) => new Map<string, Sighting>()));

export function sightingOf(way: Way, subject: Subject, scope: Scope): Sighting {
  return entryOf(sightings(subject)(scope), textOfWay(way), () => {
    const isWorded = /\p{L}/u.test(`${way.after ?? ''}${way.before ?? ''}`) || way.like?.endsWith('**');
    const most = MOST_MATCHES[subject.isArray || isWorded ? 'items' : way.like ? 'patterned' : 'value'];
    const sighting = locate(way, { ...subject, scope, name: subject.field.name }, most);
    return { ...sighting, hits: distinct(sighting.hits) };
  });
}

export const textOfWay = memoize((way: Way): string => stableJson(way));

export function hitsOf(way: Way, subject: Subject, scope: Scope): Hit[] {
  return sightingOf(way, subject, scope).hits;
}

export function isWanted({ key }: Pick<Hit, 'key'>, items: Wanted[]): boolean {
  return items.some(({ keys }) => keys.includes(key));
}

const keysIn = memoize((items: Wanted[]) => {
  const keys = new Set(items.flatMap((item) => item.keys));
  return {
    keys,
    letters: new Set([...keys].map(lettersOf)),
    longest: Math.max(...[...keys].map(({ length }) => length)),
  };
});

/** How many of the hits are wanted. A long text that differs only in punctuation counts for most of one. */
export function wantedAmong(hits: Pick<Hit, 'key'>[], items: Wanted[]): number {
  const { keys, letters, longest } = keysIn(items);
  const worth = (key: string): number =>
    keys.has(key) ? 1 : key.length > 12 && key.length < longest * 2 && letters.has(lettersOf(key)) ? 0.85 : 0;
  return hits.reduce((sum, { key }) => sum + worth(key), 0);
}

export function fitOf(hits: Pick<Hit, 'key'>[], items: Wanted[], isArray: boolean): number {
  if (!items.length || !hits.length) return Number(items.length === hits.length);
  if (!isArray) return Number(isWanted(hits[0] as Hit, items));
  return (2 * wantedAmong(hits, items)) / (hits.length + new Set(items.map(({ keys }) => keys[0])).size);
}

export function trialOf(way: Way, lessons: Lesson[], subject: Subject): Trial {
  const hits = lessons.map((lesson) => {
    const all = hitsOf(way, subject, lesson.scope);
    return subject.isArray ? asListed(all, lesson) : all;
  });
  return { way, hits, fits: lessons.map(({ items }, index) => fitOf(hits[index] as Hit[], items, subject.isArray)) };
}

/** Tries a way on the examples, narrowed in each manner that singles out their values. Those that give none are left out. */
export function tryOut(way: Way, lessons: Lesson[], subject: Subject): Trial[] {
  return (subject.isArray ? [way] : narrowed(way, lessons, subject))
    .map((each) => trialOf(subject.isArray ? each : withNone(each, lessons, subject), lessons, subject))
    .filter(({ fits }) => fits.some((fit, index) => fit > 0 && lessons[index]?.items.length));
}

function narrowed(given: Way, lessons: Lesson[], subject: Subject): Way[] {
  const opening = given.like === undefined ? openingOf(lessons, subject) : undefined;
  const way = opening ? { ...given, like: opening } : given;
  if (way.nth !== undefined) return [way];
  const most = Math.max(...lessons.map(({ scope }) => hitsOf(way, subject, scope).length));
  if (most === 1) return [way];
  // With no hit at all, it may have matched too many elements to be read.
  const like = most || way.css ? patternAmong(way, lessons, subject) : undefined;
  return like ? [{ ...way, like }] : most ? placesAmong(way, lessons, subject).map((nth) => ({ ...way, nth })) : [];
}

/** With what stands in its place where an example has no value, if that is words and no value. */
function withNone(way: Way, lessons: Lesson[], subject: Subject): Way {
  const [none] = lessons.flatMap(({ scope, items }) => {
    const {
      hits: [hit],
      unread,
    } = items.length ? { hits: [], unread: undefined } : sightingOf(way, subject, scope);
    const text = hit ? String(hit.piece.raw) : (unread?.text ?? '');
    return (hit ? DENIAL : /^\D{1,40}$/).test(text) ? text : [];
  });
  return none === undefined ? way : { ...way, none };
}

/** An example of a list of amounts may leave out the list's subheadings, as the reader then will. */
export function asListed(hits: Hit[], lesson: Lesson): Hit[] {
  const plain = isOfAmounts(lesson) ? withoutSubheadings(hits) : hits;
  return plain.length < hits.length && wantedAmong(plain, lesson.items) === wantedAmong(hits, lesson.items)
    ? plain
    : hits;
}

/** How the wanted one of a locator's several matches is built, if on every example no other is built so. */
function patternAmong(way: Way, lessons: Lesson[], subject: Subject): string | undefined {
  const item = lessons.find(({ items }) => items.length)?.items[0];
  const like = item && subject.type.kind === 'string' && way.like === undefined ? patternOf(item) : undefined;
  const singlesOut = ({ scope, items }: Lesson): boolean => {
    const hits = hitsOf({ ...way, like }, subject, scope);
    return hits.length === items.length && hits.every((hit) => isWanted(hit, items));
  };
  return like && lessons.every(singlesOut) ? like : undefined;
}

/** Which of a locator's several matches are the wanted one on the most examples. */
function placesAmong(way: Way, lessons: Lesson[], subject: Subject): number[] {
  const places = [0, -1, 1, 2, -2, 3];
  const counts = places.map(
    (nth) =>
      lessons.filter(({ scope, items }) => hitsOf({ ...way, nth }, subject, scope).some((hit) => isWanted(hit, items)))
        .length,
  );
  return places.filter((_, index) => counts[index] && counts[index] === Math.max(...counts)).slice(0, 3);
}

export function isExact({ fits }: Trial): boolean {
  return fits.every((fit) => fit === 1);
}

/** Equal for two locators that give the same on a page, and empty for one that gives nothing. */
export function sayOf(hits: Hit[]): string {
  return hits.map(({ key }) => key).join('|');
}
