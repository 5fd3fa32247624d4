import { isDeepStrictEqual } from 'node:util';
import type { Reading } from '../../../contracts/reading.js';
import { describeLocator, type Locator } from '../../../contracts/rule.js';
import { found, isRewording, refused, said } from './answers.js';
import { type Ballot, ballotsOf, intruderOf, isPositional, isPrice, isShown, type Poll } from './ballots.js';
import { type Count, doubtOf } from './doubt.js';
import { elementsAt } from './elements.js';
import { jsonRoots } from './json-roots.js';
import { overlapOf } from './keys.js';
import { boxOf, locate, type Sighting } from './locate.js';
import { successorOf } from './successor.js';
import { echoed, rivalOf, type Tally, talliesOf, winnerOf } from './tally.js';

const VOTE = {
  /** The least support, as a share of the best locator's weight, that carries a value on an unchanged template. */
  least: 0.2,
  /** The least support on a changed template, with a witness and without one. */
  witnessed: 0.48,
  alone: 0.7,
  /** A rival with this share of the winner's support is reported, and with this share it stops the answer. */
  warn: 0.3,
  refuse: 0.8,
  /** What the silence of locators counts for against an optional value. */
  silence: 0.4,
} as const;

const LONG_LIST = 4;

const READING = [
  'attr',
  'text',
  'split',
  'items',
  'nth',
  'after',
  'before',
  'like',
  'colon',
  'as',
  'yes',
  'no',
  'locale',
] as const;

/** Reads one field. The best locator and its first witness settle most pages; the rest go to a vote of all. */
export function readVoted(poll: Poll): Reading {
  const { locators } = poll.rule;
  const [best] = locators as [Locator];
  // A total that is added up gives way to one that the page states, wherever it does.
  const isStated = best.sum && locators.some((locator) => !locator.sum && standsIn(locator, poll));
  if (!poll.intact || best.standby || isStated) return vote(locators, { ...poll, intact: false });
  const quick = quickAnswer(poll);
  if (quick) return { ...quick, confidence: 0.95 };
  const usable = best.rough || ballotsOf(best, poll).length ? locators : locators.filter(({ rough }) => !rough);
  const reading = vote(
    usable.filter(({ standby }) => !standby),
    poll,
  );
  const isGone = (): boolean => best.from !== undefined && !jsonRoots(poll.scope, best.from).length;
  if (reading.state === 'found' && reading.warning && isGone())
    return refused(poll.name, `the page no longer has its ${best.from}, and its other places disagree`);
  if (reading.state === 'found' || (reading.state === 'absent' && !reading.unmatched)) return reading;
  // A part of a page can change while the rest stays, so the usual places for such a value are asked before giving up.
  const isSourceGone = reading.state === 'failed' && isGone();
  if (isSourceGone || usable.some((locator) => standsIn(locator, poll))) {
    const second = vote(usable, { ...poll, intact: false });
    return isSourceGone && second.state === 'found' && second.warning ? reading : second;
  }
  const stray = locators.find((locator) => !usable.includes(locator) && givesMore(locator, poll));
  return stray
    ? refused(poll.name, `only ${describeLocator(stray)} gives it, which was not exact on the examples`)
    : reading;
}

/** What stood beside the list on every example, as a category does beside tags, is no sign of the list. */
function givesMore(locator: Locator, poll: Poll): boolean {
  return ballotsOf(locator, poll).some(({ hits }) => !isDeepStrictEqual(hits.map(boxOf), locator.extra));
}

function quickAnswer(poll: Poll): Reading | undefined {
  const [best, witness] = poll.rule.locators as [Locator, Locator?];
  const ballot = soleBallot(best, poll);
  if (!ballot || ballot.doubtful || ballot.weight < best.weight) return undefined;
  if (!witness || witness.standby || readsAlike(best, witness, poll)) return found(ballot, [ballot], poll);
  const second = soleBallot(
    witness,
    best.label === undefined ? poll : { ...poll, rule: { ...poll.rule, neighbours: undefined } },
  );
  return second && overlapOf(ballot.keys, second.keys) === 1 ? found(ballot, [ballot, second], poll) : undefined;
}

/** Two ways to the very same elements agree without being read twice. */
function readsAlike(a: Locator, b: Locator, { scope }: Poll): boolean {
  if (a.css === undefined || b.css === undefined || READING.some((part) => a[part] !== b[part])) return false;
  const [ours, theirs] = [elementsAt(a, scope), elementsAt(b, scope)];
  return ours.length === theirs.length && ours.every((element, index) => element === theirs[index]);
}

function soleBallot(locator: Locator, poll: Poll): Ballot | undefined {
  const ballots = ballotsOf(locator, poll);
  return ballots.length === 1 ? ballots[0] : undefined;
}

function standsIn(locator: Locator, poll: Poll): boolean {
  const { standby, weight, label, outline } = locator;
  const isWeighty = label === undefined ? weight >= VOTE.alone && !outline : !poll.rule.neighbours?.includes(label);
  return standby === true && isWeighty && locate(locator, poll).hits.length > 0;
}

