import { stableJson } from '../../contracts/json.js';
import type { Reading } from '../../contracts/reading.js';
import type { Rule } from '../../contracts/rule.js';
import { isPath } from '../read/rules/ballots.js';
import { valueKey } from '../read/rules/keys.js';
import type { Hit } from '../read/rules/locate.js';
import { itemsIn } from '../read/rules/pieces.js';
import { readRule } from '../read/rules/read-rules.js';
import { isJson, isRow, type Scope } from '../read/rules/scope.js';
import { first } from '../read/select.js';
import { assemble } from './assemble.js';
import type { Proposal } from './element-ways.js';
import { guessesFor } from './guesses.js';
import { joinedRule } from './joined.js';
import { meaningOf } from './names.js';
import { presenceWays } from './presence.js';
import { ambiguous, contradiction, missing, type Problem } from './problems.js';
import { nameOf, propose } from './propose.js';
import { refinements } from './refine.js';
import { againstSiblings, type Disagreement } from './siblings.js';
import { spotsOf } from './spots.js';
import { fitOf, type Trial, tryOut } from './trials.js';
import type { Lesson, Subject } from './wanted.js';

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

const MOST = { lessonsSearched: 3, proposals: 400, exact: 40, finalists: 60 } as const;
/** A locator that can give only one item fits an example that has one, and may cut a later array short. */
const LONE_ITEM = 0.5;
/** A long list is seldom copied without a slip, so its rule need only give most of it. */
const LONG_LIST = { items: 5, characters: 120, fit: 0.6, goodFit: 0.8 } as const;

