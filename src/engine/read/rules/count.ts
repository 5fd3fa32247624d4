import { entryOf } from '../../../contracts/entry-of.js';
import { flatMap } from '../../../contracts/flat-map.js';
import type { Locator } from '../../../contracts/rule.js';
import type { Ballot, Poll } from './ballots.js';
import { ballotsOf, chancesOf, intruderOf, isPositional, isPrice, isShown, keysOf } from './ballots.js';
import { isVocabulary } from './json-roots.js';

import { overlapOf } from './keys.js';
import type { Sighting } from './locate.js';
import { locate, USUAL_PRICE } from './locate.js';
import { pricesBeside } from './prices-beside.js';

/** One value, or one array, with every ballot that gives just it, the most precise first. */
export interface Answer {
  ballots: [Ballot, ...Ballot[]];
  /** What the independent places that give it add up to. */
  support: number;
  origins: number;
}

/** What some of a rule's locators say about one page or row. */
export interface Count {
  locators: Locator[];
  /** One for each locator. */
  sightings: Sighting[];
  /** The locators that speak for no value. */
  silent: Locator[];
  answers: Answer[];
}

/** A chance on a scale that adds up: two independent places that are right nine times in ten make one of 99 in 100. */
export function strengthOf(chance: number): number {
  return -Math.log(1 - Math.min(chance, 0.998));
}

export function countOf(locators: Locator[], poll: Poll): Count {
  const sightings = locators.map((locator) => locate(locator, poll));
  const cast = locators.map((locator, index) => ballotsOf(locator, poll, sightings[index] as Sighting));
  const own = withoutUnset(
    withoutMakeshift(withoutNeighbour(withStrays(cast, sightings, poll), sightings, poll)),
    poll,
  );
  const ballots = poll.isArray
    ? own
    : [...withoutStale(own, sightings), ...besideBallots(own, locators, sightings, poll)];
  const precisionOf = ({ locator, oneOf = 1 }: Ballot): number => chancesOf(locator, poll.rule).precision / oneOf;
  const classes = new Map<string, Ballot[]>();
  for (const ballot of ballots.sort((a, b) => precisionOf(b) - precisionOf(a)))
    entryOf(classes, [...ballot.keys].sort().join('\n'), () => []).push(ballot);
  const answers = [...classes.values()].map((agreeing): Answer => {
    // Locators through one element or one script fail together, so only the best of them counts.
    const origins = new Map(agreeing.toReversed().map((ballot) => [ballot.hits[0]?.piece.origin, precisionOf(ballot)]));
    const support = [...origins.values()].reduce((sum, precision) => sum + strengthOf(precision), 0);
    return { ballots: agreeing as Answer['ballots'], support, origins: origins.size };
  });
  const silent = locators.filter((locator) => !ballots.some((ballot) => ballot.locator === locator && !ballot.beside));
  return { locators, sightings, silent, answers: answers.sort((a, b) => b.support - a.support) };
}

/** A neighbour that has moved into the best locator's place has moved into that of all which count lines or elements. */
function withoutNeighbour([own = [], ...others]: Ballot[][], [best]: Sighting[], poll: Poll): Ballot[] {
  const hit = best?.hits[0];
  const key = hit && intruderOf(hit, poll) ? hit.key : undefined;
  return [
    ...own,
    ...flatMap(others, (ballots) => ballots).filter(
      (ballot) => key === undefined || !isShown(ballot) || !ballot.keys.has(key),
    ),
  ];
}

/** Where the template is as it was and the marked element has no value, a count or "the first number" has reached the next one. A cell stays put. */
function withStrays(cast: Ballot[][], [best]: Sighting[], { rule, intact, isArray }: Poll): Ballot[][] {
  if (!intact || isArray || best?.hits.length || isPositional(rule.locators[0] as Locator)) return cast;
  const mayHaveMoved = ({ locator, hits }: Ballot): boolean =>
    (isPositional(locator) && hits[0]?.piece.element?.name !== 'td') || (locator.as === 'number' && isShown({ hits }));
  return cast.map((ballots) =>
    ballots.map((ballot) => (mayHaveMoved(ballot) ? { ...ballot, stray: 'counted' } : ballot)),
  );
}

/** A sum only stands in for a total that the page's structured data does not state. */
function withoutMakeshift(ballots: Ballot[]): Ballot[] {
  const stated = ballots.find(({ locator }) => !locator.sum && isVocabulary(locator.from));
  return stated ? ballots.filter(({ locator, keys }) => !locator.sum || includes(keys, stated.keys)) : ballots;
}

/** Metadata gives zero for a price that is not set. A thing is free only where the page shows that. */
function withoutUnset(ballots: Ballot[], poll: Poll): Ballot[] {
  const zeros = isPrice(poll) ? ballots.filter(({ keys }) => keys.has('0')) : [];
  const isOfText = ({ standby, json, attr }: Locator): boolean => !standby && (json ?? attr) === undefined;
  return zeros.length && !zeros.some(isShown) && poll.rule.locators.some(isOfText)
    ? ballots.filter((ballot) => !zeros.includes(ballot))
    : ballots;
}

/** What the page strikes through is no longer so, whatever its metadata still says. */
function withoutStale(ballots: Ballot[], sightings: Sighting[]): Ballot[] {
  if (!sightings.some(({ struck }) => struck.length)) return ballots;
  const former = new Set(sightings.flatMap(({ struck }) => struck.map(({ key }) => key)));
  for (const { hits } of ballots.filter(isShown)) for (const { key } of hits) former.delete(key);
  return ballots.filter(({ hits }) => !hits.some(({ key }) => former.has(key)));
}

/** The prices beside one that is struck through, or beside one that stood alone in the examples. */
function besideBallots(ballots: Ballot[], locators: Locator[], sightings: Sighting[], poll: Poll): Ballot[] {
  const index = sightings.findIndex(({ struck }) => struck.length === 1);
  const shown = poll.rule.alone && !USUAL_PRICE.test(poll.name) ? ballots.find(isShown) : undefined;
  const [beside, locator] =
    index < 0 ? [shown?.hits[0], shown?.locator] : [sightings[index]?.struck[0], locators[index]];
  const mayBePrice = poll.type.kind !== 'string' || (poll.rule.shape?.digits[0] ?? 0) > 0;
  if (!beside || !locator || !mayBePrice) return [];
  return pricesBeside(beside, locator, poll).map((hit, place, { length }) => ({
    locator,
    hits: [hit],
    keys: keysOf([hit], false),
    oneOf: length > 1 ? place + 1 : undefined,
    beside,
  }));
}

/** The strongest answer that is neither this one, nor nearly so, nor a part of it. */
export function rivalOf(answer: Answer, { answers }: Count): Answer | undefined {
  const { keys } = answer.ballots[0];
  return answers.find(({ ballots: [other] }) => overlapOf(other.keys, keys) < 0.5 && !includes(keys, other.keys));
}

export function includes(whole: ReadonlySet<string>, part: ReadonlySet<string>): boolean {
  return [...part].every((key) => whole.has(key));
}
