// The question `better`: the likeliest ways to one field are compared in pairs, by how they do on the episode's other pages.

import { rankFeatures, rated } from '../../../src/engine/induce/rate.js';
import { type Features, useForests } from '../../../src/engine/judge/judge.js';
import type { Corpora } from '../../eval/corpora.js';
import { mean } from '../../eval/learning/shares.js';
import { contestsOf, type Outcome } from '../contests.js';
import { type Episode, episodesOf } from '../episodes.js';
import { forestsWithout, isSealed } from '../families.js';
import { type Labelled, train } from '../fit.js';
import { bareSiteOf, madePages, madeRows } from '../made-up/sites.js';
import { AGAINST, both, FOR } from './locators.js';

const KEPT = { ways: 24, pairs: 30 } as const;
/** Which ways are compared must not depend on an earlier training of this question. */
const BY_CHANCES = { features: ['precision', 'recall'], slopes: [1, 1], trees: [] };
/** Of two that do about as well, one that goes by a name is easier to read, and outlasts more changes. */
const UNNAMED_COST = 0.02;

/** Made-up sites on which a count from the wrong end takes a neighbour, and how much each counts. */
const BARE = { sites: 375, firstSeed: 2000, weight: 0.4 } as const;

const [CHANCES, RISKS] = ['precision, recall, contested', 'labelByChance, unnamed, alwaysFinds'];
const FITTING = {
  rising: `${CHANCES}, ${both(FOR)}`,
  falling: `${RISKS}, ${both(AGAINST)}`,
  spared: `${CHANCES}, ${RISKS}`.split(', '),
  ridge: 200,
  // Trees gain nothing over the line, and would not put the locators in one order.
  trees: 0,
};

/** A wrong value costs as much as a right one gains. */
function gainOf({ hasValue, speaks, isRight }: Outcome): number {
  return speaks ? (isRight ? 1 : -1) : Number(!hasValue);
}

function less(one: Features, other: Features): Features {
  const names = Object.keys({ ...one, ...other });
  const differences = names.map((name) => [name, Number(one[name] ?? 0) - Number(other[name] ?? 0)]);
  return Object.fromEntries(differences.filter(([, difference]) => difference));
}

function* pairsOf(episode: Episode, weight: number): Generator<Labelled> {
  const { family } = episode;
  useForests({ ...forestsWithout(family), better: BY_CHANCES });
  for (const { ways, share, outcomesOf } of contestsOf(episode)) {
    const scored = rated(ways)
      .slice(0, KEPT.ways)
      .map((trial) => {
        const features = rankFeatures(trial);
        return { features, gain: mean(outcomesOf(trial.way).map(gainOf)) - (features.unnamed ? UNNAMED_COST : 0) };
      });
    const pairs = scored.flatMap((one) =>
      scored.flatMap((other) => (one.gain > other.gain ? { one, other, lead: one.gain - other.gain } : [])),
    );
    // A pair is drawn at every `step` of the leads laid end to end, so a few stand for all.
    const step = pairs.reduce((sum, { lead }) => sum + lead, 0) / KEPT.pairs;
    let passed = step / 2;
    for (const [index, { one, other, lead }] of pairs.entries()) {
      const draws = Math.floor((passed + lead) / step) - Math.floor(passed / step);
      passed += lead;
      if (!draws) continue;
      const [first, second] = index % 2 ? [one, other] : [other, one];
      const features = less(first.features, second.features);
      yield { family, features, target: index % 2, weight: (weight * share * draws * step) / scored.length };
    }
  }
}

function bareEpisodes(): Episode[] {
  const seeds = Array.from({ length: BARE.sites }, (_, index) => BARE.firstSeed + index);
  return seeds
    .map((seed) => (seed % 2 ? madePages : madeRows)(seed, bareSiteOf))
    .filter(({ family }) => !isSealed(family));
}

export default function trainRanking(corpora: Corpora): void {
  const pairs: Labelled[] = [];
  for (const episode of bareEpisodes()) pairs.push(...pairsOf(episode, BARE.weight));
  for (const [episode, weight] of episodesOf(corpora)) pairs.push(...pairsOf(episode, weight));

  train('better', pairs, FITTING);
}
