import { type Field, itemType } from '../../../contracts/field.js';
import { type Json, type JsonObject, stableJson } from '../../../contracts/json.js';
import type { RowsRule } from '../../../contracts/list-rule.js';
import { type Reading, type Readings, valuesOf } from '../../../contracts/reading.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import type { PagingGuess } from '../../induce/list/json-guesses.js';
import { guessPaging } from '../../induce/list/learn-paging.js';
import { isValue, type KnownPage, shows } from '../../knowledge/memory.js';
import { contextOf } from '../../page/context.js';
import { all, documentOf } from '../../page/dom.js';
import { marksOf } from '../../page/markup.js';
import { collapse, textOf } from '../../page/text.js';
import { parseValue } from '../../page/values/index.js';
import type { Plan } from '../../reach/plan.js';
import { CHANCE, pagingControls } from '../../read/list/pager/judged.js';
import { findRows } from '../../read/list/read-list.js';
import type { ListPage } from '../../read/list/rows.js';
import { statedMore } from '../../read/list/stated-more.js';
import type { Scope } from '../../read/rules/scope.js';
import { isIntact } from '../../read/rules/template.js';
import {
  counterpart,
  isWritten,
  knownPages,
  type PageRead,
  pageToTurn,
  pagingOf,
  rulesOn,
} from '../memory/page-read.js';
import { slipOf, spotsIn } from '../memory/places.js';
import { PARTS, type Sign, type Signs } from './sign.js';
import { strayNames } from './stray-name.js';

const HAS_DIGITS = ['int', 'number', 'money', 'date', 'datetime'];
const ROWS_LOOKED_AT = 3;

/** What suggests that a page is not as the operation's pages have been. It fetches nothing. */
export function signsIn(plan: Plan, pageRead: PageRead): Signs {
  const known = knownPages(plan, pageRead.snapshot);
  if (!known.length) return new Map();
  if (pageRead.failure) return new Map([[PARTS.rows, { kind: 'failed', why: pageRead.failure.message }]]);
  if (!pageRead.rows.length) return new Map();
  const isExcused = excuses(plan, pageRead, known);
  // Where a field has two signs, the later one stands.
  return new Map([
    ...redesigned(plan, pageRead),
    ...spotsIn(plan, pageRead).flatMap((spot): [string, Sign][] => {
      const slip = slipOf(spot, plan.memory.places[spot.name]);
      if (!slip || (!slip.isMislabelled && isExcused(spot.name))) return [];
      return [[spot.name, { kind: slip.isMislabelled ? 'mislabelled' : 'displaced', why: slip.why }]];
    }),
    ...strayNames(plan, pageRead, known),
    ...swapped(plan, pageRead, known),
    ...missing(plan, pageRead, known, isExcused),
    ...unpaged(plan, pageRead),
  ]);
}

/** Strange markup around a field says nothing on a page that reads as it did, or among pages that all differ. */
function excuses({ job, memory }: Plan, { snapshot, rows }: PageRead, known: KnownPage[]): (name: string) => boolean {
  if (job.operation.kind === 'list') return () => false;
  const [before] = known.find(({ url, at }) => url === snapshot.url && at > 0)?.records ?? [];
  if (!before) return () => memory.oddPages.isWaiting();
  const now = valuesOf(rows[0] ?? {});
  return (name) => name in before && name in now && stableJson(before[name] ?? null) === stableJson(now[name] ?? null);
}

function missing(
  plan: Plan,
  pageRead: PageRead,
  known: KnownPage[],
  isExcused: (name: string) => boolean,
): [string, Sign][] {
  const { job, memory, layers } = plan;
  const lost = layers.find(({ rows }) => rows)?.lost ?? [];
  return job.operation.shape.fields.flatMap((field): [string, Sign][] => {
    const { name } = field;
    // That two places differ on a new row of a list is a question for a person, and no change of the site.
    const isTie = (row: Readings): boolean =>
      pageRead.rows.some((other) => other[name]?.state === 'found') &&
      (row[name]?.choices?.filter(isValue).length ?? 0) > 1 &&
      !known.some(({ records }) => isValue(counterpart(plan, valuesOf(row), records)?.[name]));
    const readings = pageRead.rows.flatMap((row) =>
      row[name]?.state === 'failed' && isTie(row) ? [] : (row[name] ?? []),
    );
    const failures = readings.flatMap((reading) =>
      reading.state === 'failed' && reading.failure.code === 'DRIFT' ? reading.failure : [],
    );
    const isGone = readings.length > 0 && readings.every(isUnmatched);
    if ((!isGone && failures.length * 2 < (readings.length || 1)) || lost.includes(name)) return [];
    const having = known.filter((page) => shows(page, name));
    if (!having.length) return [];
    if (failures[0]) return [[name, { kind: 'failed', why: failures[0].message }]];
    // Its own page and a sibling that has just been read are evidence enough, and cost nothing.
    const hadIt = having.some(({ url }) => url === pageRead.snapshot.url);
    if (!hadIt && (memory.foundBy.get(name) === job.run.partId || isExcused(name))) return [];
    if (hasRoomFor(field, plan, pageRead))
      return [[name, { kind: 'vanished', why: 'it is gone from its place, and the page has new markup' }]];
    return hadIt ? [[name, { kind: 'removed', why: 'it is gone from a page that had it' }]] : [];
  });
}

function isUnmatched(reading: Reading): boolean {
  return reading.state === 'absent' && reading.unmatched === true;
}

