// Every way that fits an episode's examples, to be tried on its other pages.

import type { Way } from '../../src/contracts/rule.js';
import type { Described } from '../../src/engine/induce/features/peers.js';
import { sought } from '../../src/engine/induce/induce-field.js';
import { onPage } from '../../src/engine/induce/match-schema.js';
import { described } from '../../src/engine/induce/rate.js';
import { trialsOf } from '../../src/engine/induce/search.js';
import { guessesDescribed, standbyWays } from '../../src/engine/induce/standbys.js';
import { asListed, hitsOf } from '../../src/engine/induce/trials.js';
import { subjectOf } from '../../src/engine/induce/wanted.js';
import { isJson, isRow } from '../../src/engine/read/rules/scope.js';
import type { Episode } from './episodes.js';
import { lessonsOf, truthOf } from './episodes.js';

/** What a way does on one page or row. */
export interface Outcome {
  hasValue: boolean;
  speaks: boolean;
  isRight: boolean;
}

/** The ways to one field that the learner would choose between. */
export interface Contest {
  ways: Described[];
  /** How much this contest counts among the field's. */
  share: number;
  /** One for each test. There is at least one. */
  outcomesOf(way: Way): Outcome[];
}

export function* contestsOf(episode: Episode): Generator<Contest> {
  const { fields, siblings, tests } = episode;
  for (const field of fields) {
    const lessons = lessonsOf(episode, subjectOf(field, fields, {}));
    if (!lessons.some(({ items }) => items.length)) continue;
    const subject = sought(subjectOf(field, fields, {}), lessons);
    const truths = tests.flatMap((test) => {
      const truth = truthOf(test, subject);
      return truth ? { ...test, ...truth } : [];
    });
    const tried = (way: Way, on: typeof truths): Outcome[] =>
      on.map(({ scope, isRight, hasValue }) => {
        const hits = hitsOf(way, subject, scope);
        const listed = subject.isArray ? asListed(hits, lessons[0]) : hits;
        return { hasValue, speaks: hits.length > 0, isRight: isRight(listed) || isRight(hits) };
      });
    const contest = (ways: Described[], on: typeof truths, share: number): Contest[] =>
      on.length ? [{ ways, share, outcomesOf: (way) => tried(way, on) }] : [];
    const trials = trialsOf(lessons, subject);
    const unchanged = truths.filter(({ isChanged }) => !isChanged);
    const changed = truths.filter(({ isChanged }) => isChanged);
    yield* contest(described(trials, lessons, [], subject), unchanged, siblings.length ? 0.4 : 1);
    if (siblings.length) yield* contest(described(trials, lessons, siblings, subject), unchanged, 1);
    yield* contest(guessesDescribed(standbyWays(trials, lessons, subject), lessons, subject), changed, 0.7);
    const [page] = truths.filter(({ scope }) => !isRow(scope) && !isJson(scope));
    if (page) yield* contest(guessesDescribed(onPage(subject, page.scope), [], subject), [page], 0.3);
  }
}
