import { entryOf } from '../../../contracts/entry-of.js';
import type { Failure } from '../../../contracts/failure.js';
import type { Field, ValueContext } from '../../../contracts/field.js';
import { type JsonObject, stableJson } from '../../../contracts/json.js';
import type { ListRule, Paging, RowIdentity } from '../../../contracts/list-rule.js';
import { type ListReading, type NextPage, type Readings, valuesOf } from '../../../contracts/reading.js';
import { without } from '../../../contracts/rule.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { findValue } from '../../induce/find.js';
import { type ListExample, rowsInElements } from '../../induce/list/example-rows.js';
import type { InducedList } from '../../induce/list/induce-list.js';
import { rowFields } from '../../induce/list/learn-rows.js';
import { LONG_LIST, sampleOf } from '../../induce/list/sample.js';
import { learnedList } from '../../induce/threaded.js';
import { verify } from '../../induce/verify.js';
import { memoize } from '../../page/dom.js';
import { isShell, mayRenderMore } from '../../page/shell.js';
import { lineOf } from '../../page/text.js';
import { isHidden } from '../../page/visibility.js';
import { fetchPosted, isPosted, postedCursor } from '../../reach/form/paging.js';
import type { Pages } from '../../reach/pages.js';
import { countsDown } from '../../read/list/count-down.js';
import { nextPageOf } from '../../read/list/next-page.js';
import { withParameter } from '../../read/list/page-numbers.js';
import { findRows, readList } from '../../read/list/read-list.js';
import { excused } from './excuse.js';
import { blamed, doubtsIn, examplePages, faultsIn, type Learned } from './learned.js';

export interface ListLesson {
  fields: Field[];
  examples: { url?: string; records: JsonObject[]; notRecords?: JsonObject[] }[];
  settings?: ValueContext;
  render?: boolean;
  identity?: RowIdentity;
  /** What the author has written needs no learning. */
  rows?: string;
  hasNext?: boolean;
  /** The rows' own pages can supply what the rows do not show. */
  hasDetail?: boolean;
  /** The fields that those pages have a way of their own to. */
  inDetail: string[];
  /** Throws for an address that the source may not visit. */
  ownPage(url: string): string;
}

interface Pass extends InducedList {
  examples: Snapshot[];
  shown: ListExample[];
}

const PAGINGS_TRIED = 10;
/** A scrolling list loads nothing until its end comes into view. */
const SCROLL_STEPS = 12;

