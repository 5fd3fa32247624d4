import type { Snapshot } from '../../contracts/snapshot.js';
import { memoize } from '../page/dom.js';
import { directViews } from './direct-views.js';

/** Past either of these, a view could hold up every other caller for a second or more. */
const HEAVY = { characters: 4_000_000, tags: 50_000 } as const;

type Views = typeof directViews;

const isHeavy = memoize(({ kind, body }: Snapshot): boolean => {
  if (kind === 'pdf' || kind === 'binary' || body.length < HEAVY.tags * 3) return false;
  let tags = 0;
  for (let at = body.indexOf('<'); at >= 0 && tags <= HEAVY.tags; at = body.indexOf('<', at + 1)) tags += 1;
  return body.length > HEAVY.characters || tags > HEAVY.tags;
});

function inPlace(name: keyof Views): (snapshot: Snapshot, options?: object) => Promise<unknown> {
  return async (snapshot, options) =>
    name !== 'readable' && isHeavy(snapshot)
      ? (await import('./heavy/thread.js')).viewInThread(name, snapshot, options)
      : directViews[name](snapshot, options);
}

/** A page's views. Those of a heavy page are worked out in another thread. */
export const pageViews = Object.fromEntries(
  Object.keys(directViews).map((name) => [name, inPlace(name as keyof Views)]),
) as unknown as Views;
