import { isObject, type Json, type JsonObject } from '../../../contracts/json.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { headedCells } from '../../page/columns.js';
import { contextOf } from '../../page/context.js';
import { all, documentOf, type Element, first, isText } from '../../page/dom.js';
import { elementsIn, isHidden, lineOf, textOf } from '../../page/text.js';
import { isBlank } from '../../page/values/from-text.js';
import { ordinaryMarks } from '../../read/list/adverts.js';
import { kindsOf, standsApart } from '../../read/list/boxes.js';
import { addressOf } from '../../read/list/controls.js';
import { repeatsIn } from '../../read/list/repeats.js';
import { isAdvert } from '../../read/list/rows.js';
import { jsonListsIn } from '../list/json-rows.js';
import { peersOf } from '../list/peers.js';
import { linksIn, rowAddress } from '../list/row-link.js';
import { inItem } from './fields.js';
import { type Guess, guessType, nameFrom, unusedName } from './guess.js';

export interface ProposedList {
  fields: Guess[];
  /** Each row's values as the page writes them; null where it lacks one. */
  records: JsonObject[];
  /** How much of the page's text is in the rows, from 0 to 1. */
  share: number;
}

/** One place within the rows, and what each row has there. */
interface Column {
  name: string;
  basis: string;
  values: Map<number, Json[]>;
}

const MOST_FIELDS = 10;
const BARE_PAGE = 200;
const ROWS_READ = 60;
const LONGEST_VALUE = 300;
const FIELD_WORD =
  /title|name|price|author|date|summary|excerpt|description|categor(y|ies)|tags?|labels?|brand|rating|score|location|company|status|stock|version|size|content|text/;

const STYLE_WORD =
  /^(flex|grid|block|inline|relative|absolute|truncate|rounded|border|bold|italic|small|large|black|white|gr[ae]y|muted|left|right|center|uppercase|underline|group|item|link|wrapper|inner|container)$/;

/** The page's main run of repeated rows, with a guess at their fields. */
export function proposeRows(snapshot: Snapshot): ProposedList | undefined {
  const shown = snapshot.kind === 'html' || snapshot.kind === 'xml' ? inPage(snapshot) : undefined;
  // A page that is next to all script has its rows there, and shows only a menu.
  const isBare = snapshot.kind === 'json' || textOf(documentOf(snapshot)).length < BARE_PAGE;
  const embedded = isBare ? inReply(snapshot) : undefined;
  const proposed = embedded && (!shown || embedded.share > 0.3) ? embedded : shown;
  return proposed?.fields.length ? proposed : undefined;
}

function inReply(snapshot: Snapshot): ProposedList | undefined {
  const weight = (items: Json[]): number => JSON.stringify(items).length;
  const [list] = jsonListsIn(snapshot)
    .filter(({ items }) => items.length > 1 && items.every(isObject))
    .sort((a, b) => weight(b.items) - weight(a.items));
  if (!list) return undefined;
  const items = list.items.slice(0, ROWS_READ) as JsonObject[];
  const columns = new Map<string, Column>();
  for (const [index, item] of items.entries()) {
    for (const { name, value, basis } of inItem(item, 'the reply'))
      if (name) note(columns, name, { name, basis }, index, [value].flat());
  }
  return {
    ...tabulate([...columns.values()], items.length, snapshot),
    share: weight(list.items) / snapshot.body.length,
  };
}

