import { entryOf } from '../../contracts/entry-of.js';
import type { Field } from '../../contracts/field.js';
import { type Json, stableJson } from '../../contracts/json.js';
import type { Readings } from '../../contracts/reading.js';
import { describeLocator } from '../../contracts/rule.js';
import { isPositional } from '../read/rules/ballots.js';
import type { Scope } from '../read/rules/scope.js';
import type { Example } from './induce.js';
import { nameOf } from './names.js';
import type { Rated } from './rate.js';
import { described, rated } from './rate.js';
import { trialsOf } from './search.js';
import { soleValue } from './sole-value.js';
import { spotsOf } from './spots.js';
import { hitsOf, sayOf, type Trial } from './trials.js';
import { type Lesson, type Subject, wantedIn } from './wanted.js';

/** The values to learn a field from after a change, and a sentence on why they can or cannot be trusted. */
export interface Grounds {
  examples: Example[];
  account: string;
  isDoubtful?: boolean;
}

const AGREEMENT = {
  /** How many different values must be found in one place, and on what share of the pages. */
  values: 2,
  share: 0.5,
  /** The odds on that place must be this many times those on one that differs from it. */
  lead: 4,
  /** A value of this many characters is not in a place by chance, and one of twice as many is not on a page by chance. */
  characters: 4,
} as const;

/** Finds the one place that still has the remembered value on most pages. The pages where it does are the examples. */
export function fromMemory(subject: Subject, remembered: Example[], siblings: Scope[]): Grounds {
  const { name } = subject.field;
  const known = remembered.flatMap(({ scope, values }) =>
    values[name] === undefined ? [] : { scope, values: { [name]: values[name] } },
  );
  if (subject.type.kind === 'object')
    return { examples: known, account: `Its objects are unchanged on ${known.length} remembered pages.` };
  const lessons = known.map(({ scope, values }): Lesson => {
    const items = wantedIn(values[name] as Json, subject, scope);
    return { scope, items: typeof items === 'string' ? [] : items };
  });
  const valued = lessons.filter(({ items }) => items.length).length;
  const current = lessons.filter((lesson) => !lesson.items.length || isStanding(lesson, subject));
  const trials = current.some(({ items }) => items.length)
    ? rated(described(trialsOf(current, subject), current, [], subject))
    : [];
  const [winner, rival] = contenders(trials, [...lessons.map(({ scope }) => scope), ...siblings], subject);
  if (!winner)
    return { examples: [], account: `No one place has the values remembered from ${valued} pages.`, isDoubtful: true };

  const agreeing = current.filter((_, index) => isRight(winner.fits[index], subject));
  const kept = [...agreeing, ...current.filter((lesson) => isUnchanged(lesson, subject))];
  const examples = known.filter(({ scope }) => kept.some((lesson) => lesson.scope === scope));
  const values = agreeing.map(({ items }) => items.map(({ keys }) => keys[0]).join('|')).filter(Boolean);
  const where = `${describeLocator(winner.way)} has the remembered value on ${values.length} of ${valued} pages`;
  // A number that has changed may linger in some corner, which only a count of places leads to.
  const mayLinger = isPositional(winner.way) && new Set(values).size === 1 && /^[\d.]+$/.test(values[0] as string);
  if (mayLinger || !isEnough(values, valued, nameOf(winner.way, subject) > 0.5))
    return { examples, account: `Too few pages agree: ${where}.`, isDoubtful: true };
  if (rival && oddsOn(rival) * AGREEMENT.lead > oddsOn(winner)) {
    return {
      examples,
      account: `${where}, but so has ${describeLocator(rival.way)}, and they differ elsewhere.`,
      isDoubtful: true,
    };
  }
  return { examples, account: `${where}.` };
}

function oddsOn({ precision }: Rated): number {
  return precision / (1 - precision);
}

