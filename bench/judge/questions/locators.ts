// The questions `precision`, `recall` and `contested`: every way that fits an episode's examples is tried on its other pages.

import { useForests } from '../../../src/engine/judge/judge.js';

import type { Corpora } from '../../eval/corpora.js';
import { mean } from '../../eval/learning/shares.js';
import { contestsOf } from '../contests.js';
import { Dice } from '../dice.js';
import type { Episode } from '../episodes.js';
import { episodesOf } from '../episodes.js';
import type { Labelled } from '../fit.js';
import { train } from '../fit.js';

/** So many of one field's ways stand for the rest. */
const WAYS_KEPT = 24;
/** How much the ways to one field count together. */
const FIELD_WEIGHT = 4;
const BLANK = { features: [], trees: [] };

export const AGAINST = `wrong misfit otherName unlikeName otherPlaceName namedElsewhere aside beside inFrame otherCase runTogether cutAroundWhole
  bareMinutes constant dissent outvoted unbalanced several digitGap otherForm likeLabel countedMarks labelWithDigits cutWhereWhole hiddenWhereShown cutHiddenWhereShown countedWhereMarked countedAtMarked overheard overheardOfOptional overMarked overMarkedOfOptional otherElement otherRest optionalFromEnd cuts counts steps silent`;
export const FOR = 'name ownName placeName exact examples values evidence markedLabel firstProperty';

export function both(names: string): string {
  return names.replace(/\w+/g, '$&, standby $&,');
}

const FITTING = {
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

type Things = Record<keyof typeof FITTING, Labelled[]>;

function labelWays(episode: Episode, weight: number, things: Things): void {
  const { family } = episode;
  // Which ways are finalists must not depend on an earlier training.
  useForests({ precision: BLANK, recall: BLANK, contested: BLANK, better: BLANK });
  for (const { ways, share, outcomesOf } of contestsOf(episode)) {
    const kept = new Dice(ways.length + 1).shuffled(ways).slice(0, WAYS_KEPT);
    const unit = (weight * share * FIELD_WEIGHT) / Math.max(8, kept.length);
    const sayings = kept.map(({ way }) => outcomesOf(way));
    const isContested = (sayings[0] ?? []).map((_, test) => {
      const spoken = sayings.flatMap((said, index) =>
        said[test].speaks && !kept[index].features.wrong ? said[test].isRight : [],
      );
      return spoken.includes(true) && spoken.includes(false);
    });
    for (const [index, { features }] of kept.entries()) {
      const said = sayings[index];
      const outcomes = {
        precision: said.flatMap(({ speaks, isRight }) => (speaks ? isRight : [])),
        contested: said.flatMap(({ speaks, isRight }, test) => (speaks && isContested[test] ? isRight : [])),
        recall: said.flatMap(({ hasValue, speaks }) => (hasValue ? speaks : [])),
      };
      for (const [question, own] of Object.entries(outcomes).filter(([, own]) => own.length)) {
        const [target, part] = [mean(own.map(Number)), Math.sqrt(own.length / said.length)];
        things[question as keyof Things].push({ family, features, target, weight: unit * part });
      }
    }
  }
}

export default function trainLocators(corpora: Corpora): void {
  const things: Things = { precision: [], recall: [], contested: [] };
  for (const [episode, weight] of episodesOf(corpora)) labelWays(episode, weight, things);
  for (const question of ['precision', 'recall', 'contested'] as const)
    train(question, things[question], FITTING[question]);
}