/** A value that has been renamed or moved is in an element of a kind that no earlier page had. */
function hasRoomFor({ type }: Field, { memory }: Plan, { snapshot, rows }: PageRead): boolean {
  const { kind } = itemType(type);
  const isTaken = (text: string): boolean =>
    rows.some((row) => Object.values(row).some((reading) => reading.state === 'found' && reading.evidence === text));
  for (const [mark, element] of marksOf(snapshot)) {
    if (memory.marks.has(mark)) continue;
    if (!element) return true;
    const text = collapse(textOf(element));
    const { href = '', src = '', content = '', datetime = '' } = element.attribs;
    const held = kind === 'url' || kind === 'link' ? href + src + content + text : text + content + datetime;
    // A label has no digits, but the value beside it may.
    const fits =
      !HAS_DIGITS.includes(kind) ||
      /\d/.test(held) ||
      ['th', 'dt', 'label'].includes(element.name) ||
      /[:：]$/.test(text);
    if ((held || kind === 'boolean') && fits && !isTaken(text)) return true;
  }
  return false;
}

function swapped(plan: Plan, { snapshot, rows }: PageRead, known: KnownPage[]): [string, Sign][] {
  const page = known.find(({ url, at }) => url === snapshot.url && at > 0);
  if (!page) return [];
  const pairs = rows.slice(0, ROWS_LOOKED_AT).flatMap((row): [JsonObject, JsonObject][] => {
    const now = valuesOf(row);
    const before = counterpart(plan, now, page.records);
    return before ? [[now, before]] : [];
  });
  const { source, operation } = plan.job;
  // A text field gives a price or a date as it is written.
  const asValueOf = (name: string, value: Json = null): Json => {
    const type = operation.shape.fields.find((field) => field.name === name)?.type;
    const isText = typeof value === 'string' && type && HAS_DIGITS.includes(type.kind);
    const parsed = isText ? parseValue(value, type, contextOf(snapshot, source.values)) : undefined;
    return parsed?.state === 'found' ? parsed.value : value;
  };
  const written = (value: Json = null): string => stableJson(value).replaceAll('"', '');
  const same = (a: JsonObject, one: string, b: JsonObject, other: string): boolean =>
    written(one === other ? a[one] : asValueOf(other, a[one])) === written(b[other]);
  const names = Object.keys(pairs[0]?.[1] ?? {});
  const changed = names.filter((name) =>
    pairs.some(([now, before]) => isValue(now[name]) && isValue(before[name]) && !same(now, name, before, name)),
  );
  return changed.flatMap((name): [string, Sign][] => {
    const takes = (other: string): boolean => pairs.every(([now, before]) => same(now, name, before, other));
    // One record's price may well become its list price. Several rows do not all do so by chance.
    const other = (pairs.length > 1 ? names : changed).find(
      (each) => takes(each) && (pairs.length > 1 || pairs.every(([now, before]) => same(now, each, before, name))),
    );
    return other ? [[name, { kind: 'swapped', why: `its place now shows what was the ${other}` }]] : [];
  });
}

function redesigned(plan: Plan, { snapshot, rows }: PageRead): [string, Sign][] {
  const learned = rulesOn(plan, snapshot);
  const fits = learned.some(({ rules, rows: rule }) =>
    scopesOf(snapshot, rule).some((scope) => isIntact(rules.template, scope)),
  );
  if (fits || !learned.length) return [];
  const [row = {}] = rows;
  return Object.keys(row)
    .filter((name) => row[name]?.state === 'found' && !isWritten(plan, row, name))
    .map((name) => [name, { kind: 'redesigned', why: 'the page no longer has the template that was learned' }]);
}

/** The page, or a few of the rows that the rule's own selector finds. */
function scopesOf(snapshot: Snapshot, rule: RowsRule | undefined): Scope[] {
  if (!rule) return [{ snapshot }];
  if (!('css' in rule) || rule.before || rule.after || rule.layout)
    return findRows({ ...rule, ...('css' in rule && { otherwise: [] }) }, snapshot).scopes.slice(0, ROWS_LOOKED_AT);
  return all(documentOf(snapshot), rule.css)
    .slice(0, ROWS_LOOKED_AT)
    .map((row) => ({ snapshot, nodes: [row] }));
}

/** A list that seems to end, on a page that offers more. Its examples may have had one page only. */
function unpaged(plan: Plan, { snapshot, hasNext }: PageRead): [string, Sign][] {
  const page = hasNext ? undefined : pageToTurn(plan, snapshot);
  if (!page) return [];
  const { job, reader, memory } = plan;
  const wasPaged = memory.paged || reader.recipe?.paging !== undefined;
  const isFirst = !job.load.cursor;
  // Where pages count down, the last offers only those that came before it.
  if (!isFirst && pagingOf(plan)?.kind === 'countdown') return [];
  // Learning has tried every way on from an example's page.
  const isNew = wasPaged || !reader.recipe || !job.operation.examples.some(({ url }) => url === snapshot.url);
  const isOffered =
    (isNew && pagingControls(snapshot, page.elements, CHANCE.sure).length > 0) ||
    (isNew && isFirst && mayGoOn(page, wasPaged));
  return isOffered
    ? [[PARTS.paging, { kind: 'failed', why: 'the way to the next page matches nothing, though the page offers one' }]]
    : [];
}

function mayGoOn(page: ListPage, wasPaged: boolean): boolean {
  if (statedMore(page, page.count)) return true;
  const isWorthTrying = ({ paging }: PagingGuess): boolean =>
    paging.kind !== 'scroll' && (!wasPaged || 'css' in paging);
  return guessPaging(page).some(isWorthTrying);
}
