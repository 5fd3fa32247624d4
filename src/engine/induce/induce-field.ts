import { isDeepStrictEqual } from 'node:util';
import type { Reading } from '../../contracts/reading.js';
import type { Exception, Rule, VotedRule } from '../../contracts/rule.js';
import type { Poll } from '../read/rules/ballots.js';
import { decide, digestOfChoice, inItsPlace, SURE } from '../read/rules/decide.js';
import { valueKey } from '../read/rules/keys.js';
import { pollOf, readRule } from '../read/rules/read-rules.js';
import type { Scope } from '../read/rules/scope.js';
import { digestOf } from '../read/rules/scope.js';

import { assemble } from './assemble.js';
import { joinedRule } from './joined.js';
import type { Disagreement, Problem } from './problems.js';
import { ambiguous, contradiction, missing } from './problems.js';
import { described, rated } from './rate.js';
import { trialsOf } from './search.js';
import { spotsOf } from './spots.js';
import type { Trial } from './trials.js';
import { fitOf, hitsOf, isExact } from './trials.js';
import type { Lesson, Subject, Wanted } from './wanted.js';
import { isLong, isRunningText } from './wanted.js';

export interface Learned {
  rule?: Rule;
  problem?: Problem;
}

interface Attempt {
  rule?: Rule;
  /** How well it gives back each example. */
  fits: number[];
}

/** A long list is seldom copied without a slip, so its rule need only give most of it. */
const LONG_LIST = { fit: 0.6, goodFit: 0.8 } as const;
/** A place that is less likely than this to be right elsewhere has the examples' values by chance. */
const LEAST_PRECISION = 0.2;
const SIBLINGS_READ = 30;

/** The subject, with what its examples show of how it is to be sought. */
export function sought(given: Subject, lessons: Lesson[]): Subject {
  const subject = { ...given, looksAbove: true };
  return { ...subject, struck: isStruck(lessons, subject) };
}

export function induceField(lessons: Lesson[], siblings: Scope[], given: Subject): Learned {
  const subject = sought(given, lessons);
  const all = trialsOf(lessons, subject);
  const attempt = (rule: Rule | undefined): Attempt => ({ rule, fits: fitsOf(rule, lessons, subject) });
  const ruleOf = (trials: Trial[]): VotedRule | undefined => votedRule(trials, lessons, siblings, subject);
  let best = attempt(ruleOf(all));
  // A long list that is nearly right from a sound place is better than one that is exact by accident.
  const isGood = (fit: number, index: number): boolean =>
    fit >= (isLong(lessons[index] as Lesson) ? LONG_LIST.goodFit : 1);
  const otherwise = [
    () => (subject.isArray && !lessons.some(isRunningText) ? joinedRule(lessons, subject, all) : undefined),
    () => ruleOf(all.filter(isExact)),
    () => (all[0] ? inTwoPlaces(all[0], lessons, siblings, subject) : undefined),
  ];
  for (const other of otherwise) {
    const tried = best.fits.every(isGood) ? undefined : attempt(other());
    if (tried?.rule && tried.fits.every(isGood)) best = tried;
  }
  const { rule, fits } = best;
  const unmet = lessons.filter((lesson, index) => (fits[index] as number) < (isLong(lesson) ? LONG_LIST.fit : 1));
  const problem = !rule || unmet.length ? problemWith(unmet, lessons, rule, subject) : undefined;
  if (!rule || !('locators' in rule)) return problem ? { problem } : { rule };
  // One odd example does not cost the value that the others taught.
  const met = lessons.length - unmet.length;
  if (problem && (met < 2 || met < unmet.length || isOpposed(all, fits))) return { problem };
  const disagreement = disagreementOn(siblings, rule, subject);
  return {
    rule: withExceptions(rule, lessons, unmet, subject),
    problem: problem ?? (disagreement && ambiguous(subject.field.name, disagreement)),
  };
}

/** Another place gives an example that the rule misreads, and two of those that it reads. Then the examples take two sides. */
function isOpposed(trials: Trial[], fits: number[]): boolean {
  const missed = fits.findIndex((fit) => fit < 1);
  const placeOf = ({ hits }: Trial): unknown => hits[missed]?.[0]?.piece.origin;
  const own = trials.filter((trial) => placeOf(trial) && isDeepStrictEqual(trial.fits, fits)).map(placeOf);
  const isOtherSide = (trial: Trial): boolean =>
    trial.fits[missed] === 1 && trial.fits.filter((fit) => fit === 1).length > 2 && !own.includes(placeOf(trial));
  return own.length > 0 && trials.some(isOtherSide);
}

export function votedRule(
  trials: Trial[],
  lessons: Lesson[],
  siblings: Scope[],
  subject: Subject,
): VotedRule | undefined {
  const judged = rated(described(trials, lessons, siblings, subject));
  return (judged[0]?.precision ?? 0) >= LEAST_PRECISION ? assemble(judged, lessons, subject) : undefined;
}

