// The questions `answer` and `absence`: the rules that an episode teaches are read on its other pages.

import type { Rules, VotedRule } from '../../../src/contracts/rule.js';
import { sought, votedRule } from '../../../src/engine/induce/induce-field.js';
import { templateOf } from '../../../src/engine/induce/landmarks.js';
import { guessedRule } from '../../../src/engine/induce/match-schema.js';
import { trialsOf } from '../../../src/engine/induce/search.js';
import { subjectOf } from '../../../src/engine/induce/wanted.js';
import { judge, useForests } from '../../../src/engine/judge/judge.js';
import { absenceFeatures } from '../../../src/engine/read/rules/absence.js';
import { answerFeatures } from '../../../src/engine/read/rules/answer-features.js';
import type { Poll } from '../../../src/engine/read/rules/ballots.js';
import type { Count } from '../../../src/engine/read/rules/count.js';
import { countOf } from '../../../src/engine/read/rules/count.js';
import { allAsked, firstAsked, isAgreed, likeliestFirst, mayLack } from '../../../src/engine/read/rules/decide.js';
import { pollOf } from '../../../src/engine/read/rules/read-rules.js';
import { isJson, isRow } from '../../../src/engine/read/rules/scope.js';
import { isIntact } from '../../../src/engine/read/rules/template.js';
import type { Corpora } from '../../eval/corpora.js';
import type { Episode } from '../episodes.js';
import { episodesOf, lessonsOf, truthOf } from '../episodes.js';
import { forestsWithout } from '../families.js';
import type { Labelled } from '../fit.js';
import { train } from '../fit.js';

/** How much the readings of one field count together. */
const FIELD_WEIGHT = 6;
const SAVED_ABSENCE = 0.5;
const ANSWERS_KEPT = 6;
const BANDS = [0.99, 0.97, 0.9, 0.8, 0.7, 0.5, 0];

const FOR =
  'support strongest origins ofBest borneOut unopposed lead leads odds oddsLead leadsByOdds edge sameForm againstStrays againstLater againstSum againstMisshapen againstObjected';
const AGAINST = `bestSilent bestSilentOnOptional bestBlank bestTaken bestStruck countedInSilence silence silentShare oneOfSeveral laterOfSeveral stray
  aside siteName unshownZero rough exactSilent shorter longer fewer digitGap lostDigits lostLetters lostAmounts otherForm moreLines likeLabel
  strongestOther borneOutOther rival againstShownPrice againstStated displaced otherUnit againstOwnPrice  blankAsSeen poorerAsSeen
  countedStray unmarkedStray relatedStray unlikeStray unlabelledStray`;
const SIGNS = `unreadFigures unreadWords zero moved oneOfUnmarked sourceGone microdataGone headingGone amountsGone reworded labelReworded
  labelsGone adrift bestSpeaks likeliest longList landmarksLost`;

function everywhere(names: string): string {
  return names.replace(/\w+/g, '$&, changed $&, objected $&,');
}

const FITTING = {
  answer: {
    rising: everywhere(FOR),
    falling: everywhere(AGAINST),

    trees: 120,
    rate: 0.15,
    depth: 4,
    ridge: 3,
    smoothing: 8,
    leafWeight: 2,
  },
  absence: {
    rising: 'seenAbsent, blank,  takenByNeighbour, unreadWordsAsSeen',
    falling: SIGNS.replace(/\s+/g, ','),
    trees: 10,
    depth: 2,
    ridge: 0.1,
  },
};

/** One reading's answers, and its absence if the page may lack the value. */
export interface Read {
  answers: Labelled[];
  absence?: Labelled;
}

/** The rules that an episode teaches, by a judge that never saw its family. */
export function rulesOf(episode: Episode): Rules {
  const { family, fields, examples, siblings } = episode;
  useForests(forestsWithout(family));
  const rules = fields.flatMap((field): [string, VotedRule][] => {
    const given = subjectOf(field, fields, {});
    const lessons = lessonsOf(episode, given);
    const subject = sought(given, lessons);
    const rule =
      lessons.some(({ items }) => items.length) && votedRule(trialsOf(lessons, subject), lessons, siblings, subject);
    return rule ? [[field.name, rule]] : [];
  });
  const template = templateOf(
    rules.map(([, rule]) => rule),
    examples.map(({ scope }) => scope),
    siblings,
  );
  return { fields: Object.fromEntries(rules), template };
}

