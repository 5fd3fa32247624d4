// What the judge is told of one answer. A new kind of mistake adds a feature here, and pages to train on.

import type { Locator } from '../../../contracts/rule.js';
import type { Features } from '../../judge/forest.js';
import { isRewording, keyOf } from './answers.js';
import { isAside } from './aside.js';
import type { Ballot, Poll } from './ballots.js';
import { chancesOf, isPositional, isPrice, isShown } from './ballots.js';
import type { Answer, Count } from './count.js';
import { includes, strengthOf } from './count.js';
import { isVocabulary, jsonRoots } from './json-roots.js';
import { overlapOf } from './keys.js';
import type { Hit } from './locate.js';
import { boxOf } from './locate.js';
import { objectionsTo } from './objections.js';
import { wordsOf } from './prices-beside.js';
import { isRow } from './scope.js';
import { isMisshapen, shapeFeatures } from './shape.js';
import { isSiteName } from './site-name.js';

const REDUCED = /sale|special|now|offer|deal|discount|reduced|final|current|jetzt|angebot|promo|oferta/i;
const FORMER = /regular|old|was\b|before|list|original|compare|rrp|msrp|uvp|statt|previous|normal/i;

/** The kinds of locator that a redesign treats differently. */
const KINDS: Record<string, (ballot: Ballot) => unknown> = {
  vocabulary: ({ locator }) => isVocabulary(locator.from),
  script: ({ locator }) => locator.json !== undefined && !isVocabulary(locator.from),
  head: ({ hits }) => hits[0]?.piece.origin === 'head',
  labelled: ({ locator }) => locator.label,
  headed: ({ locator }) => locator.heading,
  prose: ({ locator }) => locator.prose,
  outlined: ({ locator }) => locator.outline,
  counted: ({ locator }) => isPositional(locator),
  hooked: (ballot) => isShown(ballot) && /[.#[]/.test(ballot.locator.css ?? '') && !isPositional(ballot.locator),
  shown: isShown,
  standby: ({ locator }) => locator.standby,
  borneOut: ({ locator, beside, oneOf, stray }) => !(locator.standby || beside || oneOf || stray),
};

export function answerFeatures(answer: Answer, count: Count, poll: Poll): Features {
  const { rule, scope, intact, optional, type } = poll;
  // A list that was learned from one item is as easy to get right as a single value, and a long one is far harder.
  const isArray = poll.isArray && rule.shape?.items?.[1] !== 1;
  const { ballots, support, origins } = answer;
  const [ballot] = ballots;
  const [best] = rule.locators as [Locator];
  const strongest = (some: Ballot[]): number =>
    some.reduce((most, { locator }) => Math.max(most, strengthOf(chancesOf(locator, rule).precision)), 0);
  const recalls = count.silent.map((locator) => (locator.standby ? 0 : strengthOf(chancesOf(locator, rule).recall)));
  const isBestSilent = count.silent.includes(best);
  const { element } = (ballot.hits[0] as Hit).piece;
  const features: Features = {
    isRow: isRow(scope),
    isArray,
    loneItem: poll.isArray && !isArray,
    typed: type.kind !== 'string',
    seenAbsent: rule.seenAbsent,
    support: Math.log1p(support),
    strongest: strongest(ballots),
    origins: Math.log(origins),

    ofBest: ballots.some(({ locator, beside }) => locator === best && !beside),
    bestSilent: isBestSilent,
    bestSilentOnOptional: isBestSilent && optional,
    bestBlank: isBestSilent && count.sightings[0]?.blank,
    bestTaken: isBestSilent && !!count.sightings[0]?.hits.length,
    bestStruck: isBestSilent && !!count.sightings[0]?.struck.length,
    sourceGone: isBestSilent && best.from !== undefined && !jsonRoots(scope, best.from).length,
    countedInSilence: isBestSilent && ballots.every(({ locator }) => isPositional(locator)),
    silence: Math.max(0, ...recalls),
    silentShare: recalls.filter(Boolean).length / count.locators.length,
    oneOfSeveral: ballots.every(({ oneOf }) => oneOf),
    laterOfSeveral: ballots.every(({ oneOf = 0 }) => oneOf > 1),
    stray: ballots.every(({ stray }) => stray),
    underOtherLabel: rule.neighbours !== undefined && ballots.every(({ stray }) => stray),
    rough: ballots.every(({ locator }) => locator.rough),
    exactSilent: ballots.every(({ locator }) => locator.rough) && !best.rough,

    addedUp: ballots.every(({ locator }) => locator.sum),
    aside: !isRow(scope) && !ballot.locator.aside && isAside(element),
    siteName: !isRow(scope) && !rule.shape?.namesSite && isSiteName(String(ballot.hits[0]?.value), scope.snapshot),
    unshownZero: isPrice(poll) && ballot.keys.has('0') && !ballots.some(isShown),
    textStrength: isArray && ballots.some(isShown) && strongest(ballots),
    arraySupport: isArray && Math.log1p(support),
    arrayUnopposed: isArray && count.answers.length === 1,
    items: poll.isArray && Math.log(ballot.hits.length),
    scattered: poll.isArray && new Set(ballot.hits.map((hit) => boxOf(hit).replace(/\d+/g, ''))).size > 1,
  };
  const values = ballot.hits.map(({ value }) => value);
  // Most features are unset, which the judge takes as it does 0, and an object with few is much quicker to build and read.
  const add = (more: Features): void => {
    for (const name in more) if (more[name]) features[name] = more[name];
  };
  add(shapeFeatures(values, rule.shape));
  add(besideFeatures(answer, count));
  add(rivalFeatures(answer, count, poll, strongest));
  const objections = Object.entries(objectionsTo(answer, count, poll)).filter(([, words]) => words);
  for (const [name] of objections) features[name] = true;
  if (features.stray) features[`${ballot.stray}Stray`] = true;
  for (const kind in KINDS) {
    const some = ballots.filter(KINDS[kind] as (ballot: Ballot) => unknown);
    if (some.length) features[kind] = strongest(some);
  }
  const twins = (kind: string): Features =>
    Object.fromEntries(Object.entries({ ...features, page: 1 }).map(([name, value]) => [`${kind} ${name}`, value]));
  // On a changed template everything counts for something else, so each feature has a twin that is set only there.
  if (!intact) return { ...features, ...twins('changed') };
  // However good its locators are elsewhere, an answer that something speaks against is judged by such answers alone.
  return objections.length || features.stray || features.exactSilent ? twins('objected') : features;
}

function rivalFeatures(answer: Answer, count: Count, poll: Poll, strongest: (some: Ballot[]) => number): Features {
  const [ours] = answer.ballots;
  const others = count.answers.filter((other) => other !== answer);
  if (!others.length) return { unopposed: true };
  const heaviest = (holds: (theirs: Ballot, other: Answer) => unknown): number =>
    Math.log1p(others.find((other) => holds(other.ballots[0], other))?.support ?? 0);
  const holdsOurs = (whole: Ballot, part: Ballot): boolean =>
    poll.isArray ? includes(whole.keys, part.keys) : poll.type.kind === 'string' && keyOf(whole).includes(keyOf(part));
  const isNear = (theirs: Ballot): boolean =>
    poll.isArray ? overlapOf(theirs.keys, ours.keys) >= 0.5 : isRewording(theirs, ours, poll);
  const theirs = others.flatMap(({ ballots }) => ballots);
  const oddsOf = (some: Ballot[]): number => {
    const chance = Math.min(
      0.995,
      Math.max(0.005, ...some.map(({ locator }) => chancesOf(locator, poll.rule).contested)),
    );
    return Math.log(chance / (1 - chance));
  };
  const [odds, theirOdds] = [oddsOf(answer.ballots), oddsOf(theirs)];
  const lead = Math.log1p(answer.support) - heaviest(() => true);
  return {
    lead,
    leads: lead > 0,
    odds,
    oddsLead: odds - theirOdds,
    leadsByOdds: odds > theirOdds,
    strongestOther: strongest(theirs),
    edge: strongest(answer.ballots) - strongest(theirs),
    borneOutOther: strongest(theirs.filter(KINDS.borneOut as (ballot: Ballot) => unknown)),
    others: Math.log(others.length),
    rival: heaviest((other) => !isNear(other)),
    near: heaviest(isNear),
    longerOther: heaviest((other) => holdsOurs(other, ours)),
    shorterOther: heaviest((other) => holdsOurs(ours, other)),
    againstShownPrice:
      isPrice(poll) && !answer.ballots.some(isShown) && heaviest((_, other) => other.ballots.some(isShown)),
    againstUnshownPrice: isPrice(poll) && answer.ballots.some(isShown) && !theirs.some(isShown),
    againstStated: ours.locator.sum && heaviest(({ locator }) => !locator.sum),
    againstSum: theirs.every(({ locator }) => locator.sum),
    againstStrays: theirs.every(({ stray }) => stray),
    againstObjected: others.every((other) => Object.values(objectionsTo(other, count, poll)).some(Boolean)),
    againstLater: theirs.every(({ oneOf = 0 }) => oneOf > 1),
    againstMisshapen: heaviest(({ hits }) =>
      isMisshapen(
        hits.map(({ value }) => value),
        poll.rule.shape,
      ),
    ),
  };
}

/** Two prices stand together where the examples had one: this answer is the newcomer, or the one in the old place. */
function besideFeatures(answer: Answer, { answers }: Count): Features {
  if (!answers.some(({ ballots }) => ballots.some(({ beside }) => beside))) return {};
  const own = answer.ballots.find(({ beside }) => beside);
  const { hits: [newcomer] = [], beside } =
    own ?? answers.flatMap(({ ballots }) => ballots).find(({ beside }) => beside) ?? {};
  if (!newcomer || !beside) return {};
  const side = own ? 'newcomer' : 'displaced';
  const amountOf = ({ piece }: Hit): number => Number(String(piece.raw).replace(/\D/g, ''));
  const isReduction = amountOf(newcomer) < amountOf(beside);
  return {
    [side]: true,
    [`${side} struck`]: beside.piece.struck,
    [`${side} lower`]: isReduction,
    [`${side} reduced`]: isReduction && (REDUCED.test(wordsOf(newcomer)) || FORMER.test(wordsOf(beside))),
    [`${side} former`]: FORMER.test(wordsOf(newcomer)),
  };
}
