import { entryOf } from '../../../contracts/entry-of.js';
import { isRewording } from './answers.js';
import { type Ballot, isPrice, isShown, type Poll, SHORT_ITEM } from './ballots.js';
import { isVocabulary, subjectsOf } from './json-roots.js';
import { overlapOf } from './keys.js';

/** One answer, with all that speaks for it. */
export interface Tally {
  /** The heaviest ballot that gives just this answer. */
  ballot: Ballot;
  agreeing: Ballot[];
  support: number;
  /** How many independent places the support comes from. */
  origins: number;
}

/** What each further locator through the same element or script adds, since they fail together. */
const ECHO = 0.3;
/** A locator of the page's own text with this share of the best one's weight outranks data that nobody sees. */
const SHOWN_SHARE = 0.4;

/** The joint weight of locators that fail together. */
export function echoed(weights: number[]): number {
  const most = Math.max(0, ...weights);
  const rest = weights.reduce((sum, weight) => sum + weight, 0) - most;
  return most + ECHO * Math.min(rest, 2 * most);
}

/** Each ballot's support, the greatest first. Arrays that nearly agree lend each other part of theirs. */
export function talliesOf(ballots: Ballot[]): Tally[] {
  const tallies = ballots.map((ballot): Tally => {
    const byOrigin = new Map<unknown, number[]>();
    const agreeing: Ballot[] = [];
    for (const other of ballots) {
      const overlap = overlapOf(ballot.keys, other.keys);
      if (overlap === 1) agreeing.push(other);
      if (overlap >= 0.5) entryOf(byOrigin, other.hits[0]?.piece.origin, () => []).push(other.weight * overlap ** 3);
    }
    const support = [...byOrigin.values()].reduce((sum, weights) => sum + echoed(weights), 0);
    return { ballot, agreeing, support, origins: byOrigin.size };
  });
  return tallies.sort((a, b) => b.support - a.support || b.ballot.weight - a.ballot.weight);
}

/** The answer to give, when `leader` has the most support. */
export function winnerOf(leader: Tally, tallies: Tally[], poll: Poll): Tally {
  if (!poll.isArray) return (poll.type.kind === 'string' ? asWorded : asShown)(leader, tallies, poll);
  return completed(soundest(leader, tallies, poll), tallies, poll);
}

/** It reads what the page shows, in a place that is as it was in the examples. */
function isSound(ballot: Ballot, { intact }: Poll): boolean {
  return isShown(ballot) && ballot.weight >= ballot.locator.weight && (intact || ballot.locator.outline !== undefined);
}

/** Of two wordings of one text, the one that structured data gives as the best locator is the one that was asked for, though more places repeat the other. */
function asWorded(leader: Tally, tallies: Tally[], poll: Poll): Tally {
  const best = tallies.find(
    ({ ballot }) => ballot.locator === poll.rule.locators[0] && ballot.weight >= ballot.locator.weight,
  );
  const isOutvoted =
    best &&
    isVocabulary(best.ballot.locator.from) &&
    best.support < leader.support &&
    best.support >= leader.support / (isOfSubject(best.ballot, poll) ? 3 : 2);
  return isOutvoted && isRewording(best.ballot, leader.ballot, poll) ? best : leader;
}

function isOfSubject({ locator }: Ballot, { scope }: Poll): boolean {
  return ['*', subjectsOf(scope.snapshot)[0]].includes(locator.from?.split(':')[1]);
}

function overruling(leader: Tally, other: Tally | undefined): Tally {
  return other
    ? { ...other, support: other.support + leader.support, origins: other.origins + leader.origins }
    : leader;
}

/** A page's metadata often lags behind the price that it shows, and the user asked for what it shows. */
function asShown(leader: Tally, tallies: Tally[], poll: Poll): Tally {
  if (!isPrice(poll) || leader.agreeing.some(isShown)) return leader;
  const least = SHOWN_SHARE * (poll.rule.locators[0]?.weight ?? 0);
  return overruling(
    leader,
    tallies.find(({ ballot }) => isSound(ballot, poll) && ballot.weight >= least && !ballot.locator.as),
  );
}

/** Lists of long texts that nearly agree differ in their headings and notes, and the soundest source decides on those. */
function soundest(leader: Tally, tallies: Tally[], { rule }: Poll): Tally {
  if ((rule.shape?.length[0] ?? 0) <= SHORT_ITEM) return leader;
  return tallies
    .filter(({ ballot, support }) => support >= leader.support / 2 && overlapOf(ballot.keys, leader.ballot.keys) >= 0.6)
    .reduce((best, each) => (soundness(each.ballot) > soundness(best.ballot) ? each : best), leader);
}

/** The main text is found by a guess, which a selector that still matches beats at the edges. */
function soundness({ weight, locator }: Ballot): number {
  return locator.prose ? weight / 2 : weight;
}

/** Embedded data is often cut short, or holds only the first group of a list that the page shows whole. */
function completed(leader: Tally, tallies: Tally[], poll: Poll): Tally {
  const isSeen = leader.agreeing.some(isShown);
  // Examples of one item each do not show that the line after a label is only the first of several.
  if (isSeen && (poll.rule.shape?.items?.[1] !== 1 || leader.ballot.locator.label === undefined)) return leader;
  const isWhole = (ballot: Ballot): boolean =>
    (!isSeen || ballot.locator.heading !== undefined) &&
    ballot.keys.size >= leader.ballot.keys.size * 1.5 &&
    includes(ballot, leader.ballot);
  return overruling(
    leader,
    tallies.find(({ ballot }) => isSound(ballot, poll) && isWhole(ballot)),
  );
}

function includes(whole: Ballot, part: Ballot): boolean {
  return [...part.keys].every((key) => whole.keys.has(key));
}

/** The strongest answer that is neither the winner's, nor nearly so, nor a part of it. */
export function rivalOf({ ballot: won }: Pick<Tally, 'ballot'>, tallies: Tally[]): Tally | undefined {
  return tallies.find(({ ballot }) => overlapOf(ballot.keys, won.keys) < 0.5 && !includes(won, ballot));
}
