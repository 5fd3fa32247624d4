import pLimit from 'p-limit';
import { LIMITS } from '../../contracts/limits.js';
import type { ContentOptions } from '../../contracts/page.js';
import type { Snapshot } from '../../contracts/snapshot.js';
import { memoize } from '../page/dom.js';
import { type Format, formatOf } from '../page/formats/index.js';
import { Overrun, threaded } from '../page/threads/pool.js';
import { isHeavy } from '../page/threads/weight.js';
import { directViews, usesReadability } from './direct-views.js';

type Views = typeof directViews;

/** Selectors and examples read a feed's own elements. */
const AS_SERVED: Partial<Record<Format, (keyof Views)[]>> = { feed: ['readable', 'tables'] };

const inThread = threaded<Record<keyof Views, (snapshot: Snapshot, options?: ContentOptions) => unknown>>(
  'views/direct-views',
  (page) => (page?.kind === 'pdf' ? LIMITS.pdfMs : LIMITS.heavyPageMs),
);
/** By page. A query can ask for ten views, and each would take the whole time limit to fail. */
const overruns = new WeakMap<Snapshot, Overrun>();

function isCostly(name: keyof Views, snapshot: Snapshot, options?: ContentOptions): boolean {
  // A few kilobytes of a PDF or a workbook can take minutes to unpack.
  if (snapshot.kind === 'pdf') return name !== 'isUnfinished' && name !== 'hasLatePart';
  if (snapshot.kind === 'binary') return name === 'asHtml';
  // Only XML is parsed to see whether it can be read.
  if (name === 'readable' && snapshot.kind !== 'xml') return false;
  return isHeavy('view', snapshot) || usesReadability(snapshot, options);
}

async function view(name: keyof Views, snapshot: Snapshot, options?: ContentOptions): Promise<unknown> {
  if (!isCostly(name, snapshot, options)) return directViews[name](snapshot, options);
  // A PDF's pages can be counted even if they cannot be read.
  const isSpared = name === 'pageCount';
  return inTurn(snapshot)(async () => {
    const overrun = overruns.get(snapshot);
    if (overrun && !isSpared) throw overrun;
    return inThread(name, snapshot, options).catch((error) => {
      if (error instanceof Overrun) overruns.set(snapshot, error);
      throw error;
    });
  });
}

const inTurn = memoize((_: Snapshot) => pLimit(1));
const pdfAsHtml = memoize((snapshot: Snapshot) => view('readable', snapshot) as Promise<Snapshot>);
const asHtml = memoize((snapshot: Snapshot) => view('asHtml', snapshot) as Promise<Snapshot>);

/** A file of another format is viewed as the HTML that it is written as, where all is content. */
function inPlace(name: keyof Views): (snapshot: Snapshot, options?: ContentOptions) => Promise<unknown> {
  return async (snapshot, options) => {
    const format = formatOf(snapshot);
    if (name === 'isUnfinished' || name === 'hasLatePart' || name === 'pageCount')
      return format ? undefined : view(name, snapshot);
    const isChoosy = Boolean(options?.only?.length || options?.without?.length);
    const whole = { ...options, main: false };
    if (snapshot.kind === 'pdf' && name === 'readable') return pdfAsHtml(snapshot);
    if (snapshot.kind === 'pdf' && isChoosy) return view(name, await pdfAsHtml(snapshot), whole);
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
