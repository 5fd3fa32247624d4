import type { Field, ValueContext } from '../../../contracts/field.js';
import type { Json } from '../../../contracts/json.js';
import { stableJson } from '../../../contracts/json.js';
import type { ElementRows, JsonRows, ListRule, RowsRule } from '../../../contracts/list-rule.js';
import type { ListReading, Readings, UnsureRow } from '../../../contracts/reading.js';
import { valuesOf } from '../../../contracts/reading.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import type { Element } from '../../page/dom.js';
import { documentOf, forget } from '../../page/dom.js';
import { jsonDocuments } from '../../page/json-documents.js';
import { collapse, textOf } from '../../page/text.js';
import { placeOn } from '../rules/above.js';
import { readRules } from '../rules/read-rules.js';
import type { Scope } from '../rules/scope.js';
import { listed, nestedElements, nestedItems } from '../rules/tree.js';
import { withoutBorrowed } from './borrowed.js';
import { crowdedIn } from './crowded.js';
import { withCutsMarked, withoutCutValues } from './cut-short.js';
import { areSuggestions, looksEmpty, reportsError } from './empty.js';
import { laidOut } from './layouts.js';
import type { Leftover } from './leftovers.js';
import { leftoversOf, possibleRows, ROW, readFeatures } from './leftovers.js';
import { nextPageOf } from './next-page.js';
import { dressed, elementRows, holderOf, holdsNoRows, jsonRows, type ListPage, withSiblings } from './rows.js';
import type { ReadRow } from './strangers.js';
import { hasValues, withoutStrangers } from './strangers.js';

export interface ListOptions {
  settings?: ValueContext;
  /** Each row has a page of its own, which supplies what the row cuts short. */
  hasDetail?: boolean;
  /** The author wrote the selector for the rows, so nothing else is taken for one. */
  isWritten?: boolean;
  /** Has the last word on a row, as an author's own selectors do. */
  amend?: (learned: Readings, row: Scope) => Readings;
}

/** The rows that a rule finds on a page, before any field is read. */
export interface FoundRows extends ListPage {
  scopes: Scope[];
  css?: string;
  /** There are none, and the page shows that this is so. */
  empty: boolean;
}

const LONGEST_START = 120;

export function readList(rule: ListRule, fields: Field[], snapshot: Snapshot, options: ListOptions = {}): ListReading {
  const found = findRows(rule.rows, snapshot);
  if (found.empty) return { state: 'found', rows: [] };
  const readRow = (scope: Scope): ReadRow => {
    const learned = readRules(rule.rules, fields, scope, options.settings);
    const readings = options.amend?.(learned, scope) ?? learned;
    // What was worked out for a row is many times its size.
    forget(scope);
    return { scope, readings };
  };
  const matched = found.scopes.map(readRow);
  const others = possibleRows(readLeftovers(rule.rows, matched, readRow));
  const taken = options.isWritten
    ? []
    : others.filter(({ confidence, readings }) => confidence >= ROW.sure && hasValues(readings));
  const unsure: UnsureRow[] = others
    .filter((other) => !taken.includes(other))
    .map(({ head, readings, confidence }) => ({
      values: valuesOf(readings),
      text: startOf(collapse(textOf(head))),
      confidence,
    }));
  unsure.push(...crowdedIn(matched, fields, rule.rules, options.settings));
  const placeOf = ({ scope }: ReadRow): number => placeOn(scope.snapshot, scope.original as Element);
  const read = taken.length ? [...matched, ...taken].sort((a, b) => placeOf(a) - placeOf(b)) : matched;
  const rows = withoutBorrowed(withoutStrangers(read), fields, rule.rules).map(({ scope, readings }) =>
    options.hasDetail ? withoutCutValues(readings, fields, scope) : withCutsMarked(readings),
  );
  const readable = rows.filter((row) => !Object.keys(row).length || hasValues(row)).length;
  if (readable && readable * 2 >= found.count) {
    const page = { ...found, count: read.length, elements: [...found.elements, ...others.map(({ head }) => head)] };
    return {
      state: 'found',
      rows,
      ...(unsure.length > 0 && { unsure }),
      next: nextPageOf(page, rule.paging),
      rowsCss: found.css,
    };
  }
  if (!readable && looksEmpty(snapshot, found.css)) return { state: 'found', rows: [] };
  const cause = found.count
    ? `${found.count - readable} of the ${found.count} rows on ${snapshot.url} do not show the learned fields.`
    : `No row on ${snapshot.url} matches ${describeRows(rule.rows)}, and the page does not say that the list is empty.`;
  return {
    state: 'failed',
    failure: { code: 'DRIFT', message: cause, hint: 'If the site has changed, learn the list again.' },
  };
}

