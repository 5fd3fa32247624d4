import { digest, type Json } from '../../../contracts/json.js';
import type { Reading } from '../../../contracts/reading.js';
import type { Exception, Locator, VotedRule } from '../../../contracts/rule.js';
import { describeLocator } from '../../../contracts/rule.js';
import { judge } from '../../judge/judge.js';
import { memoize } from '../../page/dom.js';
import { absenceFeatures, DENIAL, signsOfValue } from './absence.js';
import { answerFeatures } from './answer-features.js';
import type { Found } from './answers.js';
import { found, refused, said } from './answers.js';
import type { Ballot, Poll } from './ballots.js';

import type { Answer, Count } from './count.js';
import { countOf, rivalOf } from './count.js';
import { locate } from './locate.js';
import { objectionsTo } from './objections.js';
import { digestOf, isRow } from './scope.js';
import { mean } from './shape.js';

/** The least confidence in which a value is given. */
export const SURE = 0.7;
/** With less, every locator is asked. */
const SURE_AT_ONCE = 0.93;
/** A less likely answer is not offered as a choice, and one that is loses no warning by being outvoted. */
const POSSIBLE = 0.04;
const MOST_CHOICES = 4;

/** A rival with this share of the winner's support is reported. */
const NOTABLE = 0.4;

/** One thing that the page may say of a field. With no answer, it is that there is no value. */
export interface Choice {
  answer?: Answer;
  confidence: number;
}

/** What was counted, and what may follow from it, the likeliest first. */
export interface Decision {
  count: Count;
  choices: Choice[];
}

/** The best locator, its witness and its rivals, which settle most pages. */
export const firstAsked = memoize(({ locators }: VotedRule): Locator[] =>
  locators.filter(({ rival, standby }, index) => !standby && (index < 2 || rival)),
);

/** On the examples' own template, a standby that was wrong there is no help, and an outline only repeats a selector. */
export function allAsked({ rule: { locators }, intact }: Poll): Locator[] {
  return intact
    ? locators.filter(({ standby, rough, outline }, index) => !index || !(standby && (rough || outline)))
    : locators;
}

/** Whether the locators that are asked first have one answer. A total that is added up gives way to any that is stated. */
export function isAgreed({ locators, silent, answers }: Count, { intact }: Poll): boolean {
  return intact && answers.length === 1 && !silent.length && !locators[0]?.sum;
}

/**
 * Only a page of the learned template can show that it has no value. One that is struck through or cannot be read is there,
 * and so may one be whose label is reworded.
 */
export function mayLack({ sightings, answers }: Count, { intact, optional, isArray, rule }: Poll): boolean {
  const unread = sightings[0]?.blank ? undefined : sightings[0]?.unread?.text;
  const isThere =
    sightings.some(({ struck }) => struck.length) ||
    (rule.prefix !== undefined && answers.length > 0) ||
    (unread !== undefined && !DENIAL.test(unread) && (!rule.seenAbsent || /\d/.test(unread)));
  return intact && (optional || isArray) && !isThere;
}

export function decide(poll: Poll): Decision {
  const judged = (count: Count): Choice[] =>
    count.answers.map((answer) => ({ answer, confidence: judge('answer', answerFeatures(answer, count, poll)) }));
  const quick = poll.intact ? countOf(firstAsked(poll.rule), poll) : undefined;
  const agreed = quick && isAgreed(quick, poll) ? judged(quick) : [];
  if (quick && (agreed[0]?.confidence ?? 0) >= SURE_AT_ONCE) return { count: quick, choices: agreed };

  const count = countOf(allAsked(poll), poll);
  const choices = evened(judged(count), poll);
  if (mayLack(count, poll)) {
    const likeliest = Math.max(0, ...choices.map(({ confidence }) => confidence));
    choices.push({ confidence: judge('absence', absenceFeatures(count, poll, likeliest)) });
  }
  return { count, choices: likeliestFirst(choices) };
}

/** The answers of locators that tie share their chances, and so do two figures in the place of one. */
function evened(choices: Choice[], { rule: { locators }, scope, type }: Poll): Choice[] {
  const ballotsIn = ({ answer }: Choice): Ballot[] => answer?.ballots ?? [];
  const best = choices.flatMap(ballotsIn).find(({ locator }) => locator === locators[0]);
  const isTied = ({ locator, oneOf, beside, hits }: Ballot): boolean =>
    !!locator.tied ||
    (!!best && hits[0]?.piece.origin === best.hits[0]?.piece.origin && cutsElsewhere(locator, best.locator)) ||
    (!!oneOf && (!!beside || (locator === locators[0] && isRow(scope) && /^(?:int|number|money)$/.test(type.kind))));
  if (!choices.flatMap(ballotsIn).some(isTied)) return choices;
  const tied = choices.filter((choice) =>
    ballotsIn(choice).some((ballot) => isTied(ballot) || ballot.locator === locators[0]),
  );
  const confidence = mean(tied.map((choice) => choice.confidence));
  return choices.map((choice) => (tied.includes(choice) ? { ...choice, confidence } : choice));
}

