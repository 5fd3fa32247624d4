import type { Locator } from '../../../contracts/rule.js';
import { labelsIn } from '../../page/labels.js';
import { said } from './answers.js';
import { type Ballot, isPath, isPositional, type Poll } from './ballots.js';
import { elementsAt } from './elements.js';
import { jsonRoots } from './json-roots.js';
import { locate, type Sighting } from './locate.js';
import { isRow, rootsOf } from './scope.js';
import { formOf } from './shape.js';
import type { Tally } from './tally.js';

/** Below this weight, a locator that goes by the words around a value misses values that are there. */
const LOOSE = 0.4;
/** A value with this share of the weight of the silent locators may be there after all. */
const DISSENT = 0.8;

/** A selector with more matches is one for all the lines of a box, of which any may be missing. */
const FEW = 3;

const UNMARKED = 'its place on the page is not marked, and is empty here';

/** A vote that had no winner. */
export interface Count {
  /** One for each locator, in the rule's order. */
  sightings: Sighting[];
  tallies: Tally[];
  /** The weight of the locators that matched nothing. */
  silence: number;
}

/** Why the lack of a winner is no proof that the page has no value, if it is not. */
export function doubtOf({ sightings, tallies, silence }: Count, poll: Poll): string | undefined {
  const [best] = sightings;
  if (sightings.some(({ struck }) => struck.length)) return 'the value in its place is struck through';
  if (best?.unread) return best.unread.replace(/\.$/, '');
  if (!poll.intact) return 'the page has changed, and nothing on it clearly gives the value';
  if (best?.blank) return undefined;
  if (best?.hits[0]?.key === '0' && !tallies.length) return 'it is zero in the metadata, and the page shows none';
  if (best?.hits.length && hasMoved(poll)) return 'a value like it is there, but in another place';
  if (poll.rule.among && tallies[0]?.ballot.doubtful)
    return `one of the ${poll.rule.among} unmarked texts around its place is missing, and it may be this one`;
  const isLookAlike = ({ locator }: Ballot): boolean =>
    locator.nth !== undefined && locator.css !== undefined && !isPositional(poll.rule.locators[0] as Locator);
  const dissent = tallies.find(
    ({ ballot, support }) =>
      ballot.locator === poll.rule.locators[0] ||
      (!ballot.doubtful && ((support >= DISSENT * silence && !isLookAlike(ballot)) || isInItsPlace(ballot, poll))),
  );
  if (dissent) return `only ${said(dissent.ballot)}`;
  return isAdrift(poll) && !best?.hits.length ? UNMARKED : doubtOfSilence(poll);
}

/** On a whole page, a bare count of places misses as soon as anything is added above the value's box. */
function isAdrift({ rule, scope }: Poll): boolean {
  const best = rule.locators[0] as Locator;
  if (rule.seenAbsent || isRow(scope) || best.weight >= LOOSE) return false;
  const steps = best.css?.split(' > ') ?? [];
  const counted = steps.findIndex((step) => step.includes(':nth-'));
  // When the first thing counted is itself missing, the count has not strayed into another box.
  return (
    counted >= 0 &&
    counted < steps.length - 1 &&
    elementsAt({ css: steps.slice(0, counted + 1).join(' > ') }, scope).length > 0
  );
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

/** A price or a date in just the place of the old one is that value under a new name, as likely as not. */
function isInItsPlace({ locator, weight, hits }: Ballot, { rule, type }: Poll): boolean {
  const isPrice = /\p{Sc}/u.test(String(hits[0]?.piece.raw));
  const isDistinct = isPrice || rule.shape?.form !== undefined || /^(?:money|date|datetime)$/.test(type.kind);
  return isDistinct && weight >= locator.weight && isPath(locator);
}

function doubtOfSilence(poll: Poll): string | undefined {
  const { rule, scope } = poll;
  const best = rule.locators[0] as Locator;
  const { weight, after, before, like, label, heading, from, css } = best;
  if (rule.seenAbsent) return undefined;
  if (from !== undefined && !jsonRoots(scope, from).length) return `the page no longer has its ${from}`;
  if (css?.includes('[itemprop') && !elementsAt({ css: '[itemprop]' }, scope).length)
    return 'the page no longer has its microdata';
  if (heading !== undefined && (rule.shape?.items?.[0] ?? 0) > 2) return `no heading says "${heading}"`;
  if (rule.shape?.amounts) return 'its list is not where it was';
  const isCut =
    (like !== undefined && !like.endsWith('**')) || /\p{L}/u.test(before ?? '') || /\p{L}[^:：]?$/u.test(after ?? '');
  const count = isCut && css !== undefined ? elementsAt(best, scope).length : 0;
  if (count > 0 && count <= FEW) return 'its element is there, but worded differently';
  if (weight < LOOSE && (after ?? before ?? label) !== undefined) return UNMARKED;
  return label === undefined ? undefined : doubtOfLabel(label, poll);
}

function doubtOfLabel(label: string, { rule: { neighbours = [] }, scope }: Poll): string | undefined {
  const labels = rootsOf(scope).flatMap((root) => labelsIn(root));
  if (labels.includes(label)) return undefined;
  const marked = rootsOf(scope).flatMap((root) => labelsIn(root, true));
  const reworded = marked.find(
    (each) => !neighbours.includes(each) && ` ${each} `.includes(` ${label} `) && each.length < label.length + 16,
  );
  if (reworded) return `its label "${label}" is gone, and "${reworded}" may or may not mean the same`;

  const isAlone = neighbours.length > 1 && !neighbours.some((each) => labels.includes(each));
  return isAlone ? `its label "${label}" is gone, and so are those around it` : undefined;
}
