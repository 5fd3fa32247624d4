import type { Snapshot } from '../../../../contracts/snapshot.js';
import { judge } from '../../../judge/judge.js';
import type { Element } from '../../../page/dom.js';
import { type Candidate, candidatesOn } from './candidates.js';

/** Something on a page that may lead to the list's next page. */
export interface Control extends Candidate {
  chance: number;
}

/** From which chance a control is followed, is reported if the list ends beside it, and is worth a visit in learning. */
export const CHANCE = { sure: 0.6, doubt: 0.3, trial: 0.05 } as const;

/** An earlier page, a much later one and another list have other rows too, so with these signs a visit proves nothing. */
const ASTRAY = 'saysBack stepBack saysLast otherNumber longerStep changesView namedKin otherPath'.split(' ');

/** The controls that could turn the page, the likeliest first. */
export function pagingControls(snapshot: Snapshot, rows: Element[], least: number = CHANCE.trial): Control[] {
  if (snapshot.kind !== 'html') return [];
  return candidatesOn(snapshot, rows)
    .map((candidate) => ({ ...candidate, chance: judge('nextPage', candidate.features) }))
    .filter(
      ({ chance, features }) => chance >= Math.max(least, ASTRAY.some((name) => features[name]) ? CHANCE.doubt : 0),
    )
    .sort((a, b) => b.chance - a.chance);
}
