import type { Money } from '../../../contracts/field.js';
import type { Json } from '../../../contracts/json.js';
import type { Reading } from '../../../contracts/reading.js';
import { describeLocator, type Locator } from '../../../contracts/rule.js';
import { type Ballot, ballotsOf, isPositional, type Poll, SHORT_ITEM } from './ballots.js';
import { doubtOfSilence } from './doubt.js';
import { isVocabulary } from './json-roots.js';
import { overlapOf } from './keys.js';
import { type Hit, locate, type Sighting } from './locate.js';
import { entryOf } from './scope.js';

const VOTE = {
  /** What each further locator through the same element or script adds, since they fail together. */
  echo: 0.3,
  /** The least support, as a share of the best locator's weight, that carries a value on an unchanged template. */
  least: 0.2,
  /** The least support on a changed template, with a witness and without one. */
  witnessed: 0.5,
  alone: 0.7,
  /** A rival with this share of the winner's support is reported, and with this share it stops the answer. */
  warn: 0.35,
  refuse: 0.8,
  /** What the silence of locators counts for against an optional value. */
  silence: 0.4,
} as const;

interface Tally {
  ballot: Ballot;
  agreeing: Ballot[];
  support: number;
  origins: number;
}

/** Reads one field. The best locator and its first witness settle most pages; the rest go to a vote of all. */
export function readVoted(name: string, optional: boolean, poll: Poll): Reading {
  const quick = poll.intact ? quickAnswer(poll) : undefined;
  if (quick) return quick;
  const reading = vote(
    name,
    optional,
    poll,
    poll.rule.locators.filter((locator) => !locator.standby || !poll.intact),
  );
  if (reading.state === 'found' || !poll.intact || (reading.state === 'absent' && !reading.unmatched)) return reading;
  // A part of a page can change while the rest stays, so the usual places for such a value are asked before giving up.
  const standbys = poll.rule.locators.filter(
    ({ standby, weight, label }) => standby && (weight >= VOTE.alone || label !== undefined),
  );
  const isThere = standbys.some(
    (locator) => !poll.rule.neighbours?.includes(locator.label ?? '') && locate(locator, poll).hits.length,
  );
  return isThere ? vote(name, optional, { ...poll, intact: false }, poll.rule.locators) : reading;
}

function vote(name: string, optional: boolean, poll: Poll, locators: Locator[]): Reading {
  const sightings = locators.map((locator) => locate(locator, poll));
  // What the page strikes through is no longer so, whatever its metadata still says.
  const former = new Set(sightings.flatMap(({ struck }) => struck.map(({ key }) => key)));
  const isStale = ({ hits }: Ballot): boolean => !poll.isArray && hits.some(({ key }) => former.has(key));
  const cast = locators.map((locator, index) => ballotsOf(locator, poll, sightings[index]));
  const shown = cast
    .flat()
    .filter((ballot) => !ballot.hits[0]?.piece.machine && ballot.hits[0]?.piece.origin !== 'head');
  const stillShown = new Set(shown.flatMap(({ keys }) => [...keys]));
  const ballots = cast.flat().filter((ballot) => !isStale(ballot) || stillShown.has(ballot.hits[0]?.key as string));
  const tallies = ballots
    .map((ballot) => tally(ballot, ballots))
    .sort((a, b) => b.support - a.support || b.ballot.weight - a.ballot.weight);
  // When the locator that knows the value's own place is silent, the first of its look-alikes is another value.
  const mayLead = ({ doubtful, locator }: Ballot): boolean =>
    !doubtful && (!isPositional(locator) || isPositional(locators[0] as Locator) || cast[0]?.length !== 0);
  const leader = tallies.find(({ agreeing }) => agreeing.some(mayLead));
  const winner = leader && completed(soundest(leader, tallies, poll), tallies, poll);
  const silent = locators.filter((locator, index) => !locator.standby && !cast[index]?.length);
  const against = optional && poll.intact ? VOTE.silence * echoed(silent.map(({ weight }) => weight)) : 0;
  // With a line through the value in its usual place, the page is not as it was, and a lesser place alone will not do.
  const isDisplaced =
    sightings.slice(0, 4).some(({ struck, hits }) => struck.length && !hits.length) && !sightings[0]?.hits.length;
  const isSure = !isDisplaced || (winner !== undefined && winner.origins > 1);
  if (winner && isSure && winner.support > against && isCarried(winner, poll))
    return decided(name, winner, tallies, poll);
  const doubt = doubtOf(sightings, tallies, against, poll);
  return doubt ? refused(name, doubt) : nothing(name, optional, sightings, poll);
}