/** Learns a list's rows and its paging, and verifies both on its next page. */
export async function learnList(pages: Pages, lesson: ListLesson): Promise<Learned> {
  const { pass, obstacle, last } = await bestPass(pages, lesson);
  const { problems, examples } = pass;
  const unsure = doubtsIn(problems).map(({ field = '' }) => field);
  // A value whose place in the rows is in doubt is better taken from the row's own page.
  const leftOut = unsure.filter((name) => lesson.inDetail.includes(name));
  const rule = pass.rule && without(pass.rule, leftOut);
  const shown = last.shown.map((example) => ({ ...example, values: example.records[0] ?? {} }));
  const blame = blamed(faultsIn(problems), obstacle, examples.every(isShell));
  const faults = excused(blame, shown, lesson.fields, lesson.settings);
  const reach = { tier: examples[0]?.rendered ? 'BROWSER' : 'HTML' } as const;
  const learnedFrom = examples.map(({ url }) => url);
  const wantsBrowser = obstacle !== undefined;
  if (!rule) {
    return {
      recipe: { reach, rules: { fields: {} }, unlearned: faults, learnedFrom, verified: { pages: [], fields: {} } },
      doubts: [],
      pages: [],
      wantsBrowser,
    };
  }

  const notPaging: string[] = [];
  const turned = lesson.hasNext ? undefined : await learnPaging(pages, lesson, pass, rule, notPaging);
  const later = turned?.snapshot;
  const learned = later ? withoutRepeatedRows(rule, lesson, pass, later) : rule;
  const read = (snapshot: Snapshot): Readings[] => rowsOf(readWith(learned, lesson, snapshot));
  // A rendered page's rows are compared with its traffic, so all of them are needed.
  const kept = (snapshot: Snapshot): Snapshot =>
    pages.isForQuery && !snapshot.rendered && findRows(learned.rows, snapshot).count > LONG_LIST
      ? sampleOf(snapshot, [])
      : snapshot;
  const ruled = rowFields(lesson.fields, lesson.identity).filter(({ name }) => name in learned.rules.fields);
  const { verified, doubts } = verify(ruled, later ? [{ url: later.url, records: read(kept(later)) }] : []);
  for (const name of unsure) if (name in verified.fields) verified.fields[name] = 0;
  const unlearned = faults.filter(
    ({ field = '' }) => !(field in learned.rules.fields) && !lesson.inDetail.includes(field),
  );
  const isInDoubt =
    !lesson.hasNext && !turned && pass.pagings.some(({ isLongShot }) => !isLongShot) && pages.hindrances.size > 0;
  if (isInDoubt) {
    const hint = 'Run sitegraph learn with a browser and no limit on fetches.';
    doubts.push({
      code: 'NOT_LEARNED',
      message: `${learnedFrom[0]} may have more rows, and the way to them could not be tried.`,
      hint,
    });
  }
  const leftToDetail = faults.filter((fault) => !unlearned.includes(fault));
  return {
    recipe: {
      reach,
      ...learned,
      paging: turned?.paging,
      ...(notPaging.length > 0 && { notPaging }),
      ...(unlearned.length > 0 && { unlearned }),
      learnedFrom,
      verified: { ...verified, ...(turned && { paging: later !== undefined }) },
    },
    doubts: [...leftToDetail, ...doubtsIn(problems), ...doubts],
    pages: [...examples, ...(later ? [later] : [])].map(kept).map((snapshot) => ({
      snapshot,
      records: read(snapshot).map(valuesOf),
    })),
    wantsBrowser: wantsBrowser && unlearned.length > 0,
  };
}

/** Rows that come again on the next page may be those of a box beside the list, so its rows are sought once more. */
function withoutRepeatedRows(rule: ListRule, lesson: ListLesson, { shown }: Pass, later: Snapshot): ListRule {
  const namesIn = (snapshot: Snapshot): string[] => namesOn(rule, lesson, snapshot);
  const again = new Set(namesIn(later));
  const repeats = shown.some(({ snapshot }) => namesIn(snapshot).some((name) => again.has(name)));
  if (lesson.rows || !('css' in rule.rows) || !repeats) return rule;
  const rows = rowsInElements({ ...lesson, examples: shown, later }, rule.rows.layout)?.rule;
  return rows && rowsOf(readWith({ ...rule, rows }, lesson, later)).length ? { ...rule, rows } : rule;
}

/** What the static pages teach, or the rendered ones if they teach more. */
async function bestPass(pages: Pages, lesson: ListLesson): Promise<{ pass: Pass; last: Pass; obstacle?: Failure }> {
  const { plain, rendered, obstacle, last } = await pages.cheapest(
    (inBrowser) => learnPass(pages, lesson, inBrowser),
    (pass) => lacksValues(pass, lesson) && pass.examples.some(mayRenderMore),
    lesson.render,
  );
  if (!plain || !rendered) return { pass: last, last, obstacle };
  // When neither teaches anything, the page that came closer has the more telling faults.
  const isCloser = !plain.rule && (plain.examples.every(isShell) || rendered.problems.length < plain.problems.length);
  return { pass: worthOf(rendered) > worthOf(plain) || isCloser ? rendered : plain, last };
}