function vote(locators: Locator[], poll: Poll): Reading {
  const { name, optional, intact, isArray } = poll;
  const sightings = locators.map((locator) => locate(locator, poll));
  const cast = withoutNeighbour(
    locators.map((locator, index) => ballotsOf(locator, poll, sightings[index])),
    sightings,
    poll,
  );
  const tallies = talliesOf(isArray ? cast.flat() : withoutMakeshifts(withoutStale(cast.flat(), sightings), poll));
  const silent = locators.filter(({ standby }, index) => !standby && !cast[index]?.length);
  const silence = optional && intact ? VOTE.silence * echoed(silent.map(({ weight }) => weight)) : 0;
  const count = { sightings, tallies, silence };
  // When the locator that knows the value's own place is silent, the first of its look-alikes is another value.
  const mayCount = cast[0]?.length !== 0 || isPositional(locators[0] as Locator);
  const leader = tallies.find(({ agreeing }) =>
    agreeing.some(({ doubtful, locator }) => !doubtful && (mayCount || !isPositional(locator))),
  );
  const winner = leader && winnerOf(leader, tallies, poll);
  if (winner && isCarried(winner, count, poll)) return decided(winner, tallies, poll);

  const replaced = intact ? replacement(locators, count, poll) : undefined;
  if (replaced) return replaced;
  const doubt = doubtOf(count, poll);
  const [locator, isBlank] = [describeLocator(locators[0] as Locator), sightings[0]?.blank];
  if (doubt || !(optional || isArray))
    return refused(name, doubt ?? `${locator} ${isBlank ? 'is blank' : 'matches nothing'}`);
  return { state: 'absent', locator, ...(!isBlank && { unmatched: true }) };
}

/** When the value's usual place is struck through, the price beside it, unless something else on the page disagrees. */
function replacement(locators: Locator[], { sightings, tallies }: Count, poll: Poll): Reading | undefined {
  const index = sightings.findIndex(({ struck }) => struck.length === 1);
  const [former, locator] = [sightings[index]?.struck[0], locators[index]];
  const ballot = former && locator && successorOf(former, locator, poll);
  if (!ballot || (rivalOf({ ballot }, tallies)?.support ?? 0) >= VOTE.warn * ballot.weight) return undefined;
  return { ...found(ballot, [ballot], poll), locator: `beside the struck-through ${describeLocator(locator)}` };
}

/** A neighbour that has moved into the best locator's place has moved into that of all which count lines or elements. */
function withoutNeighbour(cast: Ballot[][], [best]: Sighting[], poll: Poll): Ballot[][] {
  const hit = best?.hits[0];
  if (!hit || !intruderOf(hit, poll)) return cast;
  const isSame = (ballot: Ballot): boolean => isShown(ballot) && ballot.keys.has(hit.key);
  return cast.map((ballots, index) => (index ? ballots.filter((ballot) => !isSame(ballot)) : ballots));
}

/** What the page strikes through is no longer so, whatever its metadata still says. */
function withoutStale(ballots: Ballot[], sightings: Sighting[]): Ballot[] {
  const former = new Set(sightings.flatMap(({ struck }) => struck.map(({ key }) => key)));
  for (const { hits } of ballots.filter(isShown)) for (const { key } of hits) former.delete(key);
  return ballots.filter(({ hits }) => !hits.some(({ key }) => former.has(key)));
}

/** A sum stands in for a total that is not stated, and a price of zero that only metadata gives for one that is not set. */
function withoutMakeshifts(ballots: Ballot[], poll: Poll): Ballot[] {
  const isZero = ({ hits }: Ballot): boolean => hits[0]?.key === '0';
  const isUnset =
    isPrice(poll) && !ballots.some((ballot) => isZero(ballot) && isShown(ballot)) && poll.rule.locators.some(isOfText);
  const isStated = ballots.some(({ locator, weight }) => !locator.sum && weight >= VOTE.alone);
  return ballots.filter((ballot) => !(isStated && ballot.locator.sum) && !(isUnset && isZero(ballot)));
}

function isOfText({ standby, json, attr, url }: Locator): boolean {
  return !standby && (json ?? attr ?? url) === undefined;
}

function isCarried(
  { ballot, support, origins }: Tally,
  { sightings, silence }: Count,
  { intact, rule }: Poll,
): boolean {
  const { weight } = rule.locators[0] as Locator;
  // With a line through the value in its usual place, one lesser place is not enough.
  const isDisplaced =
    !sightings[0]?.hits.length && sightings.slice(0, 4).some(({ struck, hits }) => struck.length && !hits.length);
  if (isDisplaced && origins < 2) return false;
  if (intact) return (support > silence || ballot.locator.sum === true) && support >= VOTE.least * weight;
  // Many items that are all like the examples' are witnesses to each other.
  const isLongList = ballot.hits.length >= LONG_LIST && ballot.weight >= ballot.locator.weight * 0.8;
  // A rule whose examples were a little off has low weights throughout.
  return support >= Math.min(1, Math.max(0.7, weight)) * (origins > 1 || isLongList ? VOTE.witnessed : VOTE.alone);
}

function decided(winner: Tally, tallies: Tally[], poll: Poll): Reading {
  const { name } = poll;
  const rival = rivalOf(winner, tallies);
  const confidence = (0.95 * winner.support) / (winner.support + (rival?.support ?? 0));
  const reading = { ...found(winner.ballot, winner.agreeing, poll), confidence };
  if (!rival || rival.support < VOTE.warn * winner.support) return reading;
  const conflict = `${said(winner.ballot)}, but ${said(rival.ballot)}`;
  const isClose = rival.support >= VOTE.refuse * winner.support;
  const choices = [reading.value, found(rival.ballot, rival.agreeing, poll).value];
  if (isClose && !isRewording(winner.ballot, rival.ballot, poll))
    return { ...refused(name, conflict), confidence, choices };
  return {
    ...reading,
    choices,
    warning: { code: 'CONFLICT', field: name, message: `The page disagrees on ${name}: ${conflict}.` },
  };
}