function inPage(snapshot: Snapshot): ProposedList | undefined {
  const document = documentOf(snapshot);
  const groups = repeatsIn(document)
    .map((group) => ({ group, worth: worthOf(group) }))
    .sort((a, b) => b.worth - a.worth);
  const [best] = groups
    .slice(0, 6)
    .map(({ group }) => peersOf(group[0] as Element))
    .map((group) => ({ group, worth: worthOf(group) }))
    .sort((a, b) => b.worth - a.worth);
  if (!best?.worth) return undefined;
  const ordinary = ordinaryMarks(best.group);
  const alike = best.group.filter((row) => !isAdvert(row, ordinary));
  // Among rows that all lead somewhere, a first or last one that does not is a header or a total.
  const leads = (row: Element): boolean => linksIn([row]).length > 0;
  const rows = alike.length > 3 && alike.slice(1, -1).every(leads) ? alike.filter(leads) : alike;
  const header = alike[0] !== rows[0] && alike[0]?.name === 'tr' ? alike[0] : undefined;
  const columns = new Map<string, Column>();
  for (const [index, row] of rows.slice(0, ROWS_READ).entries()) noteRow(columns, snapshot, row, index, header);
  const size = (element: Element | undefined): number => (element ? textOf(element).length : 0);
  const share =
    rows.reduce((sum, row) => sum + size(row), 0) /
    Math.max(1, size(first(document, 'main') ?? first(document, 'body')));
  return { ...tabulate([...columns.values()], Math.min(rows.length, ROWS_READ), snapshot), share: Math.min(1, share) };
}

/** Many rows that each say something different, in several parts, and lead somewhere. */
function worthOf(group: Element[]): number {
  const texts = group.map(textOf);
  const lengths = texts.map((text) => text.length).sort((a, b) => a - b);
  const usual = lengths[Math.floor((lengths.length - 1) / 2)] ?? 0;
  const row = group[Math.floor(group.length / 2)] as Element;
  const parts = Math.min(6, all(row, '*').filter(hasOwnText).length);
  const linked = group.filter((each) => linksIn([each]).length).length / group.length;
  const isSection = usual > 1500 || linksIn([row]).length > 15;
  const apart = lineOf(row).slice(1, 4).some(standsApart);
  const count = Math.min(new Set(texts).size, 40) - 1;
  return count * Math.sqrt(Math.min(usual, 200)) * (1 + parts) * (0.5 + linked) * (isSection || apart ? 0.1 : 1);
}

function hasOwnText(element: Element): boolean {
  return element.children.some((child) => isText(child) && /[\p{L}\p{N}]/u.test(child.data));
}

function note(
  columns: Map<string, Column>,
  key: string,
  about: Omit<Column, 'values'>,
  row: number,
  values: Json[],
): void {
  const column = columns.get(key) ?? { ...about, values: new Map() };
  column.values.set(row, [...(column.values.get(row) ?? []), ...values]);
  columns.set(key, column);
}

function noteRow(
  columns: Map<string, Column>,
  snapshot: Snapshot,
  row: Element,
  index: number,
  headers?: Element,
): void {
  const url = rowAddress({ snapshot, nodes: [row] });
  if (url) note(columns, 'url', { name: 'url', basis: "the row's link" }, index, [url]);
  const named = (headers ? elementsIn(headers) : []).map((header, at) => ({
    header,
    cell: elementsIn(row)[at] as Element,
  }));
  const cells = named.length === elementsIn(row).length ? named : row.name === 'tr' ? headedCells(row) : [];
  for (const [at, { header, cell }] of cells.entries()) {
    const about = { name: nameFrom(textOf(header)) ?? 'column', basis: `the column "${textOf(header)}"` };
    const text = valueIn(cell);
    if (!isBlank(text, { kind: 'string' })) note(columns, `cell ${at}`, about, index, [text]);
  }
  if (cells.length) return;
  for (const leaf of leavesOf(row)) {
    const line = lineOf(leaf).slice(0, lineOf(leaf).indexOf(row));
    const key = line
      .map((at) => (at.name === 'td' ? `td${elementsIn(row).indexOf(at)}` : `${at.name}.${kindsOf(at)[0] ?? ''}`))
      .join(' ');
    const link = [...line, row].find(({ name }) => name === 'a');
    const value = leaf.attribs.datetime ?? textOf(leaf);
    note(columns, key, nameOf(line, value, !!link && addressOf(snapshot, link) === url), index, [value]);
  }
}