/** It ends where a word does, so that it can be found on its page again. */
function startOf(text: string): string {
  return text.length > LONGEST_START ? text.slice(0, LONGEST_START).replace(/ \S*$/, '') : text;
}

/** What is left over beside the rows, each read as a row is. */
export function readLeftovers(
  rule: RowsRule,
  rows: ReadRow[],
  readRow: (scope: Scope) => ReadRow,
): (Leftover & ReadRow)[] {
  const snapshot = rows[0]?.scope.snapshot;
  if (!snapshot || !('css' in rule) || rule.level) return [];
  const parts = rows.map(({ scope: { original, nodes = [] } }) =>
    original && nodes.length === 1 ? [original] : nodes,
  );
  const leftovers = leftoversOf(parts, rule, snapshot);
  const known = new Set(leftovers.length ? rows.map(({ readings }) => stableJson(valuesOf(readings))) : []);
  const heads = new Set(
    leftovers.map(({ head }) => head).filter(({ name }) => name === parts[0]?.[rule.before ?? 0]?.name),
  );
  return leftovers.map(({ head, features }) => {
    const nodes = rule.before || rule.after ? withSiblings(head, rule, heads) : [dressed(head, rule.css)];
    const row = readRow({ snapshot, nodes, original: nodes.length > 1 ? nodes[0] : head });
    return { ...row, head, features: { ...features, ...readFeatures(row.readings, known) } };
  });
}

export function describeRows(rows: RowsRule): string {
  return 'css' in rows
    ? `${rows.css}${rows.layout ? ` (by ${rows.layout})` : ''}${rows.level ? ' at any depth' : ''}`
    : `json ${[rows.source, rows.path.join('.')].filter(Boolean).join(' ')}`;
}

export function findRows(rule: RowsRule, snapshot: Snapshot): FoundRows {
  return 'css' in rule ? findElementRows(rule, laidOut(snapshot, rule.layout)) : findJsonRows(rule, snapshot);
}

function findElementRows(rule: ElementRows, snapshot: Snapshot): FoundRows {
  const none = { snapshot, scopes: [], elements: [], count: 0, empty: false };
  if (snapshot.kind !== 'html' && snapshot.kind !== 'xml') return none;
  for (const css of [rule.css, ...(rule.otherwise ?? [])]) {
    const rows = elementRows(documentOf(snapshot), rule, css);
    const [head] = rows.flat();
    if (head && !rule.ignoreNotice && areSuggestions(snapshot, head)) return { ...none, empty: true };
    if (rows.length) {
      const scopes = rule.level
        ? listed(nestedElements(snapshot, rows.flat(), rule.level), rule.trees)
        : rows.map((nodes) => ({
            snapshot,
            original: nodes[0],
            nodes: rule.alike ? nodes.map((row) => dressed(row, css)) : nodes,
          }));
      return {
        ...none,
        // A browser's page has not been rewritten.
        css: css.includes('list-row') ? undefined : css,
        scopes,
        elements: rows.flat(),
        count: scopes.length,
      };
    }
    // Asked before a looser selector is, which could take an empty page's suggestions for its rows.
    if (css === rule.css && looksEmpty(snapshot, css)) return { ...none, empty: true };
  }
  return none;
}

function findJsonRows(rule: JsonRows, snapshot: Snapshot): FoundRows {
  const documents = jsonDocuments(snapshot).filter(({ source }) => source === rule.source);
  const holds = (json: Json): boolean => jsonRows(json, rule).length > 0;
  const json = documents.map(({ value }) => value).find(holds);
  const items = json === undefined ? [] : jsonRows(json, rule);
  const emptied = documents.some(({ value }) => holdsNoRows(value, rule) && !reportsError(value));
  const empty =
    !items.length && snapshot.status < 400 && (emptied || (snapshot.kind === 'html' && looksEmpty(snapshot)));
  return {
    snapshot,
    json,
    path: rule.path,
    around: json === undefined || snapshot.kind === 'json' ? json : holderOf(json, rule),
    scopes: rule.children
      ? listed(nestedItems(snapshot, items, rule.children), rule.trees)
      : items.map((item) => ({ snapshot, item })),
    elements: [],
    count: items.length,
    empty,
  };
}
