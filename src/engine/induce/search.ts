import { stableJson } from '../../contracts/json.js';
import { isPath } from '../read/rules/ballots.js';
import { isJson, isRow } from '../read/rules/scope.js';
import {
  lessAround,
  lessChance,
  lessCut,
  lessNear,
  lessPartial,
  readyForMore,
  withDateOrder,
  withoutBullets,
  withProvenLabel,
} from './adjust.js';
import { leansOnValue } from './anchors.js';
import type { Proposal } from './element-ways.js';
import { guessesFor } from './guesses.js';
import { meaningOf } from './names.js';
import { presenceWays } from './presence.js';
import { propose } from './propose.js';
import { refinements } from './refine.js';
import { signWays } from './sign-ways.js';
import { heaviestFirst, isExact, scaled, type Trial, tryOut } from './trials.js';
import { countedFromBothEnds } from './unmarked.js';
import { isLong, type Lesson, type Subject } from './wanted.js';

const MOST = { lessons: 3, longLessons: 2, proposals: 400, exact: 40 } as const;
/** A locator that can give only one item fits an example that has one, and may cut a later array short. */
const LONE_ITEM = 0.5;

/** Every locator that gives some of the examples' values, the heaviest first. */
export function trialsOf(lessons: Lesson[], subject: Subject): Trial[] {
  const trials = tried(lessons, subject).map((trial) => withDateOrder(trial, subject));
  if (!subject.isArray || lessons.some(({ items }) => items.length > 1)) {
    const weighed = lessPartial(lessCut(lessChance(trials.map(withProvenLabel), lessons, subject), subject));
    return heaviestFirst(
      (subject.isArray ? lessNear(weighed) : lessAround(weighed)).map((trial) => withoutBullets(trial, subject)),
    );
  }
  const many = trials.filter(({ fits }) => fits.every(Number.isInteger));
  const known = new Set(many.map(({ way }) => stableJson(way)));
  const lone = trialsOf(lessons, { ...subject, isArray: false }).filter(({ way }) => !known.has(stableJson(way)));
  return heaviestFirst(
    [...lessChance(many, lessons, subject), ...lone.map((trial) => scaled(trial, LONE_ITEM))].map((trial) =>
      readyForMore(trial, subject),
    ),
  );
}

function tried(lessons: Lesson[], subject: Subject): Trial[] {
  const priors = new Map<Trial, number>();
  const seen = new Set<string>();
  const exact: Trial[] = [];
  const run = (proposal: Proposal): void => {
    const key = stableJson(proposal.way);
    const trial = seen.has(key) ? undefined : tryOut(proposal, lessons, subject);
    seen.add(key);
    if (trial) priors.set(trial, proposal.weight);
    if (trial && isExact(trial)) exact.push(trial);
  };
  for (const proposal of heaviestFirst(proposalsFor(lessons, subject)).slice(0, MOST.proposals)) {
    // Once enough locators fit, the lighter ones would not be kept even if they did too.
    const isOutweighed = exact.filter(({ weight }) => weight > proposal.weight).length >= MOST.exact;
    if (!isOutweighed || isPath(proposal.way)) run(proposal);
  }
  if (!subject.isArray) countedFromBothEnds([...priors.keys()], lessons).forEach(run);
  if (subject.isArray && !exact.some(({ weight }) => weight >= 1)) refinements(priors, lessons).forEach(run);
  return [...priors.keys()];
}

function proposalsFor(lessons: Lesson[], subject: Subject): Proposal[] {
  const shown = lessons.filter(({ items }) => items.length);
  const found = propose(shown.slice(0, shown.some(isLong) ? MOST.longLessons : MOST.lessons), subject).filter(
    ({ way }) => !leansOnValue(way, lessons, subject),
  );
  const guessed = lessons.some(({ scope }) => isRow(scope) || isJson(scope)) ? [] : guessesFor(subject);
  if (!subject.isArray)
    return [
      ...found,
      ...guessed,
      ...(subject.type.kind === 'boolean' ? [...signWays(lessons, subject), ...presenceWays(lessons, subject)] : []),
    ];
  if (!meaningOf(subject.field)?.people) return [...found, ...guessed];
  // An example with one author says nothing of how the site lists two.
  const asPeople = found.map(
    ({ way: { split, after, ...way }, weight }): Proposal => ({ way: { ...way, items: 'people' }, weight }),
  );
  return [...asPeople, ...guessed, ...found.map((proposal) => scaled(proposal, LONE_ITEM))];
}
