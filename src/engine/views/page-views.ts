import type { ContentOptions } from '../../contracts/page.js';
import type { Snapshot } from '../../contracts/snapshot.js';
import { memoize } from '../page/dom.js';
import { type Format, formatOf } from '../page/formats/index.js';
import { directViews, usesReadability } from './direct-views.js';

/** Past either of these, a view could hold up every other caller for a second or more. */
const HEAVY = { characters: 4_000_000, tags: 50_000 } as const;

type Views = typeof directViews;

/** Selectors and examples read a feed's own elements. */
const AS_SERVED: Partial<Record<Format, (keyof Views)[]>> = { feed: ['readable', 'tables'] };

const isHeavy = memoize(({ kind, body }: Snapshot): boolean => {
  if (kind === 'pdf' || kind === 'binary' || body.length < HEAVY.tags * 3) return false;
  let tags = 0;
  for (let at = body.indexOf('<'); at >= 0 && tags <= HEAVY.tags; at = body.indexOf('<', at + 1)) tags += 1;
  return body.length > HEAVY.characters || tags > HEAVY.tags;
});

/** Workbooks and Readability can take long on few bytes. */
async function view(name: keyof Views, snapshot: Snapshot, options?: ContentOptions): Promise<unknown> {
  const isCostly =
    isHeavy(snapshot) || usesReadability(snapshot, options) || (name === 'asHtml' && snapshot.kind === 'binary');
  return name !== 'readable' && isCostly
    ? (await import('./heavy/thread.js')).viewInThread(name, snapshot, options)
    : directViews[name](snapshot, options);
}

const asHtml = memoize((snapshot: Snapshot) => view('asHtml', snapshot) as Promise<Snapshot>);

/** A file of another format is viewed as the HTML that it is written as, where all is content. */
function inPlace(name: keyof Views): (snapshot: Snapshot, options?: ContentOptions) => Promise<unknown> {
  return async (snapshot, options) => {
    const format = formatOf(snapshot);
    if (name === 'isUnfinished' || name === 'hasLatePart' || name === 'pageCount')
      return format ? undefined : view(name, snapshot);
    const isChoosy = Boolean(options?.only?.length || options?.without?.length);
    const whole = { ...options, main: false };
    if (snapshot.kind === 'pdf' && isChoosy) return view(name, await directViews.readable(snapshot), whole);
    if (!format || AS_SERVED[format]?.includes(name)) return view(name, snapshot, options);
    // The text of a CSV file is the file.
    if (format === 'csv' && name === 'text' && !isChoosy) return view(name, { ...snapshot, kind: 'text' });
    const page = await asHtml(snapshot);
    if (name === 'omissions') return (page.warnings ?? []).slice(snapshot.warnings?.length ?? 0);
    return view(name, page, whole);
  };
}

/** A page's views. Those of a heavy page are worked out in another thread. */
export const pageViews = Object.fromEntries(
  Object.keys(directViews).map((name) => [name, inPlace(name as keyof Views)]),
) as unknown as Views;
