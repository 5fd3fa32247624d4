// What the judge is told of a way beside the others that fit, on the examples and on pages whose values are not known.

import { entryOf } from '../../../contracts/entry-of.js';
import type { ValueProfile } from '../../../contracts/rule.js';
import type { Features } from '../../judge/forest.js';
import { lineOf } from '../../page/text.js';
import { kindsOf } from '../../read/list/boxes.js';
import { isPositional } from '../../read/rules/ballots.js';
import type { Hit } from '../../read/rules/locate.js';
import type { Piece } from '../../read/rules/pieces.js';
import type { Scope } from '../../read/rules/scope.js';
import { formOf, mean, shapeFeatures, shapeOf } from '../../read/rules/shape.js';
import type { Trial } from '../trials.js';
import { isExact, sayOf, sightingOf } from '../trials.js';
import type { Lesson, Subject } from '../wanted.js';
import { isTime } from './way.js';

const LONGEST_FORMED = 400;

/** A trial with what is known of it. */
export interface Described extends Trial {
  features: Features;
  /** What it gives on each sibling. */
  says: string[];
}

function pieceOf({ hits }: Trial): Piece | undefined {
  return hits.find((each) => each.length)?.[0]?.piece;
}

/** It goes by what the markup calls the value, and not by where that stands. */
function isMarked({ way, features }: Described): boolean {
  const isCalled =
    features.markedLabel ||
    features.namedItem ||
    ['itemprop', 'named', 'id', 'class'].some((kind) => features[`own ${kind}`]);
  return Boolean(isCalled) && !isPositional(way);
}

/** Adds how each compares with the ways that give all of the examples. */
export function amongPeers(all: Described[]): Described[] {
  const exact = all.filter(isExact);
  const named = exact.filter(({ features }) => Math.max(Number(features.name), Number(features.placeName ?? 0)) > 0.5);
  const whole = exact.filter(({ features }) => !features.cuts && features.shown);
  const originsOf = (some: Described[]): Set<unknown> => new Set(some.map((trial) => pieceOf(trial)?.origin));
  const [origins, namedOrigins] = [originsOf(exact), originsOf(named)];
  const marked = originsOf(exact.filter(isMarked));
  const holders = new Set(
    [...new Set(whole.flatMap((trial) => pieceOf(trial)?.element ?? []))].flatMap((inner) => lineOf(inner).slice(1)),
  );
  const hasTime = exact.some(({ way }) => isTime(way));
  return all.map((trial) => {
    const { features, way } = trial;
    const piece = pieceOf(trial);
    const peers = {
      places: Math.log1p(origins.size),
      namedElsewhere: namedOrigins.size > 0 && !namedOrigins.has(piece?.origin),
      cutWhereWhole: Boolean(features.cuts) && whole.length > 0,
      cutAroundWhole: Boolean(features.cuts) && !!piece?.element && holders.has(piece.element),
      hiddenWhereShown: way.attr !== undefined && !features.meta && whole.length > 0,
      cutHiddenWhereShown: Boolean(features.cuts) && !features.shown && exact.some((other) => other.features.shown),
      countedWhereMarked: isPositional(way) && marked.size > 0,
      countedAtMarked: isPositional(way) && marked.has(piece?.origin),
      nearWhereExact: !features.exact && exact.length > 0,
      bareMinutes: hasTime && !isTime(way),
    };
    Object.assign(features, peers);
    return trial;
  });
}

