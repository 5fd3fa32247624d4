import { isObject, type Json } from '../../../contracts/json.js';
import type { Readings } from '../../../contracts/reading.js';
import { headedCells } from '../../page/columns.js';
import { all, type Element } from '../../page/dom.js';
import { classesOf, elementsIn, isHidden, namesOf, parentOf, textOf } from '../../page/text.js';
import type { Scope } from '../rules/scope.js';
import { folderOf } from './rows.js';

export interface ReadRow {
  scope: Scope;
  readings: Readings;
}

/** These name a notice as often as a row that is on offer, so they count only beside another sign. */
const NOTICE_NAME = /(^|[-_])(promo|promotion|banner|newsletter|cta|partner|house|upsell|notice|interstitial)([-_]|$)/i;
const HEADER_NAME = /(^|[-_])(t?head|header|heading|headers|hdr|titles|labels)([-_]?row)?$/i;
const TOTAL_NAME = /(^|[-_])((sub|grand)?-?totals?|sum|summe)([-_]?row)?$/i;
const TOTAL_WORD =
  /^((sub-?|grand |page )?totals?|sum|summe|gesamt(summe)?|insgesamt|totale|totaal|totalt|summa|razem|итого|всего|合計|合计|总计|합계):?$/iu;
const PLACEHOLDER = /\{\{.+\}\}|\$\{.+\}|<%.+%>|__\w+__/;
/** The share of rows that must be alike for one that is not to stand out. */
const USUAL = 0.75;

/** Leaves out what wears a row's markup and is none: a header, a total, a spacer, a notice, an advert with no mark. */
export function withoutStrangers(read: ReadRow[]): ReadRow[] {
  const readable = read.filter(({ readings }) => hasValues(readings));
  const folders = new Set(readable.length < read.length ? readable.map(linkFolderOf) : []);
  // One that cannot be read, but leads where the others do, stays to be reported.
  const isRecord = (row: ReadRow): boolean =>
    folders.size === 1 && !!linkFolderOf(row) && folders.has(linkFolderOf(row));
  const rows = read.filter((row) => hasValues(row.readings) || isRecord(row));
  const [first, ...rest] = rows;
  const header = first && isHeader(first, rest) ? textIn(first) : undefined;
  const last = rows.at(-1);
  const tabular = rows.filter((row) => !isNoRowOfTable(row)).length;
  const staying = rows.filter((row) => leavesSite(row) === false).length;
  return rows.filter((row) => {
    if ((header !== undefined && textIn(row) === header) || isTemplate(row) || isTotal(row, rows)) return false;
    if (isNoRowOfTable(row) && tabular >= rows.length / 2) return false;
    const isOutward = leavesSite(row) === true && staying >= rows.length * USUAL;
    if (!isOutward && !failuresIn(row)) return true;
    const isAside =
      (row === first || row === last) && failuresIn(row) > 0 && headOf(row)?.name === 'p' && leadsAside(row, rows);
    return !isAside && !hasOwnName(row, rows, NOTICE_NAME);
  });
}

/** Its name or its words say that it is a header, a total or a notice. */
export function isNoRecord(element: Element): boolean {
  const isNamed = (name: string): boolean => [NOTICE_NAME, HEADER_NAME, TOTAL_NAME].some((kind) => kind.test(name));

  return classesOf(element).some(isNamed) || elementsIn(element).some((cell) => TOTAL_WORD.test(textOf(cell)));
}

function linkFolderOf(row: ReadRow): string | undefined {
  const head = headOf(row);
  const folder = head && folderOf(head);
  return folder === '/' ? undefined : folder;
}

export function hasValues(readings: Readings): boolean {
  return Object.values(readings).some(
    (reading) =>
      reading.state === 'found' && reading.value !== false && !(Array.isArray(reading.value) && !reading.value.length),
  );
}

function failuresIn({ readings }: ReadRow): number {
  return Object.values(readings).filter(({ state }) => state === 'failed').length;
}

function headOf({ scope }: ReadRow): Element | undefined {
  return scope.nodes?.[0];
}

function textIn({ scope }: ReadRow): string {
  return scope.nodes?.map(textOf).join(' ') ?? '';
}

function valueIn({ readings }: ReadRow, name: string): Json | undefined {
  const reading = readings[name];
  return reading?.state === 'found' ? reading.value : undefined;
}

