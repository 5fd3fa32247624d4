import type { VotedRule } from '../../contracts/rule.js';
import type { Hit } from '../read/rules/locate.js';
import {
  isMoney,
  isQualified,
  isSamePrefix,
  isSameUnit,
  prefixOf,
  scaleOf,
  symbolOf,
  unitOf,
} from '../read/rules/unit.js';
import { isTime } from './features/way.js';
import type { Trial } from './trials.js';
import type { Subject } from './wanted.js';

/** What stands beside the number or the date of every example. `shown` are the trials of visible text, the best first. */
export function unitsOf(
  shown: Trial[],
  { type }: Subject,
): Pick<VotedRule, 'unit' | 'symbol' | 'prefix' | 'scale' | 'unqualified'> {
  const [hits = [], ...others] = shown.map((trial) => trial.hits.flatMap((each) => each.slice(0, 1)));
  // The word after one number may belong to something else, unless the two stand alone. A length of time is read in any unit.
  const isBorneOut = hits.length > 1 || /^[\d.,]+ ?\S+$/.test(String(hits[0]?.piece.raw));
  const unit = isBorneOut && shown[0] && !isTime(shown[0].way) && sharedBy(hits, unitOf, isSameUnit);
  const symbol = sharedBy(hits, symbolOf, Object.is);
  const prefix =
    /^(?:int|number|date|datetime)$/.test(type.kind) &&
    [hits, ...others].map((each) => sharedBy(each, prefixOf, isSamePrefix)).find(Boolean);
  const scale = sharedBy(hits, scaleOf, Object.is);
  const ofMoney = isMoney(type, symbol);
  // Other numbers that come with words, as "30 mins" does, come with all sorts of them.
  const isBare = /^(?:int|number)$/.test(type.kind) && hits.every(({ piece }) => !/\p{L}/u.test(String(piece.raw)));
  const unqualified =
    (ofMoney || isBare) &&
    hits.length > 0 &&
    !shown.some((trial) => trial.hits.flat().some((hit) => isQualified(hit, ofMoney)));
  return {
    ...(unit && { unit }),
    ...(symbol && { symbol }),
    ...(prefix && { prefix }),
    ...(scale && { scale }),
    ...(unqualified && { unqualified }),
  };
}

function sharedBy(
  hits: Hit[],
  markOf: (hit: Hit) => string | undefined,
  isSame: (one: string, other: string) => boolean,
): string | undefined {
  const [mark, ...others] = hits.map(markOf);
  return mark && others.every((other) => other && isSame(other, mark)) ? mark : undefined;
}