export function labelReadings(
  { family, fields, tests }: Episode,
  { fields: rules, template }: Rules,
  weight: number,
): Read[] {
  useForests(forestsWithout(family));
  const learned = fields
    .filter(({ name }) => rules[name])
    .map((field) => ({ subject: subjectOf(field, fields, {}), rule: rules[field.name] as VotedRule }));
  const changed = tests.filter(({ isChanged }) => isChanged).length;
  return learned.flatMap(({ subject, rule }) =>
    tests.flatMap((test, index): Read[] => {
      const { scope, isChanged } = test;
      const truth = truthOf(test, subject);
      if (!truth) return [];
      const intact = isIntact(template, scope);
      // Few of the pages that still look as they did have been changed.
      const unit =
        weight *
        FIELD_WEIGHT *
        (isChanged ? (intact ? 0.15 : 0.5) / changed : 1 / (tests.length - changed)) *
        Math.min(2, tests.length ** 0.25);
      const read = (poll: Poll, count: Count, share: number): Read => ({
        answers: count.answers.slice(0, ANSWERS_KEPT).map((answer) => ({
          family,
          features: answerFeatures(answer, count, poll),
          target: Number(truth.isRight(answer.ballots[0].hits)),
          weight: unit * share,
        })),
        ...(share === 1 &&
          mayLack(count, poll) && {
            absence: {
              family,
              features: absenceFeatures(count, poll, 0),
              target: Number(!truth.hasValue),
              weight: unit,
            },
          }),
      });
      const page = { scope, settings: {}, intact, landmarks: template?.landmarks };
      const poll = pollOf(rule, subject.field, page);
      const quick = countOf(firstAsked(rule), poll);
      const whole = (share: number): Read => read(poll, countOf(allAsked(poll), poll), share);
      const reads = isAgreed(quick, poll) ? [read(poll, quick, 0.8), whole(0.2)] : [whole(1)];
      if (index > 0 || isRow(scope) || isJson(scope)) return reads;
      const guessed = pollOf(guessedRule(subject, scope), subject.field, { ...page, intact: false });
      return [
        ...reads,
        ...(guessed.rule.locators.length ? [read(guessed, countOf(guessed.rule.locators, guessed), 0.15)] : []),
      ];
    }),
  );
}

export function trainOn(reads: Read[]): void {
  train(
    'answer',
    reads.flatMap(({ answers }) => answers),
    FITTING.answer,
  );
  const absences = reads.flatMap(({ answers, absence }) => {
    if (!absence) return [];
    useForests(forestsWithout(absence.family));
    const likeliest = Math.max(0, ...answers.map(({ features }) => judge('answer', features)));
    // Saved pages are seldom labelled where they lack a value, so they overstate how often silence is a miss.
    const weight = absence.weight * (absence.family.startsWith('made-up') ? 1 : SAVED_ABSENCE);
    return { ...absence, weight, features: { ...absence.features, likeliest } };
  });
  train('absence', absences, FITTING.absence);
  printCalibration(reads);
}

/** Stated against actual, for the likeliest choice of each reading of a real site, by forests that never saw its family. */
function printCalibration(reads: Read[]): void {
  const stated = reads.flatMap(({ answers, absence }) => {
    const { family } = answers[0] ?? absence ?? { family: 'made-up' };
    if (family.startsWith('made-up')) return [];
    useForests(forestsWithout(family));
    const choices = answers.map((answer) => ({ ...answer, confidence: judge('answer', answer.features) }));
    const likeliest = Math.max(0, ...choices.map(({ confidence }) => confidence));
    if (absence) choices.push({ ...absence, confidence: judge('absence', { ...absence.features, likeliest }) });
    return likeliestFirst(choices)[0];
  });
  const weightOf = (some: typeof stated, part = (_: (typeof stated)[number]): number => 1): number =>
    some.reduce((sum, each) => sum + each.weight * part(each), 0);
  const percent = (share: number): string => `${(share * 100).toFixed(1)}%`;
  for (const [index, least] of BANDS.entries()) {
    const own = stated.filter(({ confidence }) => confidence >= least && confidence < (BANDS[index - 1] ?? 2));
    const [said, right] = [weightOf(own, ({ confidence }) => confidence), weightOf(own, ({ target }) => target)].map(
      (sum) => percent(sum / weightOf(own)),
    );
    console.log(
      `  from ${least}: ${percent(weightOf(own) / weightOf(stated))} of readings, stated ${said}, right ${right}`,
    );
  }
}

export default function trainReadings(corpora: Corpora): void {
  const reads: Read[] = [];
  for (const [episode, weight] of episodesOf(corpora)) reads.push(...labelReadings(episode, rulesOf(episode), weight));
  trainOn(reads);
}