/** It has a class of this kind, which few other rows have. */
function hasOwnName(row: ReadRow, rows: ReadRow[], kind: RegExp): boolean {
  const classesIn = (each: ReadRow): string[] => (headOf(each) ? classesOf(headOf(each) as Element) : []);
  return classesIn(row).some(
    (name) =>
      kind.test(name) &&
      rows.filter((other) => classesIn(other).includes(name)).length <= Math.max(1, rows.length * (1 - USUAL)),
  );
}

/** A first row that names the columns, though its cells are not marked as headers. */
function isHeader(row: ReadRow, others: ReadRow[]): boolean {
  const head = headOf(row);
  if (!head || !others.length || elementsIn(head).length < 2) return false;
  const bare = (text: string): string => text.toLowerCase().replace(/[^\p{L}\d]/gu, '');
  const namesItsField = Object.keys(row.readings).some((name) => bare(String(valueIn(row, name))) === bare(name));
  if ((namesItsField && !addressIn(row)) || hasOwnName(row, [row, ...others], HEADER_NAME)) return true;
  const standsOut = (test: (each: ReadRow) => boolean): boolean => test(row) && !others.some(test);
  const isBold = (each: ReadRow): boolean =>
    elementsIn(headOf(each) as Element).every((cell) => textOf(cell) === all(cell, 'b, strong').map(textOf).join(''));
  const hasNoDigit = (each: ReadRow): boolean => !/\d/.test(textIn(each));
  // A record may be set in bold, or lack its numbers, but then it still leads to its page.
  if (valueIn(row, 'url') !== undefined || !hasNoDigit(row)) return false;
  const hasWordsOnly = head.name === 'tr' && elementsIn(head).every((cell) => /\p{L}/u.test(textOf(cell)));
  return standsOut(isBold) || (hasWordsOnly && failuresIn(row) > 0 && others.length > 2 && standsOut(hasNoDigit));
}

/** In a table with headers: those again, or a note across all columns that leads nowhere. */
function isNoRowOfTable({ scope: { nodes: [row, further] = [] } }: ReadRow): boolean {
  const cells = row?.name === 'tr' && !further ? headedCells(row) : [];
  const [lone, second] = cells;
  if (!lone) return false;
  if (second) return cells.every(({ header, cell }) => textOf(header) === textOf(cell));
  const columns = elementsIn(lone.header.parent as Element).length;
  return columns > 2 && Number(lone.cell.attribs.colspan) >= columns - 1 && !folderOf(lone.cell);
}

/** A row that sums up the others. */
function isTotal(row: ReadRow, rows: ReadRow[]): boolean {
  const head = headOf(row);
  if (!head || rows.length < 2 || valueIn(row, 'url') !== undefined) return false;
  if (parentOf(head)?.name === 'tfoot') return rows.some((other) => headOf(other)?.parent !== head.parent);
  if (hasOwnName(row, rows, TOTAL_NAME)) return true;
  if (row !== rows.at(-1) || !elementsIn(head).some((cell) => TOTAL_WORD.test(textOf(cell)))) return false;
  // A firm may be called Total, but then its figures are no greater than the others' together.
  const amountIn = (each: ReadRow, name: string): number => {
    const value = valueIn(each, name);
    return isObject(value) ? Number(value.amount) : typeof value === 'number' ? value : Number.NaN;
  };
  const figures = Object.keys(row.readings).filter((name) => !Number.isNaN(amountIn(row, name)));
  const sumOf = (name: string): number => rows.slice(0, -1).reduce((sum, each) => sum + (amountIn(each, name) || 0), 0);
  return !figures.length || figures.some((name) => amountIn(row, name) >= sumOf(name) - 0.01);
}

/** A hidden row that scripts copy and fill. */
function isTemplate(row: ReadRow): boolean {
  const head = headOf(row);
  return !!head && isHidden(head) && (/template|prototype/i.test(namesOf(head)) || PLACEHOLDER.test(textIn(row)));
}

function addressIn(row: ReadRow): URL | undefined {
  const url = valueIn(row, 'url');
  return typeof url === 'string' && URL.canParse(url) ? new URL(url) : undefined;
}

function leavesSite(row: ReadRow): boolean | undefined {
  const url = addressIn(row);
  return url && url.host !== new URL(row.scope.snapshot.url).host;
}

/** All the other rows lead into one folder, and this one does not. */
function leadsAside(row: ReadRow, rows: ReadRow[]): boolean {
  const pathOf = (each: ReadRow): string | undefined => addressIn(each)?.pathname.replace(/[^/]+\/?$/, '');
  const [folder, other] = new Set(rows.filter((each) => each !== row).map(pathOf));
  return rows.length > 3 && folder !== undefined && !other && pathOf(row) !== undefined && pathOf(row) !== folder;
}
