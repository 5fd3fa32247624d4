import type { Features } from '../../../judge/judge.js';
import { OFFSET_PARAMETER, pageNamedIn, siteOf, type Turn } from '../page-numbers.js';
import { CURSOR_PARAMETER, VIEW_PARAMETER } from '../paging-words.js';

/** How a control's address stands to the page's own. `rows` is how many the page has. */
export function addressFeatures(here: URL, there: URL, turn: Turn, rows: number): Features {
  const changed = [...there.searchParams].filter(([name, value]) => here.searchParams.get(name) !== value);
  const [now, then] = [pageNamedIn(here), pageNamedIn(there)];
  const isOffset = changed.some(([name]) => OFFSET_PARAMETER.test(name));
  const by = turn.kind === 'number' ? turn.by : undefined;
  const named = turn.kind === 'number' && turn.named;
  const isSameSite = siteOf(here) === siteOf(there);
  // The list may go on under another path, as a front page does.
  const pageStep = then === undefined || !isSameSite ? undefined : then - (now ?? 1);
  const added = there.pathname.startsWith(stemOf(here)) ? there.pathname.slice(stemOf(here).length) : '';
  return {
    otherSite: !isSameSite,
    otherPath: turn.kind === 'elsewhere',
    sharedPath: turn.kind === 'elsewhere' && sharedWords(here.pathname, there.pathname),
    numberTurn: by !== undefined,
    namedTurn: named,
    stepOne: by === 1,
    namedStepOne: named && by === 1 && !isOffset,
    pageOneOn: pageStep === 1,
    pageFurther: pageStep !== undefined && pageStep > 1 && pageStep !== rows,
    pageBehind: pageStep !== undefined && pageStep < 0,
    stepRows:
      by !== undefined && rows > 1 && (by === rows || (by === rows + 1 && turn.kind === 'number' && turn.to === by)),
    offsetOn: isOffset && by !== undefined && by > 0,
    stepNone: by === 0,
    stepBack: by !== undefined && by < 0,
    stepFar: by !== undefined && by > 1 && by !== rows && !isOffset,
    largeNumber: turn.kind === 'number' && !named && turn.to > 1900,
    cursor: changed.some(([name]) => CURSOR_PARAMETER.test(name)),
    token: turn.kind === 'query' && changed.some(([, value]) => /^(?=.*(\d|[a-z][A-Z])).{6,}$/.test(value)),
    changesView: changed.some(([name]) => VIEW_PARAMETER.test(name)) || VIEW_PARAMETER.test(added),
    addsNothing: turn.kind === 'query' && !changed.length && !there.hash,
    changesMany: changed.length > 1,
    dropsQuery: [...here.searchParams].some(([name, value]) => value && !there.searchParams.has(name)),
  };
}

function stemOf({ pathname }: URL): string {
  return pathname.replace(/(\/index)?\.\w{2,5}$|\/$/, '');
}

/** The share of the first path's words that the second has too. */
function sharedWords(one: string, other: string): number {
  const [words = [], others = []] = [one, other].map((path) => path.split(/[/_.-]+/).filter(Boolean));
  return words.filter((word) => others.includes(word)).length / Math.max(words.length, others.length, 1);
}