/**
 * It cuts at the same marks, such as a comma, but at another of them. The examples had too few to tell which. One that
 * counts marks is no match for one that takes the first or the last.
 */
function cutsElsewhere(one: Locator, best: Locator): boolean {
  const marksOf = ({ split, after, before }: Locator): string =>
    [...new Set([split, after, before].flatMap((mark) => mark?.trim() || mark || []))].sort().join('\n');
  const counts = ({ afterNth = 0, beforeNth = 0, split, nth = 0 }: Locator): boolean =>
    [afterNth, beforeNth, split === undefined ? 0 : nth].some((place) => place > 0 || place < -1);
  return !!one.rival && marksOf(one) !== '' && marksOf(one) === marksOf(best) && (counts(best) || !counts(one));
}

/** At most one of the choices is right, so their chances add up to no more than 1. */
export function likeliestFirst<Some extends { confidence: number }>(choices: Some[]): Some[] {
  const total = Math.max(
    1,
    choices.reduce((sum, { confidence }) => sum + confidence, 0),
  );
  return choices
    .map((choice) => ({ ...choice, confidence: choice.confidence / total }))
    .sort((a, b) => b.confidence - a.confidence);
}

/** Stands for a choice in an exception. */
export function digestOfChoice({ answer }: Choice): string {
  return digest([...(answer?.ballots[0].keys ?? [])], 12);
}

/** The poll of the place that this page or row has its value in. */
export function inItsPlace(poll: Poll): Poll {
  const { unless } = poll.rule;
  return unless && locate(unless.locators[0] as Locator, poll).hits.length ? { ...poll, rule: unless } : poll;
}

/** Reads one field: its value or its absence if the judge is sure of that, and otherwise a failure with the choices. */
export function readVoted(given: Poll): Reading {
  const {
    name,
    scope,
    rule: { exceptions },
  } = given;
  const told = exceptions?.find(({ text }) => text === digestOf(scope));
  if (told) return asTold(name, told);

  const poll = inItsPlace(given);
  const { count, choices } = decide(poll);
  const [likeliest] = choices;
  const isRefuted = likeliest?.answer && exceptions?.some(({ reads }) => reads === digestOfChoice(likeliest));
  const confidence = Math.round((likeliest?.confidence ?? 0) * 1000) / 1000;
  const offered = choices.filter((choice, index) => !index || choice.confidence >= POSSIBLE).slice(0, MOST_CHOICES);
  const values = (): Json[] => offered.map(({ answer }) => (answer ? found(answer, poll).value : null));
  if (!likeliest || confidence < SURE || isRefuted) {
    const cause = isRefuted
      ? 'an example has another value where its place shows this one'
      : causeOf(offered, count, poll);
    return { ...refused(name, cause), ...(likeliest && { confidence, choices: values() }) };
  }
  const judged = offered.length > 1 ? { confidence, choices: values() } : { confidence };
  if (likeliest.answer) return Object.assign(warned(likeliest.answer, count, poll), judged);
  const locator = describeLocator(poll.rule.locators[0] as Locator);
  return { state: 'absent', locator, ...(!count.sightings[0]?.blank && { unmatched: true }), ...judged };
}

function asTold(name: string, { value }: Exception): Reading {
  if (value === undefined) return refused(name, "the example's value for it is not there");
  const told = { locator: 'as its example says', confidence: 1 };
  return value === null ? { state: 'absent', ...told } : { state: 'found', value, ...told };
}

function warned(answer: Answer, count: Count, poll: Poll): Found {
  const reading = found(answer, poll);
  const rival = rivalOf(answer, count);
  const [ours, theirs] = [answer.ballots[0], rival?.ballots[0]];
  // Two places that only tied in the examples say nothing against each other once the judge has chosen.
  const isConflict =
    rival && theirs && !isRow(poll.scope) && !theirs.oneOf && rival.support >= NOTABLE * answer.support;
  if (!isConflict || theirs.stray || theirs.locator.rival || theirs.locator.sum) return reading;

  const message = `The page disagrees on ${poll.name}: ${said(ours)}, but ${said(theirs)}.`;
  return { ...reading, warning: { code: 'CONFLICT', field: poll.name, message } };
}

function causeOf(choices: Choice[], count: Count, poll: Poll): string {
  const answer = choices.find((choice) => choice.answer)?.answer;
  const objection = answer && Object.values(objectionsTo(answer, count, poll)).find(Boolean);
  if (objection) return objection;
  const [first, second] = choices.flatMap(({ answer }) => answer?.ballots[0] ?? []);
  if (first && second) return `${said(first)}, but ${said(second)}`;
  const [best] = poll.rule.locators as [Locator];
  if (first?.locator === best && !first.stray && !first.beside) return `${said(first)}, which may not be the value`;
  const sign = Object.values(signsOfValue(count, poll)).find(Boolean);
  if (sign || first) return sign || `only ${said(first as Ballot)}`;
  return `${describeLocator(best)} ${count.sightings[0]?.blank ? 'is blank' : 'matches nothing'}`;
}
