import { entryOf } from '../../contracts/entry-of.js';
import { stableJson } from '../../contracts/json.js';
import type { JoinedRule } from '../../contracts/rule.js';
import { lessCut } from './adjust.js';
import { assemble } from './assemble.js';
import type { Proposal } from './element-ways.js';
import { propose } from './propose.js';
import { heaviestFirst, hitsOf, isWanted, type Trial, tryOut } from './trials.js';
import type { Lesson, Subject } from './wanted.js';

/** A longer array that no one locator gives is not a few values put together. */
const MOST_ITEMS = 6;
const WAYS_PER_ITEM = 120;

/** Builds a short array, such as the lines of an address, from a rule for each place that gives a part of it. */
export function joinedRule(lessons: Lesson[], subject: Subject, arrayTrials: Trial[]): JoinedRule | undefined {
  if (lessons.some(({ items }) => items.length > MOST_ITEMS)) return undefined;
  const single = { ...subject, isArray: false };
  const singles = likeliestForEach(lessons, single).flatMap((proposal) => {
    const several =
      lessons.some(({ scope }) => hitsOf(proposal.way, single, scope).length > 1) && proposal.way.nth === undefined;
    const ways = several
      ? [0, 1, -1].map((nth) => ({ way: { ...proposal.way, nth }, weight: proposal.weight * 0.4 }))
      : [proposal];
    return ways.flatMap((way) => tryOut(way, lessons, single) ?? []);
  });
  const isPure = ({ hits }: Trial): boolean =>
    hits.every((each, index) => each.every((hit) => isWanted(hit, lessons[index]?.items ?? [])));
  const camps = new Map<string, Trial[]>();
  const several = arrayTrials.filter(
    ({ hits, fits }) => hits.some((each) => each.length > 1) && fits.some((fit) => fit < 1),
  );
  for (const trial of [...singles, ...several].filter(isPure).sort((a, b) => b.weight - a.weight)) {
    entryOf(camps, itemsGiven(trial).join('\n'), () => []).push(trial);
  }
  const covered = new Set<string>();
  const chosen: Trial[][] = [];
  const gain = ([trial]: Trial[]): number => itemsGiven(trial as Trial).filter((item) => !covered.has(item)).length;
  while (chosen.length < MOST_ITEMS) {
    const [camp] = [...camps.values()].filter(gain).sort((a, b) => gain(b) - gain(a));
    if (!camp) break;
    chosen.push(camp);
    for (const item of itemsGiven(camp[0] as Trial)) covered.add(item);
  }
  if (chosen.length < 2) return undefined;
  const placeOf = ([trial]: Trial[]): number => {
    const index = trial?.hits.findIndex((hits) => hits.length) ?? 0;
    return lessons[index]?.items.findIndex((item) => trial?.hits[index]?.some((hit) => isWanted(hit, [item]))) ?? 0;
  };
  const parts = chosen
    .sort((a, b) => placeOf(a) - placeOf(b))
    .map((camp) => {
      const { hits } = camp[0] as Trial;
      const own = lessons.map(({ scope, items }, index) => ({
        scope,
        items: items.filter((item) => hits[index]?.some((hit) => isWanted(hit, [item]))),
      }));
      const exact = camp.map((trial) => ({ ...trial, fits: trial.fits.map(() => 1) }));
      const rule = assemble(
        heaviestFirst(lessCut(exact, subject)),
        own,
        hits.some((each) => each.length > 1) ? subject : single,
      );
      // The usual places for the field would give another part, but a part's label may be reworded.
      const isLabelled = rule.locators[0]?.label !== undefined;
      return { ...rule, locators: rule.locators.filter(({ standby, label }) => !standby || (isLabelled && label)) };
    });
  return { parts };
}

/** The heaviest ways to each item, so that one which is all over the page leaves room for the others. */
function likeliestForEach(lessons: Lesson[], single: Subject): Proposal[] {
  const proposals = Array.from({ length: MOST_ITEMS }, (_, index) => {
    const own = lessons.map((lesson) => ({ ...lesson, items: lesson.items.slice(index, index + 1) }));
    return heaviestFirst(propose(own, single)).slice(0, WAYS_PER_ITEM);
  });
  const seen = new Set<string>();
  return heaviestFirst(proposals.flat()).filter(({ way }) => {
    const key = stableJson(way);
    return !seen.has(key) && seen.add(key);
  });
}

function itemsGiven({ hits }: Trial): string[] {
  return hits.flatMap((each, index) => each.map(({ key }) => `${index} ${key}`));
}
