import type { Reading } from '../../contracts/reading.js';
import type { Rule } from '../../contracts/rule.js';
import { valueKey } from '../read/rules/keys.js';
import { readRule } from '../read/rules/read-rules.js';
import type { Scope } from '../read/rules/scope.js';
import { assemble } from './assemble.js';
import { joinedRule } from './joined.js';
import { ambiguous, contradiction, missing, type Problem } from './problems.js';
import { trialsOf } from './search.js';
import { againstSiblings, type Disagreement } from './siblings.js';
import { spotsOf } from './spots.js';
import { fitOf, heaviestFirst, isExact, type Trial } from './trials.js';
import { isLong, isRunningText, type Lesson, type Subject } from './wanted.js';

export interface Learned {
  rule?: Rule;
  problem?: Problem;
}

interface Attempt {
  rule?: Rule;
  /** How well it gives back each example. */
  fits: number[];
  disagreement?: Disagreement;
}

const FINALISTS = 60;
/** A long list is seldom copied without a slip, so its rule need only give most of it. */
const LONG_LIST = { fit: 0.6, goodFit: 0.8 } as const;

export function induceField(lessons: Lesson[], siblings: Scope[], given: Subject): Learned {
  const subject = { ...given, struck: isStruck(lessons, given) };
  const all = trialsOf(lessons, subject);
  const exact = all.filter(isExact);
  const voted = (trials: Trial[]): Attempt => {
    const weighed = againstSiblings(trials.slice(0, FINALISTS), siblings, subject);
    const rule = trials.length ? assemble(heaviestFirst(weighed.trials), lessons, subject) : undefined;
    return { rule, fits: fitsOf(rule, lessons, subject), disagreement: weighed.disagreement };
  };
  const joined = (): Attempt => {
    const rule = subject.isArray && !lessons.some(isRunningText) ? joinedRule(lessons, subject, all) : undefined;
    return { rule, fits: fitsOf(rule, lessons, subject) };
  };
  let best = voted(all);
  // A long list that is nearly right from a sound place is better than one that is exact by accident.
  const isGood = (fit: number, index: number): boolean =>
    fit >= (isLong(lessons[index] as Lesson) ? LONG_LIST.goodFit : 1);
  for (const attempt of [joined, (): Attempt => voted(exact)]) {
    const other = best.fits.every(isGood) ? undefined : attempt();
    if (other?.rule && other.fits.every(isGood)) best = other;
  }
  const { rule, fits, disagreement } = best;
  const unmet = lessons.filter((lesson, index) => (fits[index] as number) < (isLong(lesson) ? LONG_LIST.fit : 1));
  if (!rule || unmet.length) return { problem: problemWith(unmet, lessons, rule, subject) };
  return { rule, problem: disagreement && ambiguous(subject.field.name, disagreement) };
}

/** Whether the examples' values are shown only with a line through them, as list prices are. */
function isStruck(lessons: Lesson[], subject: Subject): boolean {
  const { scope, items: [item] = [] } = lessons.find(({ items }) => items.length) ?? {};
  if (!scope || !item || subject.isArray || !/\d/.test(item.written) || item.written.length > 30) return false;
  const shown = spotsOf(item, subject, scope).filter(({ piece, way }) => piece.element && !way.attr);
  return shown.length > 0 && shown.every(({ piece }) => piece.struck);
}

function readOn({ scope }: Lesson, rule: Rule, { field, settings }: Subject, optional: boolean): Reading {
  return readRule(rule, { ...field, optional: field.optional || optional }, { scope, settings, intact: true });
}

/** How well a rule gives back each example, by the reader that will apply it. */
function fitsOf(rule: Rule | undefined, lessons: Lesson[], subject: Subject): number[] {
  return lessons.map((lesson) => {
    const reading = rule && readOn(lesson, rule, subject, !lesson.items.length);
    if (reading?.state !== 'found') return Number(!lesson.items.length && reading?.state !== 'failed');
    const values = subject.isArray && Array.isArray(reading.value) ? reading.value : [reading.value];
    const keys = new Set(values.map((value) => valueKey(value, subject.type)));
    return fitOf(
      [...keys].map((key) => ({ key })),
      lesson.items,
      subject.isArray,
    );
  });
}

function problemWith(unmet: Lesson[], lessons: Lesson[], rule: Rule | undefined, subject: Subject): Problem {
  const { name } = subject.field;
  for (const { scope, items } of unmet) {
    const lost = items.slice(0, 20).find((item) => !spotsOf(item, subject, scope).length);
    if (lost) return missing(name, lost.written, scope);
  }
  const lesson = (unmet[0] ?? lessons[0]) as Lesson;
  return contradiction(name, lesson, rule && readOn(lesson, rule, subject, true), unmet.length === lessons.length);
}