/** For examples of two kinds, a rule for each. One kind's place must be empty on the other, and is asked first. */
function inTwoPlaces(widest: Trial, lessons: Lesson[], siblings: Scope[], subject: Subject): VotedRule | undefined {
  const usual = lessons.filter((_, index) => widest.fits[index] === 1);
  const odd = lessons.filter((lesson) => !usual.includes(lesson));
  const exactRule = (some: Lesson[], others: Scope[]): VotedRule | undefined =>
    some.some(({ items }) => items.length)
      ? votedRule(trialsOf(some, subject).filter(isExact), some, others, subject)
      : undefined;
  for (const [special, rest] of odd.length
    ? ([
        [odd, usual],
        [usual, odd],
      ] as const)
    : []) {
    const unless = exactRule([...special, ...rest.map((lesson) => ({ ...lesson, items: [] }))], siblings);
    const best = unless?.locators[0];
    // Any one page has words that no other has, so those do not make it a kind.
    const isKind =
      best && (special.length > 1 || !/\p{L}/u.test(`${best.label ?? ''}${best.after ?? ''}${best.before ?? ''}`));
    const rule =
      isKind &&
      exactRule(
        rest,
        siblings.filter((scope) => !hitsOf(best, subject, scope).length),
      );
    if (rule) return { ...rule, unless };
  }
  return undefined;
}

/** Whether the examples' values are shown only with a line through them, as list prices are. */
function isStruck(lessons: Lesson[], subject: Subject): boolean {
  const { scope, items: [item] = [] } = lessons.find(({ items }) => items.length) ?? {};
  if (!scope || !item || subject.isArray || !/\d/.test(item.written) || item.written.length > 30) return false;
  const shown = spotsOf(item, subject, scope).filter(({ piece, way }) => piece.element && !way.attr);
  return shown.length > 0 && shown.every(({ piece }) => piece.struck);
}

function pollOn(scope: Scope, rule: VotedRule, { field, settings }: Subject): Poll {
  return inItsPlace(pollOf(rule, field, { scope, settings, intact: true }));
}

function readOn({ scope }: Lesson, rule: Rule, { field, settings }: Subject, optional: boolean): Reading {
  return readRule(rule, { ...field, optional: field.optional || optional }, { scope, settings, intact: true });
}

/** How well a rule gives back each example, by the reader that will apply it: its answer, or else its first choice. */
function fitsOf(rule: Rule | undefined, lessons: Lesson[], subject: Subject): number[] {
  return lessons.map((lesson) => {
    const reading = rule && readOn(lesson, rule, subject, !lesson.items.length);
    const value =
      reading?.state === 'failed' ? reading.choices?.[0] : reading?.state === 'found' ? reading.value : null;
    if (value === undefined || value === null) return Number(!lesson.items.length && value === null);
    const values = subject.isArray && Array.isArray(value) ? value : [value];
    const keys = new Set(values.map((each) => valueKey(each, subject.type)));
    return fitOf(
      [...keys].map((key) => ({ key })),
      lesson.items,
      subject.isArray,
    );
  });
}

/** The rule with the examples that it is unsure of or misreads, which then come out as they were given. */
function withExceptions(rule: VotedRule, lessons: Lesson[], unmet: Lesson[], subject: Subject): VotedRule {
  const exceptions = lessons.flatMap((lesson): Exception[] => {
    const { scope, items } = lesson;
    const isUnmet = unmet.includes(lesson);
    if (!isUnmet && readOn(lesson, rule, subject, !items.length).state !== 'failed') return [];
    const values = items.map(({ value }) => value);
    const [misread] = isUnmet ? decide(pollOn(scope, rule, subject)).choices : [];
    return [
      {
        text: digestOf(scope),
        ...(!lostIn(lesson, subject) && { value: subject.isArray && values.length ? values : (values[0] ?? null) }),
        ...(misread?.answer && { reads: digestOfChoice(misread) }),
      },
    ];
  });
  return exceptions.length ? { ...rule, exceptions } : rule;
}

/** The first sibling on which the rule has two answers, and is sure of neither. */
function disagreementOn(siblings: Scope[], rule: VotedRule, subject: Subject): Disagreement | undefined {
  for (const scope of rule.locators.some(({ rival }) => rival) ? siblings.slice(0, SIBLINGS_READ) : []) {
    const { choices } = decide(pollOn(scope, rule, subject));
    const ballots = choices.flatMap(({ answer }) => answer?.ballots[0] ?? []).slice(0, 2);
    if (ballots.length === 2 && (choices[0]?.confidence ?? 0) < SURE)
      return { scope, sides: ballots.map(({ locator, hits }) => ({ trial: { way: locator }, hits })) };
  }
  return undefined;
}

/** An item of an example that its page does not have. */
function lostIn({ scope, items }: Lesson, subject: Subject): Wanted | undefined {
  return items.slice(0, 20).find((item) => !spotsOf(item, subject, scope).length);
}

function problemWith(unmet: Lesson[], lessons: Lesson[], rule: Rule | undefined, subject: Subject): Problem {
  const { name } = subject.field;
  for (const lesson of unmet) {
    const lost = lostIn(lesson, subject);
    if (lost) return missing(name, lost.written, lesson.scope);
  }
  const lesson = (unmet[0] ?? lessons[0]) as Lesson;
  return contradiction(name, lesson, rule && readOn(lesson, rule, subject, true), unmet.length === lessons.length);
}