/** Adds how each does on the siblings: whether it is there, varies, looks like the examples and keeps step with the rest. */
export function onSiblings(all: Described[], lessons: Lesson[], siblings: Scope[], subject: Subject): Described[] {
  const seen = all.map((trial) => {
    const sightings = siblings.map((scope) => sightingOf(trial.way, subject, scope));
    return { trial, sightings, says: sightings.map(({ hits }) => sayOf(hits)) };
  });
  const valuesOf = ({ trial, says }: (typeof seen)[number]): number =>
    new Set([...trial.hits.map(sayOf), ...says].filter(Boolean)).size;
  const spokenBy = ({ says }: (typeof seen)[number]): number => says.filter(Boolean).length;
  const [mostValues, mostSpoken] = [Math.max(...seen.map(valuesOf)), Math.max(...seen.map(spokenBy))];
  const exact = seen.filter(({ trial }) => isExact(trial));
  const voters = exact.length ? exact : seen;
  const places = voters.map(({ trial }) => pieceOf(trial)?.origin);
  // All the ways to one place have one vote between them.
  const votes = places.map((place) => 1 / places.filter((other) => other === place).length);
  const shares = siblings.map((_, index) =>
    sharesOf(
      voters.map(({ says }) => says[index] as string),
      votes,
    ),
  );
  // One that is silent on most siblings only fitted the examples.
  const steady = exact.filter((each) => spokenBy(each) * 4 >= siblings.length);
  const silences = [steady, steady.filter(({ trial }) => isMarked(trial))].map((some) =>
    siblings.map((_, index) => some.some(({ says }) => !says[index])),
  );
  const given = lessons.filter(({ items }) => items.length).map(({ items }) => items.map(({ value }) => value));
  const shape = subject.type.kind === 'string' && given.length ? shapeOf(given, subject.isArray) : undefined;
  const shapeOfHits = rememberedShapes(shape);
  return seen.map((each) => {
    const { trial, sightings, says } = each;
    const spoken = [...says.keys()].filter((index) => says[index]);
    const shareOf = (test: (index: number) => unknown): number => mean(spoken.map((index) => Number(test(index) ?? 0)));
    const unlike = (name: string): number =>
      shareOf((index) => shapeOfHits(says[index] as string, sightings[index]?.hits ?? [])[name]);
    const others = (index: number): string[] => [...(shares[index]?.keys() ?? [])].filter((say) => say !== says[index]);
    const forms = new Set(trial.hits.flat().map(({ piece }) => formOf(String(piece.raw))));
    const unusual = (describe: (hit: Hit) => string): number => {
      const usual = new Set(trial.hits.flat().map(describe));
      return Math.sqrt(shareOf((index) => !usual.has(describe(sightings[index]?.hits[0] as Hit))));
    };
    const [overheard, overMarked] = silences.map((silent) => Math.sqrt(shareOf((index) => silent[index])));
    const features = {
      overheard,
      overheardOfOptional: subject.field.optional && overheard,
      overMarked,
      overMarkedOfOptional: subject.field.optional && overMarked,
      otherElement: unusual(({ piece: { element } }) => (element ? `${element.name} ${kindsOf(element)}` : '')),
      otherRest: !subject.isArray && trial.features.cuts && unusual(formOfRest),
      siblings: Math.log1p(siblings.length),
      unheard: 1 - spoken.length / siblings.length,
      unheardOfRequired: !subject.field.optional && 1 - spoken.length / siblings.length,
      lessHeard: 1 - (spoken.length + 1) / (mostSpoken + 1),
      onlyInExamples: !spoken.length && mostSpoken > 0,
      several: !subject.isArray && shareOf((index) => (sightings[index]?.hits.length ?? 0) > 1),
      unread: mean(sightings.map(({ unread }) => Number(unread !== undefined))),
      constant: valuesOf(each) === 1 && mostValues > 1,
      lessVaried: 1 - valuesOf(each) / mostValues,
      dissent: shareOf((index) => 1 - (shares[index]?.get(says[index] as string) ?? 0)),
      outvoted: Math.sqrt(shareOf((index) => (shares[index]?.get(says[index] as string) ?? 0) < 0.5)),
      cutShort: Math.sqrt(shareOf((index) => others(index).some((say) => say.includes(says[index] as string)))),
      runsOn: Math.sqrt(shareOf((index) => others(index).some((say) => says[index]?.includes(say)))),
      unbalanced: Math.sqrt(shareOf((index) => isUnbalanced(says[index] as string))),
      otherSource: shareOf((index) => !forms.has(formOf(String(sightings[index]?.hits[0]?.piece.raw)))),
      ...Object.fromEntries(
        ['shorter', 'longer', 'digitGap', 'otherForm', 'moreLines', 'likeLabel'].map((name) => [
          name,
          Math.sqrt(unlike(name)),
        ]),
      ),
    };
    return { ...trial, says, features: Object.assign(trial.features, features) };
  });
}

/** How the text before a value and after it is built. */
function formOfRest({ value, piece: { raw, whole = String(raw) } }: Hit): string {
  return whole.slice(0, LONGEST_FORMED).split(String(value), 2).map(formOf).join('…');
}

/** Of the votes of those that say something, the share for each thing. */
function sharesOf(says: string[], votes: number[]): Map<string, number> {
  const total = votes.reduce((sum, vote, index) => sum + (says[index] ? vote : 0), 0);
  const shares = new Map<string, number>();
  for (const [index, say] of says.entries())
    if (say) shares.set(say, (shares.get(say) ?? 0) + (votes[index] as number) / total);
  return shares;
}

function rememberedShapes(shape: ValueProfile | undefined): (say: string, hits: Hit[]) => Features {
  const known = new Map<string, Features>();
  return (say, hits) =>
    entryOf(known, say, () =>
      shapeFeatures(
        hits.map(({ value }) => value),
        shape,
      ),
    );
}

/** A cut has gone through a bracket, or left a separator dangling. */
function isUnbalanced(text: string): boolean {
  return text.split(/[([]/).length !== text.split(/[)\]]/).length || /^[,;:|)–-]|[,;:|(–-]$/.test(text);
}
