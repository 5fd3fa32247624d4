import { entryOf } from '../../contracts/entry-of.js';
import { stableJson } from '../../contracts/json.js';
import type { Way } from '../../contracts/rule.js';
import type { Scope } from '../read/rules/scope.js';
import { elementWays, waysAbove } from './element-ways.js';
import { jsonWays } from './json-ways.js';
import type { Spot } from './spots.js';
import { spotsOf } from './spots.js';
import type { Lesson, Subject, Wanted } from './wanted.js';
import { colonOf } from './wanted.js';

const ITEMS_TRIED = 4;

/**
 * Every way worth trying to the values of these examples. Only the first few hundred are tried, so the plain ways to
 * each place come before the roundabout ones, and those that several examples suggest before all.
 */
export function propose(lessons: Lesson[], subject: Subject): Way[] {
  const proposals = new Map<string, { way: Way; rank: number; from: Set<Lesson> }>();
  const bare = colonOf(lessons);
  for (const lesson of lessons) {
    for (const item of spread(lesson.items)) {
      const spots = spotsOf(item, subject, lesson.scope).filter(({ piece }) => !piece.struck || subject.struck);
      for (const [place, spot] of spots.slice(0, lesson.items.length > 1 ? 14 : undefined).entries()) {
        for (const [route, start] of waysTo(spot, lesson.scope, subject).entries()) {
          // What follows "Label:" is a value already, with nothing left to cut.
          const isValue = start.label !== undefined && !start.css && !spot.way.attr;
          const readings = [...(isValue ? [bare] : []), ...spot.cuts.map((cut) => ({ ...spot.way, ...cut }))];
          for (const [cut, reading] of readings.entries()) {
            const [way, rank] = [{ ...start, ...reading }, (place + 2) * (route + 2) * (cut + 1)];
            const known = entryOf(proposals, stableJson(way), () => ({ way, rank, from: new Set() }));
            known.rank = Math.min(known.rank, rank);
            known.from.add(lesson);
          }
        }
      }
    }
  }
  return [...proposals.values()]
    .sort((a, b) => a.rank / a.from.size ** 2 - b.rank / b.from.size ** 2)
    .map(({ way }) => way);
}

function waysTo({ leaf, piece: { element }, way, isAbove }: Spot, scope: Scope, { field, isArray }: Subject): Way[] {
  if (leaf) return jsonWays(leaf, isArray, scope);
  if (!element) return [{}];
  if (isAbove) return waysAbove(element, field);
  const named = /^data-[a-z-]+$/.test(way.attr ?? '') ? [{ css: `[${way.attr}]` }] : [];
  return [...named, ...elementWays(element, scope, field, isArray)];
}

/** A few items from all along an array stand for the rest. */
function spread(items: Wanted[]): Wanted[] {
  if (items.length <= ITEMS_TRIED) return items;
  return Array.from(
    { length: ITEMS_TRIED },
    (_, index) => items[Math.round((index * (items.length - 1)) / (ITEMS_TRIED - 1))] as Wanted,
  );
}