/** A yes or a no is often an icon, and a row's name often has links to edit or delete it on the lines below. */
function valueIn(cell: Element): string {
  const [line, ...more] = textOf(cell).split('\n');
  const [link, ...actions] = all(cell, 'a[href]');
  if (link && textOf(link) === line && more.length && actions.length > 1) return line;
  return textOf(cell) || (first(cell, 'img[alt=true i], img[alt=false i]')?.attribs.alt ?? '');
}

/** The smallest elements that each hold one value. "By <a>Ann</a>" holds the link's; a sentence holds its own. */
function leavesOf(element: Element): Element[] {
  if (isHidden(element) || /^(svg|button|select|form|del|s)$/.test(element.name)) return [];
  const inner = elementsIn(element).flatMap(leavesOf);
  if (!hasOwnText(element)) return inner;
  const isProse = /^(h[1-6]|p|a)$/.test(element.name) && !first(element, 'time');
  return inner.length && !isProse ? inner : [element];
}

function nameOf(line: Element[], value: string, isRowLink: boolean): Omit<Column, 'values'> {
  const property = line.flatMap(({ attribs }) => attribs.itemprop ?? [])[0];
  if (property && property !== 'url') return { name: nameFrom(property) ?? 'text', basis: 'structured data' };
  if (line.some(({ name }) => /^h[1-6]$/.test(name))) return { name: 'title', basis: 'the heading' };
  const { kind } = guessType('', [value]);
  if (kind === 'money') return { name: 'price', basis: 'its looks' };
  if (kind === 'date' || kind === 'datetime') return { name: 'date', basis: 'its looks' };
  const classes = line.slice(0, 3).flatMap(({ attribs }) => `${attribs.rel ?? ''} ${attribs.class ?? ''}`.split(' '));
  const word = classes
    .map(
      (name) =>
        new RegExp(`(?:^|[-_])(${FIELD_WORD.source})(?:$|[-_](?!inline|\\w\\w$))`).exec(name.toLowerCase())?.[1],
    )
    .find((found) => found && found !== 'text');
  if (word) return { name: word, basis: 'a class name' };
  if (isRowLink && /\p{L}/u.test(value)) return { name: 'title', basis: "the row's link" };
  const own = line
    .slice(0, 2)
    .flatMap(kindsOf)
    .find((name) => /^[a-z]{4,}$/.test(name) && !STYLE_WORD.test(name));
  return own ? { name: own, basis: 'a class name' } : { name: 'text', basis: 'its place' };
}

function tabulate(columns: Column[], count: number, snapshot: Snapshot): Omit<ProposedList, 'share'> {
  const fields: Guess[] = [];
  const records: JsonObject[] = Array.from({ length: count }, () => ({}));
  const seen = new Set<string>();
  for (const { name, basis, values } of columns) {
    const texts = [...values.values()].map((each) => each.join('\n'));
    const whole = JSON.stringify([...values]);
    const varies = new Set(texts).size > (name === 'url' ? count * 0.7 : 1);
    const isShort = texts.filter((text) => text.length <= LONGEST_VALUE).length * 2 > texts.length;
    if (values.size < count * 0.4 || !varies || !isShort || seen.has(whole) || fields.length === MOST_FIELDS) continue;
    seen.add(whole);
    const isMany = [...values.values()].some((each) => each.length > 1);
    const shown = records.map((_, index) => (isMany ? (values.get(index) ?? []) : (values.get(index)?.[0] ?? null)));
    const field = unusedName(isMany && /^(tag|label)$/.test(name) ? `${name}s` : name, fields);
    fields.push({
      name: field,
      type: guessType(name, shown, contextOf(snapshot)),
      optional: !isMany && values.size < count,
      basis,
    });
    for (const [index, record] of records.entries()) record[field] = shown[index] ?? null;
  }
  return { fields, records };
}
