// The questions `precision`, `recall` and `contested`: every way that fits an episode's examples is tried on its other pages.

import type { Described } from '../../../src/engine/induce/features/peers.js';
import { sought } from '../../../src/engine/induce/induce-field.js';
import { onPage } from '../../../src/engine/induce/match-schema.js';
import { described } from '../../../src/engine/induce/rate.js';
import { trialsOf } from '../../../src/engine/induce/search.js';
import { guessesDescribed, standbyWays } from '../../../src/engine/induce/standbys.js';
import { asListed, hitsOf } from '../../../src/engine/induce/trials.js';
import { subjectOf } from '../../../src/engine/induce/wanted.js';
import { useForests } from '../../../src/engine/judge/judge.js';
import { isJson, isRow } from '../../../src/engine/read/rules/scope.js';
import type { Corpora } from '../../eval/corpora.js';
import { mean } from '../../eval/learning/shares.js';
import { Dice } from '../dice.js';
import type { Episode } from '../episodes.js';
import { episodesOf, lessonsOf, truthOf } from '../episodes.js';
import type { Labelled } from '../fit.js';
import { train } from '../fit.js';

/** So many of one field's ways stand for the rest. */
const WAYS_KEPT = 24;
/** How much the ways to one field count together. */
const FIELD_WEIGHT = 4;
const BLANK = { features: [], trees: [] };

const AGAINST = `wrong misfit otherName unlikeName otherPlaceName namedElsewhere aside beside inFrame otherCase runTogether cutAroundWhole
  bareMinutes constant dissent outvoted unbalanced several digitGap otherForm likeLabel countedMarks labelWithDigits cutWhereWhole hiddenWhereShown cutHiddenWhereShown countedWhereMarked countedAtMarked overheard overheardOfOptional overMarked overMarkedOfOptional otherElement otherRest optionalFromEnd cuts counts steps silent`;
const FOR = 'name ownName placeName exact examples values evidence markedLabel firstProperty';

function both(names: string): string {
  return names.replace(/\w+/g, '$&, standby $&,');
}

export const FITTING = {
  precision: {
    rising: both(FOR),
    falling: both(AGAINST),
    trees: 100,
    rate: 0.15,
    depth: 4,
    ridge: 4,
    smoothing: 12,
    leafWeight: 3,
  },
  contested: {
    rising: both(FOR),
    falling: both(AGAINST),
    trees: 80,
    rate: 0.15,
    depth: 4,
    ridge: 4,
    smoothing: 12,
    leafWeight: 3,
  },
  recall: {
    falling: both('silent unheard lessHeard onlyInExamples labelWithDigits'),
    trees: 40,
    rate: 0.15,
    depth: 3,
    ridge: 4,
    smoothing: 12,
    leafWeight: 3,
  },
};

export type Things = Record<keyof typeof FITTING, Labelled[]>;

export function labelWays(episode: Episode, weight: number, things: Things): void {
  const { family, fields, siblings, tests } = episode;
  // Which ways are finalists must not depend on an earlier training.
  useForests({ precision: BLANK, recall: BLANK, contested: BLANK });
  for (const field of fields) {
    const lessons = lessonsOf(episode, subjectOf(field, fields, {}));
    if (!lessons.some(({ items }) => items.length)) continue;
    const subject = sought(subjectOf(field, fields, {}), lessons);
    const truths = tests.flatMap((test) => {
      const truth = truthOf(test, subject);
      return truth ? { ...test, ...truth } : [];
    });
    const label = (ways: Described[], on: typeof truths, share: number): void => {
      const kept = on.length ? new Dice(ways.length + 1).shuffled(ways).slice(0, WAYS_KEPT) : [];
      const unit = (weight * share * FIELD_WEIGHT) / Math.max(8, kept.length);
      const sayings = kept.map(({ way }) =>
        on.map(({ scope, isRight, hasValue }) => {
          const hits = hitsOf(way, subject, scope);
          const listed = subject.isArray ? asListed(hits, lessons[0]) : hits;
          return { hasValue, speaks: hits.length > 0, isRight: isRight(listed) || isRight(hits) };
        }),
      );
      const isContested = on.map((_, test) => {
        const spoken = sayings.flatMap((said, index) =>
          said[test].speaks && !kept[index].features.wrong ? said[test].isRight : [],
        );
        return spoken.includes(true) && spoken.includes(false);
      });
      for (const [index, { features }] of kept.entries()) {
        const said = sayings[index];
        const [spoken, valued] = [said.filter(({ speaks }) => speaks), said.filter(({ hasValue }) => hasValue)];
        const add = (question: keyof Things, outcomes: boolean[]): unknown =>
          outcomes.length &&
          things[question].push({
            family,
            features,
            target: mean(outcomes.map(Number)),
            weight: unit * Math.sqrt(outcomes.length / on.length),
          });
        add(
          'precision',
          spoken.map(({ isRight }) => isRight),
        );
        add(
          'contested',
          said.flatMap(({ speaks, isRight }, test) => (speaks && isContested[test] ? isRight : [])),
        );
        add(
          'recall',
          valued.map(({ speaks }) => speaks),
        );
      }
    };
    const trials = trialsOf(lessons, subject);
    const unchanged = truths.filter(({ isChanged }) => !isChanged);
    label(described(trials, lessons, [], subject), unchanged, siblings.length ? 0.4 : 1);
    if (siblings.length) label(described(trials, lessons, siblings, subject), unchanged, 1);
    const changed = truths.filter(({ isChanged }) => isChanged);
    label(guessesDescribed(standbyWays(trials, lessons, subject), lessons, subject), changed, 0.7);
    const [page] = truths.filter(({ scope }) => !isRow(scope) && !isJson(scope));
    if (page) label(guessesDescribed(onPage(subject, page.scope), [], subject), [page], 0.3);
  }
}

export default function trainLocators(corpora: Corpora): void {
  const things: Things = { precision: [], recall: [], contested: [] };
  for (const [episode, weight] of episodesOf(corpora)) labelWays(episode, weight, things);
  for (const question of ['precision', 'recall', 'contested'] as const)
    train(question, things[question], FITTING[question]);
}