async function learnPass(pages: Pages, lesson: ListLesson, rendered: boolean): Promise<Pass> {
  const { fields, settings } = lesson;
  const shows = (snapshot: Snapshot, record: JsonObject): boolean =>
    fields.every(
      (field) =>
        !record[field.name] || findValue({ snapshot }, field, record[field.name] ?? null, settings).elements.length > 0,
    );
  const examples = await examplePages(lesson.examples, (url, { records }) =>
    pages.get(
      url,
      rendered,
      lesson.render ? undefined : (snapshot) => records.every((record) => shows(snapshot, record)),
    ),
  );
  const { rule, ...induced } = await pages.visitor.run.aside(learnedList({ ...lesson, examples }));
  const isChance = rule && faultsIn(induced.problems).length > 0 && areChanceRows(rule, examples);
  return {
    ...induced,
    rule: isChance ? undefined : rule,
    shown: examples,
    examples: examples.map(({ snapshot }) => snapshot),
  };
}

/**
 * Where some of the examples' values were not found, the rest may be words that the page has anyway. They show a list only
 * if they tell the example rows apart, and are where a visitor can see them.
 */
function areChanceRows({ rows, rules }: ListRule, examples: ListExample[]): boolean {
  const records = examples.flatMap((example) => example.records);
  const found = records.map((record) => stableJson(Object.keys(rules.fields).map((name) => record[name])));
  const elements = examples.flatMap(({ snapshot }) => findRows(rows, snapshot).elements);
  const areHidden = elements.length > 0 && elements.every((element) => lineOf(element).some(isHidden));
  return areHidden || (records.length > 1 && new Set(found).size === 1);
}

/** A browser for every page of the list costs more than the detail page does for one field. */
function lacksValues({ rule, problems }: Pass, lesson: ListLesson): boolean {
  return (
    !rule ||
    problems.some(
      ({ kind, field }) =>
        (kind === 'missing' || kind === 'contradiction') &&
        !lesson.inDetail.includes(field) &&
        !(field in rule.rules.fields),
    )
  );
}

function worthOf({ rule }: Pass): number {
  return Object.keys(rule?.rules.fields ?? {}).length;
}

function readWith(rule: ListRule, lesson: ListLesson, snapshot: Snapshot): ListReading {
  return readList(rule, rowFields(lesson.fields, lesson.identity), snapshot, lesson);
}

function rowsOf(reading: ListReading): Readings[] {
  return reading.state === 'found' ? reading.rows : [];
}

/**
 * The first way on that leads to rows not seen before. One that could not be tried stands if nothing else does. The
 * selectors of likely controls that led to none are added to `notPaging`.
 */
