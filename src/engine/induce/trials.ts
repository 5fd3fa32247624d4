import { entryOf } from '../../contracts/entry-of.js';
import type { Way } from '../../contracts/rule.js';
import { memoize } from '../page/dom.js';
import { distinct, isPositional } from '../read/rules/ballots.js';
import { lettersOf } from '../read/rules/keys.js';
import { type Hit, locate } from '../read/rules/locate.js';
import type { Scope } from '../read/rules/scope.js';
import { withoutSubheadings } from '../read/rules/subheadings.js';
import type { Proposal } from './element-ways.js';
import { openingOf, patternOf } from './patterns.js';
import { isOfAmounts, type Lesson, type Subject, type Wanted } from './wanted.js';

/** A proposal that has been tried on every example. */
export interface Trial extends Proposal {
  /** What it gave on each example. */
  hits: Hit[][];
  /** On each example, from 0 to 1. */
  fits: number[];
}

/** What is left of a locator's weight for each way in which it falls short. */
const LEFT = { patterned: 0.7, first: 0.55, other: 0.25, wrong: 0.1, otherCase: 0.5, otherSpacing: 0.85 } as const;
/** A locator that finds a value by the label in it weighs this much more. */
const LABELLED = 1.5;
/** A selector that matches this many elements says nothing about any one of them. */
const MOST_MATCHES = { items: 400, patterned: 60, value: 12 } as const;

const knownHits = memoize((_: Subject) => memoize((_: Scope) => new Map<string, Hit[]>()));

export function hitsOf(way: Way, subject: Subject, scope: Scope): Hit[] {
  const isWorded = /\p{L}/u.test(`${way.after ?? ''}${way.before ?? ''}`) || way.like?.endsWith('**');
  const most = MOST_MATCHES[subject.isArray || isWorded ? 'items' : way.like ? 'patterned' : 'value'];
  return entryOf(knownHits(subject)(scope), JSON.stringify(way), () =>
    distinct(locate(way, { ...subject, scope, name: subject.field.name }, most).hits),
  );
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

/** Tries a proposal on the examples. Undefined when it gives none of their values. */
export function tryOut(proposal: Proposal, lessons: Lesson[], subject: Subject): Trial | undefined {
  const narrow = subject.isArray ? proposal : narrowed(proposal, lessons, subject);
  if (!narrow) return undefined;
  const { way, weight } = narrow;
  const hits = lessons.map((lesson) => {
    const all = hitsOf(way, subject, lesson.scope);
    return subject.isArray ? asListed(all, lesson) : all;
  });
  const fits = lessons.map(({ items }, index) => fitOf(hits[index] as Hit[], items, subject.isArray));
  const shown = fits.filter((_, index) => lessons[index]?.items.length);
  const mean = shown.reduce((sum, fit) => sum + fit, 0) / shown.length;
  if (!(mean > 0)) return undefined;
  const wrongs = fits.filter((fit, index) => fit < 0.3 && hits[index]?.length).length;
  return {
    way,
    hits,
    fits,
    weight: weight * mean ** (subject.isArray ? 5 : 2) * LEFT.wrong ** wrongs * spellingOf(hits, lessons, subject),
  };
}

/** The proposal with what it takes to single out one value among its matches, if anything does. */
function narrowed(proposal: Proposal, lessons: Lesson[], subject: Subject): Proposal | undefined {
  const opening = proposal.way.like === undefined ? openingOf(lessons, subject) : undefined;
  const way = opening ? { ...proposal.way, like: opening } : proposal.way;
  const weight = proposal.weight * (opening && !isPositional(way) ? LABELLED : 1);
  if (way.nth !== undefined) return { way, weight };
  const most = Math.max(...lessons.map(({ scope }) => hitsOf(way, subject, scope).length));
  if (most === 1) return { way, weight };
  // With no hit at all, it may have matched too many elements to be read.
  const like = most || way.css ? patternAmong(way, lessons, subject) : undefined;
  if (like) return { way: { ...way, like }, weight: weight * (most ? LEFT.patterned : LEFT.other) };
  const nth = most ? placeAmong(way, lessons, subject) : undefined;
  return nth === undefined ? undefined : { way: { ...way, nth }, weight: weight * (nth ? LEFT.other : LEFT.first) };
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

/** Which of a locator's several matches is the wanted one on the most examples. */
function placeAmong(way: Way, lessons: Lesson[], subject: Subject): number | undefined {
  const holds = (nth: number): number =>
    lessons.filter(({ scope, items }) => hitsOf({ ...way, nth }, subject, scope).some((hit) => isWanted(hit, items)))
      .length;
  let best: { nth: number; count: number } | undefined;
  for (const nth of [0, -1, 1, 2]) {
    const count = holds(nth);
    if (count > (best?.count ?? 0)) best = { nth, count };
    if (count === lessons.length) break;
  }
  return best?.nth;
}

/** Of two places with one text, the one that writes it as the example does is the one that was meant. */
function spellingOf(hits: Hit[][], lessons: Lesson[], { type }: Subject): number {
  if (type.kind !== 'string') return 1;
  const texts = lessons.flatMap(({ items }, index) =>
    items.slice(0, 8).flatMap(({ keys, written }) => {
      const hit = hits[index]?.find(({ key }) => key === keys[0]);
      return hit ? [[String(hit.value), written] as const] : [];
    }),
  );
  const differs = (spaces: string): boolean =>
    texts.some(([a, b]) => a.replace(/\s+/g, spaces) !== b.trim().replace(/\s+/g, spaces));
  const words = (text: string): number => text.trim().split(/\s+/).length;
  const isRunTogether = texts.some(([a, b]) => words(a) === 1 && words(b) > 1 && /\p{L} \p{L}/u.test(b));
  return (differs('') ? LEFT.otherCase : differs(' ') ? LEFT.otherSpacing : 1) * (isRunTogether ? LEFT.wrong : 1);
}

export function isExact({ fits }: Trial): boolean {
  return fits.every((fit) => fit === 1);
}

export function scaled<Weighed extends Proposal>(weighed: Weighed, share: number): Weighed {
  return { ...weighed, weight: weighed.weight * share };
}

export function heaviestFirst<Weighed extends Proposal>(weighed: Weighed[]): Weighed[] {
  return weighed.toSorted((a, b) => b.weight - a.weight);
}

/** Equal for two locators that give the same on a page, and empty for one that gives nothing. */
export function sayOf(hits: Hit[]): string {
  return hits.map(({ key }) => key).join('|');
}
