// Tries a list's guessed ways on, until one leads to other rows.
import type { ListRule, Paging } from '../../../contracts/list-rule.js';
import type { NextPage } from '../../../contracts/reading.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import type { PagingGuess } from '../../induce/list/json-guesses.js';
import { mayRenderMore } from '../../page/shell.js';
import { fetchPosted, isPosted, postedCursor } from '../../reach/form/paging.js';
import type { Pages } from '../../reach/pages.js';
import { withParameter } from '../../read/list/page-numbers.js';
import { type RowLesson, rowLessonOf, tryOn } from './list-trials.js';

interface PagingLesson extends RowLesson {
  /** Throws for an address that the source may not visit. */
  ownPage(url: string): string;
}

const PAGINGS_TRIED = 10;
/** A scrolling list loads nothing until its end comes into view. */
const SCROLL_STEPS = 12;

/**
 * The first way on that leads to rows not seen before. One that could not be tried stands if nothing else does. The
 * selectors of likely controls that led to none are added to `notPaging`.
 */
export async function learnPaging(
  pages: Pages,
  lesson: PagingLesson,
  pass: { pagings: PagingGuess[]; examples: Snapshot[] },
  rule: ListRule,
  notPaging: string[] = [],
): Promise<{ paging: Paging; snapshot?: Snapshot } | undefined> {
  let untried: Paging | undefined;
  const guesses = pass.pagings.slice(0, PAGINGS_TRIED);
  for (const [index, { paging, sure, isLongShot }] of guesses.entries()) {
    const paged = { ...rule, paging };
    const nexts = await Promise.all(pass.examples.map((snapshot) => nextOf(paged, lesson, snapshot)));
    const start = pass.examples[nexts.findIndex(Boolean)];
    if (!start) continue;
    const turned = await pages.ifAny(async () => ({ snapshot: await turn(pages, lesson, paged, start) }));
    if (turned?.snapshot && (sure || (await isFurther(paged, lesson, start, turned.snapshot)))) {
      const isFalling = paging.kind === 'link' && (await goesDown(pages, lesson, rule, start, turned.snapshot));
      return { paging: isFalling ? { kind: 'countdown' } : paging, snapshot: turned.snapshot };
    }
    if (paging.kind === 'click' && (await postedCursor(pages.visitor, start, paging))) {
      guesses.splice(index + 1, 0, { paging: { ...paging, scripted: true }, sure, isLongShot });
      continue;
    }
    // A plain link is the way on even if its page failed just now; so is a button or a cursor that could not be tried.
    if (sure) return { paging };
    if (isLongShot) continue;
    if (turned && 'css' in paging && !notPaging.includes(paging.css)) notPaging.push(paging.css);
    const isStated = paging.kind === 'cursor' ? !paging.path.includes('*') : 'css' in paging;
    if (!turned && isStated && pages.hindrances.size > 0) untried ??= paging;
  }
  return untried && { paging: untried };
}

/** A front page has no number, so only the second shows that the pages count down. A list of two may lead back to its first. */
async function goesDown(
  pages: Pages,
  lesson: PagingLesson,
  rule: ListRule,
  start: Snapshot,
  second: Snapshot,
): Promise<boolean> {
  if (!(await tryOn('countsDown', second, rule.rows))) return false;
  const third = await pages.ifAny(() => turn(pages, lesson, { ...rule, paging: { kind: 'countdown' } }, second));
  const known = new Set(await namesOn(rule, lesson, start));
  return !!third && (await namesOn(rule, lesson, third)).some((name) => !known.has(name));
}

/** A next page has other rows, or all the same and more. One with many of the same is the list sorted or filtered. */
async function isFurther(rule: ListRule, lesson: RowLesson, start: Snapshot, later: Snapshot): Promise<boolean> {
  if (rule.paging?.kind !== 'link' && rule.paging?.kind !== 'attribute') return true;
  const [known, names] = [new Set(await namesOn(rule, lesson, start)), await namesOn(rule, lesson, later)];
  const again = names.filter((name) => known.has(name)).length;
  return again >= known.size || again * 2 < known.size;
}

export function namesOn(rule: ListRule, lesson: RowLesson, snapshot: Snapshot): Promise<string[]> {
  return tryOn('names', snapshot, rule, rowLessonOf(lesson));
}

function nextOf(rule: ListRule, lesson: RowLesson, snapshot: Snapshot): Promise<NextPage | undefined> {
  return tryOn('next', snapshot, rule, rowLessonOf(lesson));
}

/** The page after `start`, if it has new rows. */
async function turn(
  pages: Pages,
  lesson: PagingLesson,
  rule: ListRule,
  start: Snapshot,
): Promise<Snapshot | undefined> {
  const namesIn = (snapshot: Snapshot): Promise<string[]> => namesOn(rule, lesson, snapshot);
  const next = await nextOf(rule, lesson, start);
  if (!next || (!start.rendered && !mayRenderMore(start) && next.kind === 'scroll')) return undefined;
  const known = new Set(await namesIn(start));
  const hasNewRows = async (snapshot: Snapshot): Promise<boolean> =>
    (await namesIn(snapshot)).some((name) => !known.has(name));
  if (next.kind === 'url') {
    const snapshot = await pages.get(lesson.ownPage(next.url), start.rendered, hasNewRows);
    if (!(await hasNewRows(snapshot))) return undefined;
    // Where pages count from 0, a guess that they count from 1 would skip the second.
    const { paging } = rule;
    // A parameter that counts pages, taken for an offset, would skip most of them.
    if (paging?.kind === 'offset' && !new URL(start.url).searchParams.has(paging.parameter)) {
      const shifted = await pages.get(withParameter(start.url, paging.parameter, 1), start.rendered);
      if (known.size > 1 && !(await namesIn(shifted)).some((name) => known.has(name))) return undefined;
    }
    const isGuessed = paging?.kind === 'page' && !new URL(start.url).searchParams.has(paging.parameter);
    const first = isGuessed
      ? await pages.get(withParameter(start.url, paging.parameter, paging.first), start.rendered)
      : start;
    return (await hasNewRows(first)) ? undefined : snapshot;
  }
  const posted = await postedCursor(pages.visitor, start, next);
  if (isPosted(posted)) {
    const snapshot = await fetchPosted(pages.visitor, posted);
    return (await hasNewRows(snapshot)) ? snapshot : undefined;
  }
  return pages.inTab(
    start.url,
    async (snapshot) => (await namesIn(snapshot)).length > 0,
    async (first, tab) => {
      if (await hasNewRows(first)) return first;
      for (let step = 0; step < (next.kind === 'click' ? 1 : SCROLL_STEPS); step++) {
        if (!(await tab.advance(next, 'css' in rule.rows ? rule.rows.css : undefined))) break;
        const snapshot = await (next.kind === 'click' ? tab.settle(hasNewRows) : tab.snapshot());
        if (await hasNewRows(snapshot)) return snapshot;
      }
      return undefined;
    },
  );
}
