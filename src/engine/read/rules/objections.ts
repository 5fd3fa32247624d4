import type { Locator } from '../../../contracts/rule.js';
import { said } from './answers.js';
import type { Ballot, Poll } from './ballots.js';
import { chancesOf, isPositional, isPrice, isShown } from './ballots.js';
import type { Answer, Count } from './count.js';
import type { Hit } from './locate.js';
import { isMoney, isQualified, isSamePrefix, isSameUnit, prefixOf, scaleOf, symbolOf, unitOf } from './unit.js';

/** A locator that errs this many times as often as the best one is clearly poorer. */
const POORER = 2.5;

/** What a page puts at the end of a list that it does not show whole. */
const MORE_ITEMS =
  /^(?:(?:\+ ?|and |& )?\d+ (?:more|others?|weitere|autres|más)|\+ ?\d+|(?:show|see|view) (?:all|more)(?: \S+){0,2}|(?:more ?)?(?:…|\.{3}))$/iu;

/** What speaks against an answer, each in words. The judge says how much. */
export function objectionsTo(answer: Answer, count: Count, poll: Poll): Record<string, string | false | undefined> {
  const [ballot] = answer.ballots;
  const [own] = count.sightings;
  const isAsSeenAbsent = poll.intact && poll.rule.seenAbsent && !own?.hits.length;
  return {
    otherUnit: poll.intact && inOtherUnit(answer, poll),
    againstOwnPrice: poll.intact && againstOwnPrice(answer, count, poll),
    cutShort: poll.isArray && cutShort(ballot),
    blankAsSeen: isAsSeenAbsent && own?.blank && `${said(ballot)}, but the value's own place is blank`,
    poorerAsSeen: isAsSeenAbsent && isPoorer(answer, poll) && `only ${said(ballot)}`,
  };
}

function cutShort({ hits }: Ballot): string | undefined {
  const isMore = ({ value, piece }: Hit): boolean =>
    !piece.machine && typeof value === 'string' && MORE_ITEMS.test(value);
  const isCut = hits.length > 1 && hits.findIndex(isMore) === hits.length - 1;
  return isCut ? `the list ends in "${hits.at(-1)?.value}", so the page does not show all of it` : undefined;
}

/** "1.2 kg" is not 1.2 where the examples are in grams, "20% off" is no price, and "Closed: 3 May" no opening day. */
function inOtherUnit(
  { ballots }: Answer,
  { rule: { unit, symbol, prefix, scale, unqualified }, type }: Poll,
): string | undefined {
  function against(
    usual: string | undefined,
    markOf: (hit: Hit) => string | undefined,
    isSame: (one: string, other: string) => boolean,
    where: string,
  ): string | undefined {
    if (usual === undefined) return undefined;
    const marks = ballots.map(({ hits }) => markOf(hits[0] as Hit));
    const other = marks.some((mark) => mark && isSame(mark, usual)) ? undefined : ballots[marks.findIndex(Boolean)];
    return other && `${said(other)}, but the examples' ${where} "${usual}"`;
  }
  // A page's data that has the same number bears it out.
  const qualified =
    unqualified &&
    ballots.every(isShown) &&
    ballots.find(({ hits, locator }) => !locator.standby && isQualified(hits[0] as Hit, isMoney(type, symbol)));
  if (qualified) return `${said(qualified)}, but the examples are plain numbers`;
  return (
    against(unit, unitOf, isSameUnit, 'numbers are followed by') ??
    against(symbol, symbolOf, Object.is, 'numbers have the sign') ??
    against(scale, scaleOf, Object.is, 'scores end in') ??
    against(prefix, prefixOf, isSamePrefix, 'values follow the label')
  );
}

/** A page's data may have several prices, or an old one, while the examples' own place shows another. */
function againstOwnPrice({ ballots }: Answer, { answers }: Count, poll: Poll): string | undefined {
  if (!isPrice(poll) || ballots.some(isShown)) return undefined;
  const isOwn = (ballot: Ballot): boolean =>
    isShown(ballot) && !(ballot.locator.standby || ballot.stray || ballot.oneOf || isPositional(ballot.locator));
  const shown = answers.flatMap((other) => other.ballots).find(isOwn);
  return shown && `${said(ballots[0])}, but ${said(shown)}`;
}

function isPoorer({ ballots }: Answer, { rule }: Poll): boolean {
  const errorOf = (locator: Locator): number => 1 - chancesOf(locator, rule).precision;
  return ballots.every(({ locator }) => errorOf(locator) > POORER * errorOf(rule.locators[0] as Locator));
}