function quickAnswer(poll: Poll): Reading | undefined {
  const [best, witness] = poll.rule.locators as [Locator, Locator?];
  const [ballot, rival] = ballotsOf(best, poll);
  if (!ballot || rival || ballot.doubtful || ballot.weight < best.weight) return undefined;
  if (!witness || witness.standby) return found(ballot, [ballot], poll);
  const [second, other] = ballotsOf(witness, poll);
  return second && !other && overlapOf(ballot.keys, second.keys) === 1
    ? found(ballot, [ballot, second], poll)
    : undefined;
}

function echoed(weights: number[]): number {
  const most = Math.max(0, ...weights);
  const rest = weights.reduce((sum, weight) => sum + weight, 0) - most;
  return most + VOTE.echo * Math.min(rest, 2 * most);
}

/** Arrays that nearly agree lend each other part of their support. */
function tally(ballot: Ballot, ballots: Ballot[]): Tally {
  const byOrigin = new Map<unknown, number[]>();
  const agreeing: Ballot[] = [];
  for (const other of ballots) {
    const overlap = overlapOf(ballot.keys, other.keys);
    if (overlap === 1) agreeing.push(other);
    if (overlap >= 0.5) entryOf(byOrigin, other.hits[0]?.piece.origin, () => []).push(other.weight * overlap ** 3);
  }
  const support = [...byOrigin.values()].reduce((sum, weights) => sum + echoed(weights), 0);
  return { ballot, agreeing, support, origins: byOrigin.size };
}

/** Lists of long texts that nearly agree differ in their headings and notes, and the soundest source decides on those. */
function soundest(leader: Tally, tallies: Tally[], { isArray, rule }: Poll): Tally {
  if (!isArray || (rule.shape?.length[0] ?? 0) <= SHORT_ITEM) return leader;
  const near = tallies.filter(
    ({ ballot, support }) => support >= leader.support / 2 && overlapOf(ballot.keys, leader.ballot.keys) >= 0.6,
  );
  return near.reduce((best, each) => (each.ballot.weight > best.ballot.weight ? each : best), leader);
}

/** Embedded data is often cut short, or holds only the first group of a list that the page shows whole. */
function completed(leader: Tally, tallies: Tally[], { intact, isArray }: Poll): Tally {
  const { keys, hits } = leader.ballot;
  if (!isArray || !intact || leader.agreeing.some((ballot) => !ballot.hits[0]?.piece.machine)) return leader;
  const whole = tallies.find(
    ({ ballot }) =>
      !ballot.hits[0]?.piece.machine &&
      ballot.weight >= ballot.locator.weight &&
      ballot.keys.size >= hits.length * 1.5 &&
      [...keys].every((key) => ballot.keys.has(key)),
  );
  return whole
    ? { ...whole, support: whole.support + leader.support, origins: whole.origins + leader.origins }
    : leader;
}

function isCarried({ support, origins }: Tally, { intact, rule }: Poll): boolean {
  if (intact) return support >= VOTE.least * (rule.locators[0] as Locator).weight;
  // A rule whose examples were a little off has low weights throughout.
  const scale = Math.min(1, Math.max(0.7, (rule.locators[0] as Locator).weight));
  return support >= scale * (origins > 1 ? VOTE.witnessed : VOTE.alone);
}

function decided(name: string, winner: Tally, tallies: Tally[], poll: Poll): Reading {
  const isPart = ({ keys }: Ballot): boolean => [...keys].every((key) => winner.ballot.keys.has(key));
  const rival = tallies.find(({ ballot }) => overlapOf(ballot.keys, winner.ballot.keys) < 0.5 && !isPart(ballot));
  const reading = found(winner.ballot, winner.agreeing, poll);
  if (!rival || rival.support < VOTE.warn * winner.support) return reading;
  const conflict = `${said(winner.ballot)}, but ${said(rival.ballot)}`;
  if (rival.support >= VOTE.refuse * winner.support && !isWording(winner.ballot, rival.ballot, poll))
    return refused(name, conflict);
  return {
    ...reading,
    warning: { code: 'CONFLICT', field: name, message: `The page disagrees on ${name}: ${conflict}.` },
  };
}

