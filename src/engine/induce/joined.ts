import { entryOf } from '../../contracts/entry-of.js';
import type { JoinedRule, Way } from '../../contracts/rule.js';
import { assemble } from './assemble.js';
import { propose } from './propose.js';
import { described, rated } from './rate.js';
import { hitsOf, isWanted, type Trial, textOfWay, tryOut } from './trials.js';
import type { Lesson, Subject } from './wanted.js';

/** A longer array that no one locator gives is not a few values put together. */
const MOST_ITEMS = 6;
const WAYS_PER_ITEM = 120;

/** Builds a short array, such as the lines of an address, from a rule for each place that gives a part of it. */
export function joinedRule(lessons: Lesson[], subject: Subject, arrayTrials: Trial[]): JoinedRule | undefined {
  if (lessons.some(({ items }) => items.length > MOST_ITEMS)) return undefined;
  const single = { ...subject, isArray: false };
  const singles = likeliestForEach(lessons, single).flatMap((way) => {
    const several = way.nth === undefined && lessons.some(({ scope }) => hitsOf(way, single, scope).length > 1);
    return (several ? [0, 1, -1].map((nth) => ({ ...way, nth })) : [way]).flatMap((each) =>
      tryOut(each, lessons, single),
    );
  });
  const isPure = ({ hits }: Trial): boolean =>
    hits.every((each, index) => each.every((hit) => isWanted(hit, lessons[index]?.items ?? [])));
  const camps = new Map<string, Trial[]>();
  const several = arrayTrials.filter(
    ({ hits, fits }) => hits.some((each) => each.length > 1) && fits.some((fit) => fit < 1),
  );
  for (const trial of [...singles, ...several].filter(isPure)) {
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
      const part = hits.some((each) => each.length > 1) ? subject : single;
      const rule = assemble(rated(described(exact, own, [], part)), own, part);
      // The usual places for the field would give another part, but a part's label may be reworded.
      const isLabelled = rule.locators[0]?.label !== undefined;
      return { ...rule, locators: rule.locators.filter(({ standby, label }) => !standby || (isLabelled && label)) };
    });
  return { parts };
}

/** The plainest ways to each item, so that one which is all over the page leaves room for the others. */
function likeliestForEach(lessons: Lesson[], single: Subject): Way[] {
  const ways = Array.from({ length: MOST_ITEMS }, (_, index) => {
    const own = lessons.map((lesson) => ({ ...lesson, items: lesson.items.slice(index, index + 1) }));
    return propose(own, single).slice(0, WAYS_PER_ITEM);
  });
  return [...new Map(ways.flat().map((way) => [textOfWay(way), way])).values()];
}

function itemsGiven({ hits }: Trial): string[] {
  return hits.flatMap((each, index) => each.map(({ key }) => `${index} ${key}`));
}
