import type { Locator } from '../../../contracts/rule.js';
import type { Features } from '../../judge/forest.js';
import { labelsIn } from '../../page/labels.js';
import type { Poll } from './ballots.js';
import { chancesOf, hasNeighboursForm, intruderOf, isPositional } from './ballots.js';
import type { Count } from './count.js';
import { strengthOf } from './count.js';
import { elementsAt } from './elements.js';
import { jsonRoots } from './json-roots.js';
import type { Sighting } from './locate.js';
import { locate } from './locate.js';
import { objectionsTo } from './objections.js';
import type { Scope } from './scope.js';
import { isRow, rootsOf } from './scope.js';
import { formOf } from './shape.js';
import { hasLandmark } from './template.js';

/** A selector with more matches is one for all the lines of a box, of which any may be missing. */
const FEW = 3;
/** Words that stand in a value's place to say that there is none. */
export const DENIAL =
  /^(?=.{1,40}$).*\b(?:no|not|none|n\/a|unknown|tb[acd]|un\p{L}+ed|request|kein\p{L}*|ohne|aucune?|sin)\b/iu;

/** What suggests that a value is there although it was not found, each in words. The judge says how much. */
export function signsOfValue({ sightings, answers }: Count, poll: Poll): Record<string, string | false | undefined> {
  const { rule, scope } = poll;
  const [[sighting], [best]] = [sightings as [Sighting], rule.locators as [Locator]];
  const { from, css, heading, label } = best;
  const isSilent = !sighting.hits.length && !sighting.blank;
  const unread = sighting.unread?.reason.replace(/\.$/, '');
  const hasDigits = /\d/.test(sighting.unread?.text ?? '');
  return {
    struck: sightings.some(({ struck }) => struck.length) && 'the value in its place is struck through',
    unreadFigures: hasDigits && unread,
    unreadWords: !hasDigits && unread,
    changed: !poll.intact && 'the page has changed, and nothing on it clearly gives the value',
    zero: sighting.hits[0]?.key === '0' && 'it is zero in the metadata, and the page shows none',
    moved: !isSilent && hasMoved(poll) && 'a value like it is there, but in another place',
    oneOfUnmarked:
      !!rule.among &&
      answers[0]?.ballots[0].stray &&
      `one of the ${rule.among} unmarked texts around its place is missing, and it may be this one`,
    sourceGone: from !== undefined && !jsonRoots(scope, from).length && `the page no longer has its ${from}`,
    microdataGone:
      css?.includes('[itemprop') &&
      !elementsAt({ css: '[itemprop]' }, scope).length &&
      'the page no longer has its microdata',
    headingGone: isSilent && heading !== undefined && `no heading says "${heading}"`,
    amountsGone: rule.shape?.amounts && 'its list is not where it was',
    reworded: isSilent && isReworded(best, scope) && 'its element is there, but worded differently',
    ...(isSilent && label !== undefined && signsOfLabel(label, poll)),
    adrift: isSilent && isAdrift(best, scope) && 'its place on the page is not marked, and is empty here',
  };
}

/** What the judge is told when asked whether the page has no value. `likeliest` is its confidence in the best answer. */
export function absenceFeatures(count: Count, poll: Poll, likeliest: number): Features {
  const { rule, scope, isArray } = poll;
  const [[sighting], [best]] = [count.sightings as [Sighting], rule.locators as [Locator]];
  const signs = Object.entries(signsOfValue(count, poll)).map(([name, words]) => [name, Boolean(words)]);
  const borneOut = count.silent.filter(({ standby }) => !standby);
  const landmarks = poll.landmarks ?? [];
  const [hit] = count.silent.includes(best) ? sighting.hits : [];
  const takenByNeighbour =
    hit !== undefined && (intruderOf(hit, poll) === 'taken' || hasNeighboursForm(best, hit, poll));
  return {
    ...Object.fromEntries(signs),
    isRow: isRow(scope),
    isArray,
    seenAbsent: rule.seenAbsent,
    unreadWordsAsSeen: rule.seenAbsent && !!sighting.unread && !/\d/.test(sighting.unread.text),
    blank: sighting.blank,
    taken: hit !== undefined && !takenByNeighbour,
    takenByNeighbour,

    bestSpeaks: !count.silent.includes(best),
    answered: count.answers.length > 0,
    likeliest,
    recall: Math.max(0, ...borneOut.map((locator) => strengthOf(chancesOf(locator, rule).recall))),
    silentShare: borneOut.length / (rule.locators.filter(({ standby }) => !standby).length || 1),
    labelled: best.label !== undefined,
    counted: isPositional(best),
    cut: (best.after ?? best.before ?? best.like) !== undefined,
    longList: (rule.shape?.items?.[0] ?? 0) > 2,
    // One of them may be the value's own element.
    landmarksLost:
      Math.max(0, landmarks.filter((landmark) => !hasLandmark(landmark, scope)).length - 1) / (landmarks.length || 1),

    onlyObjected:
      count.answers.length > 0 &&
      count.answers.every((answer) => Object.values(objectionsTo(answer, count, poll)).some(Boolean)),
    answeredByCount:
      count.answers.length > 0 &&
      count.answers.every(({ ballots }) => ballots.every(({ locator }) => isPositional(locator))),
  };
}

/** A neighbour takes the place of a value that is missing, and also of one that has changed places with it. */
function hasMoved(poll: Poll): boolean {
  const { nth, ...way } = poll.rule.locators[0] as Locator;
  const form = poll.rule.shape?.form;
  return (
    nth !== undefined &&
    form !== undefined &&
    locate(way, poll).hits.some(({ value }) => formOf(String(value)) === form)
  );
}

function isReworded(best: Locator, scope: Scope): boolean {
  const { after = '', before = '', like, css } = best;
  const isCut = (like !== undefined && !like.endsWith('**')) || /\p{L}/u.test(before) || /\p{L}[^:：]?$/u.test(after);
  const count = isCut && css !== undefined ? elementsAt(best, scope).length : 0;
  return count > 0 && count <= FEW;
}

/** On a whole page, a bare count of places misses as soon as anything is added above the value's box. */
function isAdrift({ css }: Locator, scope: Scope): boolean {
  const steps = css?.split(' > ') ?? [];
  const counted = steps.findIndex((step) => step.includes(':nth-'));
  // When the first thing counted is itself missing, the count has not strayed into another box.
  const isInner = !isRow(scope) && counted >= 0 && counted < steps.length - 1;
  return isInner && elementsAt({ css: steps.slice(0, counted + 1).join(' > ') }, scope).length > 0;
}

function signsOfLabel(
  label: string,
  { rule: { neighbours = [] }, scope }: Poll,
): Record<string, string | false | undefined> {
  const labels = rootsOf(scope).flatMap((root) => labelsIn(root));
  if (labels.includes(label)) return {};
  const reworded = rootsOf(scope)
    .flatMap((root) => labelsIn(root, true))
    .find(
      (each) => !neighbours.includes(each) && ` ${each} `.includes(` ${label} `) && each.length < label.length + 16,
    );
  const isAlone = neighbours.length > 1 && !neighbours.some((each) => labels.includes(each));
  return {
    labelReworded: reworded && `its label "${label}" is gone, and "${reworded}" may or may not mean the same`,
    labelsGone: isAlone && `its label "${label}" is gone, and so are those around it`,
  };
}