/** One text within the other, as a title is within the same title with the site's name, is not a different answer. */
function isWording(a: Ballot, b: Ballot, { type }: Poll): boolean {
  const [short = '', long = ''] = [a, b]
    .map(({ hits }) => hits.map(({ key }) => key).join(''))
    .sort((x, y) => x.length - y.length);
  const [ours, theirs] = [a, b].map(
    ({ hits }) =>
      new Set(
        hits.flatMap(
          ({ value }) =>
            String(value)
              .toLowerCase()
              .match(/\p{L}+/gu) ?? [],
        ),
      ),
  ) as [Set<string>, Set<string>];
  const isReworded =
    ours.size > 2 &&
    theirs.size > 2 &&
    ours.size + theirs.size > 6 &&
    (overlapOf(ours, theirs) >= 0.6 || [a, b].every(speaksOfPage));
  return type.kind === 'string' && /\p{L}{3}/u.test(short) && (long.includes(short) || isReworded);
}

/** A page may head itself in one way for readers and in another for search engines. */
function speaksOfPage({ locator, hits }: Ballot): boolean {
  const piece = hits[0]?.piece;
  return hits.length === 1 && (isVocabulary(locator.from) || piece?.origin === 'head' || piece?.element?.name === 'h1');
}

function said({ locator, hits }: Ballot): string {
  const more = hits.length > 1 ? ` and ${hits.length - 1} more` : '';
  return `${describeLocator(locator)} gives ${JSON.stringify(evidenceOf(hits[0] as Hit).slice(0, 80))}${more}`;
}

function evidenceOf({ piece: { raw } }: Hit): string {
  return (typeof raw === 'string' ? raw : JSON.stringify(raw)).slice(0, 200);
}

function found(
  { locator, hits }: Ballot,
  agreeing: Ballot[],
  { isArray, type }: Poll,
): Extract<Reading, { state: 'found' }> {
  const [hit] = hits as [Hit];
  let value: Json = isArray ? hits.map((item) => item.value) : hit.value;
  if (type.kind === 'money' && !isArray) value = fullest(agreeing.map((ballot) => ballot.hits[0]?.value as Money));
  return { state: 'found', value, locator: describeLocator(locator), evidence: evidenceOf(hit) };
}

/** The page shows a price's symbol and its metadata names the currency. */
function fullest(prices: Money[]): Money {
  const shown = prices.find(({ symbol }) => symbol) ?? (prices[0] as Money);
  return { ...shown, currency: shown.currency ?? prices.find(({ currency }) => currency)?.currency ?? null };
}

/** Why the lack of a winner is no proof that the page has no value. */
function doubtOf(sightings: Sighting[], tallies: Tally[], against: number, poll: Poll): string | undefined {
  const { intact, rule } = poll;
  if (sightings.some(({ struck }) => struck.length)) return 'the value in its place is struck through';
  const [best] = sightings;
  if (best?.unread) return best.unread.replace(/\.$/, '');
  if (!intact) return 'the page has changed, and nothing on it clearly gives the value';
  const top = tallies.find(({ ballot }) => !ballot.doubtful);
  if (best?.blank) return undefined;
  if (top && (top.support >= VOTE.refuse * against || top.ballot.locator === rule.locators[0]))
    return `only ${said(top.ballot)}`;
  // A price or a date in just the place of the old one is that value under a new name, as likely as not.
  const isDistinct =
    rule.shape?.form !== undefined ||
    /^(?:money|date|datetime)$/.test(poll.type.kind) ||
    tallies.some(({ ballot }) => /\p{Sc}/u.test(String(ballot.hits[0]?.piece.raw)));
  const inPlace = tallies.find(
    ({ ballot }) => isDistinct && !ballot.doubtful && ballot.weight >= ballot.locator.weight && isPath(ballot.locator),
  );
  return inPlace ? `only ${said(inPlace.ballot)}` : doubtOfSilence(poll);
}

function isPath({ css = '' }: Locator): boolean {
  return / > \w+(?::nth-of-type\(\d+\))?$/.test(css);
}

function nothing(name: string, optional: boolean, [best]: Sighting[], { rule, isArray }: Poll): Reading {
  const locator = describeLocator(rule.locators[0] as Locator);
  if (optional || isArray) return { state: 'absent', locator, ...(!best?.blank && { unmatched: true }) };
  return refused(name, `${locator} ${best?.blank ? 'is blank' : 'matches nothing'}`);
}

export function refused(field: string, cause: string): Reading {
  const hint = 'If the site has changed, or this page is a variant, add it to the examples and learn again.';
  return { state: 'failed', failure: { code: 'DRIFT', field, message: `${field} could not be read: ${cause}.`, hint } };
}