export function induceField(lessons: Lesson[], siblings: Scope[], given: Subject): Learned {
  const subject = { ...given, struck: isStruck(lessons, given) };
  const all = trialsOf(lessons, subject);
  const exact = all.filter(({ fits }) => fits.every((fit) => fit === 1));
  const voted = (trials: Trial[]): Attempt => {
    const weighed = againstSiblings(trials.slice(0, MOST.finalists), siblings, subject);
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

function isRunningText({ items }: Lesson): boolean {
  return items.length > 1 && items.some(({ written }) => written.length > LONG_LIST.characters);
}

function isLong(lesson: Lesson): boolean {
  return lesson.items.length >= LONG_LIST.items || isRunningText(lesson);
}

/** Every locator that gives some of the examples' values, the heaviest first. */
export function trialsOf(lessons: Lesson[], subject: Subject): Trial[] {
  const shown = lessons.filter(({ items }) => items.length);
  const priors = new Map<Trial, number>();
  const seen = new Set<string>();
  const run = (proposal: Proposal): Trial[] => {
    const key = stableJson(proposal.way);
    const trial = seen.has(key) ? undefined : tryOut(proposal, lessons, subject);
    seen.add(key);
    if (trial) priors.set(trial, proposal.weight);
    return trial ? [trial] : [];
  };
  const trials: Trial[] = [];
  for (const proposal of heaviestFirst(proposalsFor(lessons, subject)).slice(0, MOST.proposals)) {
    // Once enough locators fit, the lighter ones would not be kept even if they did too.
    const exact = trials.filter(({ fits, weight }) => weight > proposal.weight && fits.every((fit) => fit === 1));
    if (exact.length >= MOST.exact && !isPath(proposal.way)) continue;
    trials.push(...run(proposal));
  }
  const isSettled = trials.some(({ fits, weight }) => weight >= 1 && fits.every((fit) => fit === 1));
  if (subject.isArray && !isSettled) trials.push(...refinements(trials, lessons, priors).flatMap(run));
  if (subject.isArray && shown.every(({ items }) => items.length === 1)) {
    const exact = trials.filter(({ fits }) => fits.every((fit) => fit === 1 || fit === 0));
    const lone = trialsOf(lessons, { ...subject, isArray: false }).filter(({ way }) => !seen.has(stableJson(way)));
    return heaviestFirst(
      [
        ...lessChance(exact, shown, subject),
        ...lone.map((trial) => ({ ...trial, weight: trial.weight * LONE_ITEM })),
      ].map(readyForMore),
    );
  }
  return heaviestFirst(lessPartial(lessChance(trials, shown, subject)).map((trial) => withoutBullets(trial, subject)));
}

/** A text that holds one short item here will have commas in it where there are several. Links come one to an item. */
function readyForMore(trial: Trial): Trial {
  const { way, hits } = trial;
  const isText = way.json === undefined && way.url === undefined && (way.attr === undefined || way.attr === 'content');
  const isOpen =
    isText && way.split === undefined && way.items === undefined && (way.nth ?? way.after ?? way.before) === undefined;
  const mayList = ({ value, piece }: Hit): boolean =>
    /^[^,\d]{1,30}$/.test(String(value)) && !/^(?:a|li)$/.test(piece.element?.name ?? '');
  const isBox = hits
    .flat()
    .some(({ piece: { element } }) => element && !/^(?:a|li)$/.test(element.name) && first(element, 'a, li'));
  const weight = trial.weight * (isBox && isText ? LONE_ITEM ** 2 : 1);
  return { ...trial, weight, way: isOpen && hits.flat().every(mayList) ? { ...way, split: ',' } : way };
}

function proposalsFor(lessons: Lesson[], subject: Subject): Proposal[] {
  const shown = lessons.filter(({ items }) => items.length);
  const isPage = lessons.every(({ scope }) => !isRow(scope) && !isJson(scope));
  const found = heaviestFirst(propose(shown.slice(0, shown.some(isLong) ? 2 : MOST.lessonsSearched), subject));
  const guessed = isPage ? guessesFor(subject) : [];
  if (subject.type.kind === 'boolean' && !subject.isArray)
    return [...found, ...guessed, ...presenceWays(lessons, subject)];
  if (!subject.isArray || !meaningOf(subject.field)?.people) return [...found, ...guessed];
  // An example with one author says nothing of how the site lists two.
  const asPeople = found.map(({ way: { split, after, ...way }, weight }) => ({
    way: { ...way, items: 'people' as const },
    weight,
  }));
  return [...asPeople, ...guessed, ...found.map(({ way, weight }) => ({ way, weight: weight * LONE_ITEM }))];
}

/** A small number or a yes is in many places by chance, so a place must be named, or right on several values. */
function lessChance(trials: Trial[], shown: Lesson[], subject: Subject): Trial[] {
  const keys = new Set(shown.flatMap(({ items }) => items.map((item) => item.keys[0] ?? '')));
  const characters = subject.type.kind === 'boolean' ? keys.size : [...keys].join('').length;
  const chance = Math.min(1, 0.15 + 0.17 * characters);
  if (chance === 1) return trials;
  const named = trials.filter(({ way, fits }) => nameOf(way, subject) > 0.5 && fits.every((fit) => fit === 1));
  const places = new Set(named.flatMap(({ hits }) => hits.flat().map(({ piece }) => piece.element)));
  const isAtNamed = ({ hits }: Trial): boolean =>
    hits.flat().some(({ piece }) => piece.element && places.has(piece.element));
  const shareOf = (trial: Trial): number =>
    named.includes(trial) ? 1 : isAtNamed(trial) || !named.length ? chance : chance ** 4;
  const isSeen = ({ way }: Trial): boolean =>
    way.from === undefined && (way.attr === undefined || shown.some(({ scope }) => isRow(scope)));
  // Someone who gives one small number saw it on the page, and a script's settings hold every small number.
  const credible =
    keys.size === 1 && characters <= 3
      ? trials.filter(
          (trial) => named.includes(trial) || isSeen(trial) || isAtNamed(trial) || nameOf(trial.way, subject) > 0.5,
        )
      : trials;
  return credible.map((trial) => ({ ...trial, weight: trial.weight * shareOf(trial) }));
}

/** Whether the examples' values are shown only with a line through them, as list prices are. */
function isStruck(lessons: Lesson[], subject: Subject): boolean {
  const { scope, items: [item] = [] } = lessons.find(({ items }) => items.length) ?? {};
  if (!scope || !item || subject.isArray || !/\d/.test(item.written) || item.written.length > 30) return false;
  const shown = spotsOf(item, subject, scope).filter(({ piece, way }) => piece.element && !way.attr);
  return shown.length > 0 && shown.every(({ piece }) => piece.struck);
}

function heaviestFirst<Weighed extends Proposal>(weighed: Weighed[]): Weighed[] {
  return weighed.toSorted((a, b) => b.weight - a.weight);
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

/** Where a value is a length of time, a bare number that equals it is only its minutes, and will lose its hours. */
function lessPartial(trials: Trial[]): Trial[] {
  const isTime = ({ way }: Trial): boolean => /^(?:seconds|minutes|hours)$/.test(way.as ?? '');
  const isBare = (trial: Trial): boolean => !isTime(trial) && trial.hits.flat().some(({ piece }) => !piece.machine);
  const best = heaviestFirst(trials).slice(0, 3);
  return best.some(isTime)
    ? trials.map((trial) => (isBare(trial) ? { ...trial, weight: trial.weight * 0.2 } : trial))
    : trials;
}

/** People type bullets and numbers into some of a site's lists and not others. The examples show whether they are wanted. */
function withoutBullets(trial: Trial, { isArray, type }: Subject): Trial {
  const { way, hits } = trial;
  if (!isArray || type.kind !== 'string' || way.items || way.prose || way.json === undefined) return trial;
  const isPlain = ({ value }: Hit): boolean => itemsIn(String(value), { items: 'bullets' })[0] === value;
  return hits.flat().every(isPlain) && hits.flat().some(({ key }) => key.length > 20)
    ? { ...trial, way: { ...way, items: 'bullets' } }
    : trial;
}