/** A value that is now struck through has changed, though metadata may go on giving it. */
function isStanding({ scope, items }: Lesson, subject: Subject): boolean {
  const spots = items.slice(0, 3).flatMap((item) => spotsOf(item, subject, scope));
  return spots.length > 0 && (subject.isArray || subject.struck === true || spots.every(({ piece }) => !piece.struck));
}

/** A long value that is all still shown has not changed, so a rule must give it too. */
function isUnchanged({ scope, items }: Lesson, subject: Subject): boolean {
  const isShown = (item: Lesson['items'][number]): boolean =>
    spotsOf(item, subject, scope).some(({ piece }) => !piece.machine);
  return items.map(({ written }) => written).join('').length >= 2 * AGREEMENT.characters && items.every(isShown);
}

function isRight(fit: number | undefined, { isArray }: Subject): boolean {
  return (fit ?? 0) >= (isArray ? 0.97 : 1);
}

function isEnough(values: string[], pages: number, isNamed: boolean): boolean {
  if (new Set(values).size >= AGREEMENT.values) return isNamed || values.length >= pages * AGREEMENT.share;
  return values.length === pages && (isNamed || (values[0]?.length ?? 0) >= AGREEMENT.characters);
}

/** The best of the trials that are right most often, then those that give another value than it on some page. */
function contenders(trials: Rated[], scopes: Scope[], subject: Subject): Rated[] {
  const rights = ({ fits }: Trial): number => fits.filter((fit) => isRight(fit, subject)).length;
  const most = Math.max(...trials.map(rights));
  const camps = new Map<string, { trial: Rated; says: string[] }>();
  for (const trial of trials.filter((each) => rights(each) === most).slice(0, 40)) {
    const says = scopes.map((scope) => sayOf(hitsOf(trial.way, subject, scope)));
    entryOf(camps, says.join('\n'), () => ({ trial, says }));
  }
  const [best, ...others] = camps.values();
  if (!best) return [];
  const differs = (say: string, index: number): boolean => Boolean(say && best.says[index] && say !== best.says[index]);
  return [best, ...others.filter(({ says }) => says.some(differs))].map(({ trial }) => trial);
}

function hadValue({ values }: Example, { name }: Field): boolean {
  return [values[name] ?? []].flat().length > 0;
}

/** When the values have changed too, the old rule's own vote may still be clear on every page: by a label, say. */
export function fromOldRule(field: Field, remembered: Example[], readings: Readings[]): Grounds | undefined {
  const examples: Example[] = [];
  for (const [index, example] of remembered.entries()) {
    const reading = readings[index]?.[field.name];
    if (!hadValue(example, field)) continue;
    if (reading?.state !== 'found' || reading.warning) return undefined;
    examples.push({ scope: example.scope, values: { [field.name]: reading.value } });
  }
  if (examples.length < AGREEMENT.values) return undefined;
  return { examples, account: `The old rule's witnesses still agree on all ${examples.length} remembered pages.` };
}

/** When the values and the markup have both changed, a page with just one price has not left its price in doubt. */
export function fromType(subject: Subject, remembered: Example[]): Grounds | undefined {
  const { field, type, isArray, others } = subject;
  const isRivalled =
    /^(?:money|date|datetime)$/.test(type.kind) && others.some((other) => other.type.kind === type.kind);
  if (isArray || isRivalled) return undefined;
  const examples: Example[] = [];
  for (const { scope, values } of remembered.filter((example) => hadValue(example, field))) {
    const value = soleValue(subject, values[field.name] as Json, scope);
    if (value === undefined || others.some(({ name }) => stableJson(values[name]) === stableJson(value)))
      return undefined;
    examples.push({ scope, values: { [field.name]: value } });
  }
  // One that is the same everywhere is a delivery charge or today's date.
  if (new Set(examples.map(({ values }) => stableJson(values))).size < AGREEMENT.values) return undefined;
  return { examples, account: `Each of ${examples.length} remembered pages has just one value of its kind.` };
}