export async function learnPaging(
  pages: Pages,
  lesson: ListLesson,
  pass: Pick<Pass, 'pagings' | 'examples'>,
  rule: ListRule,
  notPaging: string[] = [],
): Promise<{ paging: Paging; snapshot?: Snapshot } | undefined> {
  let untried: Paging | undefined;
  const guesses = pass.pagings.slice(0, PAGINGS_TRIED);
  for (const [index, { paging, sure, isLongShot }] of guesses.entries()) {
    const paged = { ...rule, paging };
    const start = pass.examples.find((snapshot) => nextOf(paged, lesson, snapshot));
    if (!start) continue;
    const turned = await pages.ifAny(async () => ({ snapshot: await turn(pages, lesson, paged, start) }));
    if (turned?.snapshot && (sure || isFurther(paged, lesson, start, turned.snapshot))) {
      const isFalling = paging.kind === 'link' && (await goesDown(pages, lesson, rule, start, turned.snapshot));
      return { paging: isFalling ? { kind: 'countdown' } : paging, snapshot: turned.snapshot };
    }
    if (paging.kind === 'click' && postedCursor(pages.visitor, start, paging)) {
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
  lesson: ListLesson,
  rule: ListRule,
  start: Snapshot,
  second: Snapshot,
): Promise<boolean> {
  if (!countsDown(findRows(rule.rows, second))) return false;
  const third = await pages.ifAny(() => turn(pages, lesson, { ...rule, paging: { kind: 'countdown' } }, second));
  const known = new Set(namesOn(rule, lesson, start));
  return !!third && namesOn(rule, lesson, third).some((name) => !known.has(name));
}

/** A next page has other rows, or all the same and more. One with many of the same is the list sorted or filtered. */
function isFurther(rule: ListRule, lesson: ListLesson, start: Snapshot, later: Snapshot): boolean {
  if (rule.paging?.kind !== 'link' && rule.paging?.kind !== 'attribute') return true;
  const [known, names] = [new Set(namesOn(rule, lesson, start)), namesOn(rule, lesson, later)];
  const again = names.filter((name) => known.has(name)).length;
  return again >= known.size || again * 2 < known.size;
}

/** By page, and then by the rules that read it. Each way on that is tried asks again. */
const namesRead = memoize((_: Snapshot) => new Map<string, string[]>());

function namesOn(rule: ListRule, lesson: ListLesson, snapshot: Snapshot): string[] {
  return entryOf(namesRead(snapshot), JSON.stringify([rule.rows, rule.rules]), () =>
    rowsOf(readWith(rule, lesson, snapshot)).map((row) => stableJson(valuesOf(row))),
  );
}

function nextOf(rule: ListRule, lesson: ListLesson, snapshot: Snapshot): NextPage | undefined {
  const found = findRows(rule.rows, snapshot);
  if (found.count > LONG_LIST) return nextPageOf(found, rule.paging);
  const reading = readWith(rule, lesson, snapshot);
  return reading.state === 'found' ? reading.next : undefined;
}

/** The page after `start`, if it has new rows. */
async function turn(pages: Pages, lesson: ListLesson, rule: ListRule, start: Snapshot): Promise<Snapshot | undefined> {
  const namesIn = (snapshot: Snapshot): string[] => namesOn(rule, lesson, snapshot);
  const next = nextOf(rule, lesson, start);
  if (!next || (!start.rendered && !mayRenderMore(start) && next.kind === 'scroll')) return undefined;
  const known = new Set(namesIn(start));
  const hasNewRows = (snapshot: Snapshot): boolean => namesIn(snapshot).some((name) => !known.has(name));
  if (next.kind === 'url') {
    const snapshot = await pages.get(lesson.ownPage(next.url), start.rendered, hasNewRows);
    if (!hasNewRows(snapshot)) return undefined;
    // Where pages count from 0, a guess that they count from 1 would skip the second.
    const { paging } = rule;
    // A parameter that counts pages, taken for an offset, would skip most of them.
    if (paging?.kind === 'offset' && !new URL(start.url).searchParams.has(paging.parameter)) {
      const shifted = await pages.get(withParameter(start.url, paging.parameter, 1), start.rendered);
      if (known.size > 1 && !namesIn(shifted).some((name) => known.has(name))) return undefined;
    }
    const isGuessed = paging?.kind === 'page' && !new URL(start.url).searchParams.has(paging.parameter);
    const first = isGuessed
      ? await pages.get(withParameter(start.url, paging.parameter, paging.first), start.rendered)
      : start;
    return hasNewRows(first) ? undefined : snapshot;
  }
  const posted = postedCursor(pages.visitor, start, next);
  if (isPosted(posted)) {
    const snapshot = await fetchPosted(pages.visitor, posted);
    return hasNewRows(snapshot) ? snapshot : undefined;
  }
  return pages.inTab(
    start.url,
    (snapshot) => namesIn(snapshot).length > 0,
    async (first, tab) => {
      if (hasNewRows(first)) return first;
      for (let step = 0; step < (next.kind === 'click' ? 1 : SCROLL_STEPS); step++) {
        if (!(await tab.advance(next, 'css' in rule.rows ? rule.rows.css : undefined))) break;
        const snapshot = await (next.kind === 'click' ? tab.settle(hasNewRows) : tab.snapshot());
        if (hasNewRows(snapshot)) return snapshot;
      }
      return undefined;
    },
  );
}
