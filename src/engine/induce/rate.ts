import { Locator } from '../../contracts/rule.js';
import { type Features, judge } from '../judge/judge.js';
import { isPositional } from '../read/rules/ballots.js';
import type { Scope } from '../read/rules/scope.js';
import { isRow } from '../read/rules/scope.js';
import { shownText } from '../read/rules/shown.js';
import { exampleFeatures } from './features/examples.js';
import type { Described } from './features/peers.js';
import { amongPeers, onSiblings } from './features/peers.js';
import { wayFeatures } from './features/way.js';
import { guessesFor } from './guesses.js';
import type { Trial } from './trials.js';
import { textOfWay } from './trials.js';
import type { Lesson, Subject } from './wanted.js';

/** A trial with the judge's chances for it. */
export interface Rated extends Described {
  precision: number;
  recall: number;
  contested: number;
}

const MOST = { described: 240, finalists: 60, pages: 12, rows: 30 } as const;

/** What the judge is told of each trial. The likeliest are tried on the siblings too, and only they are kept. */
export function described(trials: Trial[], lessons: Lesson[], siblings: Scope[], subject: Subject): Described[] {
  const usual = new Set(lessons.some(({ scope }) => isRow(scope)) ? [] : guessesFor(subject).map(textOfWay));
  const featured = trials.slice(0, MOST.described).map(
    (trial): Described => ({
      ...trial,
      says: [],
      features: Object.assign(wayFeatures(trial.way, subject), exampleFeatures(trial, lessons, subject), {
        usual: usual.has(textOfWay(trial.way)),
      }),
    }),
  );
  const isLabelled = featured.some(({ features }) => features.exact && features.markedLabel && !features.cuts);
  // A text with lines is wanted from a place that keeps them.
  const keepsLines =
    lessons.some(({ items }) => items[0]?.written.trim().includes('\n')) &&
    featured.some(({ features }) => features.exact && features.shown && !features.otherLines);
  // So is one in its own letter case, or the example itself would come back in another.
  const keepsCase = featured.some(
    ({ features }) => features.exact && features.shown && !features.otherCase && !features.cuts,
  );
  const isLesser = (trial: Described): unknown =>
    (keepsCase && trial.features.otherCase) ||
    isRespelled(trial) ||
    (isLabelled && isCutFromLines(trial)) ||
    (keepsLines && trial.features.otherLines);
  const all = amongPeers(featured.filter((trial) => !isLesser(trial)));
  const [first] = siblings;
  if (!first || !all.length) return all;
  const finalists = isRow(first) ? rated(all).slice(0, MOST.finalists * 2) : rated(all).slice(0, MOST.finalists);
  const tried = onSiblings(finalists, lessons, siblings.slice(0, isRow(first) ? MOST.rows : MOST.pages), subject);
  return subject.field.optional ? withoutStandIns(tried) : tried;
}

/** A place with the field's name is empty on an example that has no value. Where it is empty again, one with no such name has something else. */
function withoutStandIns(all: Described[]): Described[] {
  const isNamed = ({ features }: Described): boolean =>
    Math.max(Number(features.name), Number(features.placeName ?? 0)) > 0.5;
  const own = all.filter(
    ({ features }) => features.exact && features.rightlySilent && features.shown && Number(features.name) > 0.5,
  );
  const standsIn = ({ says }: Described): boolean =>
    says.some((say, index) => say && own.every((place) => !place.says[index]));
  return own.length ? all.filter((trial) => isNamed(trial) || !standsIn(trial)) : all;
}

/** An address that has a name's letters, as `inagarten` has those of Ina Garten, does not give the name. */
function isRespelled({ way, features }: Described): boolean {
  const isCutFromMarkup = way.url !== undefined || ((way.attr ?? way.json) !== undefined && Boolean(features.cuts));
  return isCutFromMarkup && Boolean(features.otherCase || features.runTogether);
}

/** Where a label gives the value whole, a cut of all the lines around it only depends on their order too. */
function isCutFromLines({ way, features, hits }: Described): boolean {
  const element = hits.flat()[0]?.piece.element;
  const isCut =
    Boolean(features.cuts || features.typed) || (way.text ?? way.without ?? way.since ?? way.until) !== undefined;
  return (
    isCut &&
    way.label === undefined &&
    !way.attr &&
    !!element &&
    shownText(element).includes('\n') &&
    way.text !== 'state'
  );
}

/** The best first. The forest for `better` is a straight line, so comparing each with nothing orders them as pairs would. */
export function rated(all: Described[]): Rated[] {
  return all
    .map((each) => {
      const trial = {
        ...each,
        precision: judge('precision', each.features),
        recall: judge('recall', each.features),
        contested: judge('contested', each.features),
      };
      return { trial, rank: judge('better', rankFeatures(trial)) };
    })
    .sort((a, b) => b.rank - a.rank)
    .map(({ trial }) => trial);
}

export function rankFeatures({ way, features, precision, recall, contested }: Rated): Features {
  return {
    ...features,
    precision,
    recall,
    contested,
    // Words that stood before one value, and are not marked as a label, may be another value.
    labelByChance: way.label !== undefined && !features.markedLabel && !features.name && Number(features.values) < 1,
    unnamed: isPositional(way) || features.bare || features.path || features.narrowed,
    // A field is declared optional because some lack it, which a count that always finds something would never show.
    alwaysFinds: isPositional(way) && features.overheardOfOptional,
  };
}

/** With its keys in the schema's order, so that the same locator always has the same text. */
export function locatorOf({ way, precision, recall, contested }: Rated, marks: Partial<Locator> = {}): Locator {
  const round = (chance: number): number => Math.round(chance * 1000) / 1000;
  return Locator.parse({
    ...way,
    ...marks,
    precision: round(precision),
    recall: round(recall),
    contested: round(contested),
  });
}

/** The first sibling on which two that both speak there differ, or -1. */
export function differAt(one: Described, other: Described): number {
  return one.says.findIndex((say, index) => say && other.says[index] && say !== other.says[index]);
}
