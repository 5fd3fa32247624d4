import { entryOf } from '../../../contracts/entry-of.js';
import type { Field, ValueContext } from '../../../contracts/field.js';
import type { Json, JsonObject } from '../../../contracts/json.js';
import type { ElementRows, Layout, RowsRule } from '../../../contracts/list-rule.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { documentOf, type Element } from '../../page/dom.js';
import { lineOf, parentOf, textOf } from '../../page/text.js';
import { ordinaryMarks } from '../../read/list/adverts.js';
import { kindsOf } from '../../read/list/boxes.js';
import { areSuggestions } from '../../read/list/empty.js';
import { laidOut } from '../../read/list/layouts.js';
import { findRows } from '../../read/list/read-list.js';
import { digestOfRow, isAdvert, withAlike } from '../../read/list/rows.js';
import type { Scope } from '../../read/rules/scope.js';
import { findValue } from '../find.js';
import { jsonListsIn, narrowed } from './json-rows.js';
import { locateKinds } from './locate-kinds.js';
import type { LocatedRows, Sighting } from './locate-rows.js';
import { disowning } from './not-rows.js';
import { nearSelector, selectorsFor } from './row-selector.js';

/** Some of the rows of one page, as a person saw them. */
export interface ListExample {
  snapshot: Snapshot;
  records: JsonObject[];
  /** Things on the page that are not rows, each by some of its values. */
  notRecords?: JsonObject[];
}

export interface ExampleRow {
  scope: Scope;
  values: JsonObject;
}

/** One way to find the rows, and which of them the examples are. */
export interface RowsFound {
  rule: RowsRule;
  examples: ExampleRow[];
  /** The rows that are not examples. */
  others: Scope[];
}

export interface Lesson {
  fields: Field[];
  examples: ListExample[];
  settings?: ValueContext;
  /** The page after the examples'. */
  later?: Snapshot;
}

const ITEMS_SEARCHED = 500;
const MOST_KINDS = 6;

export function rowsInElements({ fields, examples, settings, later }: Lesson, layout?: Layout): RowsFound | undefined {
  const pages = examples.flatMap(({ snapshot: given, records }) => {
    const snapshot = laidOut(given, layout);
    if (snapshot.kind !== 'html' && snapshot.kind !== 'xml') return [];
    const located = locateKinds(records.map((record) => sight({ snapshot }, fields, record, settings)));

    const kept = located && later ? withoutFixtures(located, later) : located;
    return kept
      ? {
          snapshot,
          records,
          located: kept,
          fixtures: located?.heads.filter((head) => !kept.heads.includes(head)) ?? [],
        }
      : [];
  });
  // A page with one row says less about where rows are than a page with many.
  const telling = pages.some(({ located }) => located.heads.length > 1)
    ? pages.filter(({ located }) => located.heads.length > 1)
    : pages;
  const isOneKind = new Set(telling.flatMap(({ located }) => located.heads.map(({ name }) => name))).size === 1;
  const exact = (isOneKind && ruleFor(telling)) || unionOf(telling);
  if (!exact) return undefined;
  const near =
    exact.css.includes(':nth-of-type') &&
    nearSelector(telling.map(({ snapshot, located }) => ({ document: documentOf(snapshot), elements: located.heads })));
  const notTexts = pages.flatMap(({ fixtures }) => fixtures.map(digestOfRow));
  const plain = {
    ...exact,
    ...(near && { otherwise: [...(exact.otherwise ?? []), near] }),
    ...(notTexts.length > 0 && { notTexts }),
  };
  const known = pages.flatMap(({ located }) => located.examples.flatMap((head) => head ?? []));
  const rule = examples.reduce<ElementRows>((narrowed, { snapshot: given, notRecords = [] }) => {
    const snapshot = laidOut(given, layout);
    return notRecords.reduce<ElementRows>(
      (at, record) => disowning(at, sight({ snapshot }, fields, record, settings), known, snapshot),
      narrowed,
    );
  }, plain);
  const found: RowsFound = { rule: { ...(layout && { layout }), ...rule }, examples: [], others: [] };
  for (const { snapshot, records, located } of pages) {
    for (const scope of findRows(rule, snapshot).scopes) {
      const values = records.find((_, index) => holds(scope, located.examples[index]));
      if (values) found.examples.push({ scope, values });
      else found.others.push(scope);
    }
  }
  return found.examples.length ? found : undefined;
}

/** A box of like rows that the next page shows again, word for word, stands beside the list. */
function withoutFixtures(located: LocatedRows, later: Snapshot): LocatedRows {
  const text = textOf(documentOf(later));
  const own = located.examples.flatMap((head) => head ?? []);
  // A list that grows still shows all that it did.
  if (own.every((head) => text.includes(textOf(head)))) return located;
  const isFixed = ({ parent }: Element): boolean =>
    !!parent && !own.some((head) => head.parent === parent) && text.includes(textOf(parent));
  return { ...located, heads: located.heads.filter((head) => !isFixed(head)) };
}

function holds({ nodes = [] }: Scope, element: Element | undefined): boolean {
  return element !== undefined && lineOf(element).some((at) => nodes.includes(at));
}

function ruleFor(pages: { snapshot: Snapshot; located: LocatedRows }[]): ElementRows | undefined {
  const ordinary = [...new Set(pages.flatMap(({ located }) => ordinaryMarks(located.heads, located.examples)))];
  const targets = pages.map(({ snapshot, located }) => ({
    document: documentOf(snapshot),
    elements: located.heads.filter((head) => !isAdvert(head, ordinary)),
  }));
  const selectors = selectorsFor(targets, ordinary);
  const before = Math.max(...pages.map(({ located }) => located.before));
  const after = Math.max(...pages.map(({ located }) => located.after));
  const ignoreNotice = pages.some(({ snapshot, located }) => areSuggestions(snapshot, located.heads[0] as Element));
  const alike =
    !before &&
    !after &&
    targets.every(({ elements }) =>
      withAlike(elements).every((row) => elements.includes(row) || isAdvert(row, ordinary)),
    );
  return (
    selectors && {
      ...selectors,
      ...(alike && /[.[]/.test(selectors.css.split(' ').at(-1) ?? '') && { alike }),
      ...(before && { before }),
      ...(after && { after }),
      ...(ordinary.length > 0 && { ordinary }),
      ...(ignoreNotice && { ignoreNotice }),
    }
  );
}

/** For rows that no one selector finds: one for each page's, or for each kind's, all together. */
function unionOf(pages: { snapshot: Snapshot; located: LocatedRows }[]): ElementRows | undefined {
  const rules = pages.flatMap(({ snapshot, located }) => {
    const whole =
      pages.length > 1 &&
      located.heads.every(({ name }) => name === located.heads[0]?.name) &&
      ruleFor([{ snapshot, located }]);

    const groups = [pathOf, parentOf, (head: Element) => kindsOf(head).join()]
      .map((kindOf) => groupedBy(located.heads, kindOf))
      .find(({ length }) => length > 1) ?? [located.heads];
    return (
      whole ||
      groups.slice(0, MOST_KINDS).flatMap((heads) => ruleFor([{ snapshot, located: { ...located, heads } }]) ?? [])
    );
  });
  const [first] = rules;
  return first && { ...first, css: [...new Set(rules.map(({ css }) => css))].join(', '), otherwise: undefined };
}

function pathOf(element: Element): string {
  return lineOf(element)
    .map(({ name }) => name)
    .join();
}

function groupedBy(heads: Element[], kindOf: (head: Element) => unknown): Element[][] {
  const kinds = new Map<unknown, Element[]>();
  for (const head of heads) entryOf(kinds, kindOf(head), () => []).push(head);
  return [...kinds.values()];
}

function knownValues(fields: Field[], record: JsonObject): [Field, Json][] {
  return fields.flatMap((field): [Field, Json][] => {
    const value = record[field.name];
    if (value === undefined || value === null || typeof value === 'boolean') return [];
    if (field.type.kind !== 'array' || !Array.isArray(value)) return [[field, value]];
    return value.length ? [[{ ...field, type: field.type.of }, value[0] as Json]] : [];
  });
}

function sight(scope: Scope, fields: Field[], record: JsonObject, settings?: ValueContext): Sighting {
  return knownValues(fields, record)
    .map(([field, value]) => innermost(findValue(scope, field, value, settings).elements.filter(isInBody)))
    .filter((places) => places.length);
}

/** Whether the page's body has all of an example's values, in one row or not. */
export function isShown(snapshot: Snapshot, record: JsonObject, { fields, settings }: Lesson): boolean {
  const shown = fields.filter(({ type }) => type.kind !== 'url');
  return sight({ snapshot }, shown, record, settings).length === knownValues(shown, record).length;
}

function innermost(elements: Element[]): Element[] {
  const outer = new Set(elements.flatMap((element) => lineOf(element).slice(1)));
  return elements.filter((element) => !outer.has(element));
}

function isInBody(element: Element): boolean {
  return !lineOf(element).some(({ name }) => name === 'head' || name === 'script');
}

export function rowsInJson(lesson: Lesson): RowsFound | undefined {
  const [first] = lesson.examples;
  if (!first) return undefined;
  const [best] = jsonListsIn(first.snapshot)
    .filter(({ items }) => mayHold(items, first.records))
    .map((list) => {
      const rows = match(
        list.items.map((item) => ({ snapshot: first.snapshot, item })),
        first.records,
        lesson,
      );
      return { list, rows, shown: rows.reduce((sum, row) => sum + row.shown, 0) };
    })
    .sort(
      (a, b) =>
        b.rows.length - a.rows.length ||
        b.shown - a.shown ||
        b.list.items.length - a.list.items.length ||
        a.list.rule.path.length - b.list.rule.path.length,
    );
  if (!best?.rows.length) return undefined;
  const { rule } = narrowed(
    best.list,
    best.rows.map(({ scope }) => scope.item as Json),
  );
  return rowsUnder(rule, lesson);
}

/** Which of the rows that a rule finds the examples are. With `isWhole`, an example must have all its values in its row. */
export function rowsUnder(rule: RowsRule, lesson: Lesson, isWhole = false): RowsFound | undefined {
  const found: RowsFound = { rule, examples: [], others: [] };
  for (const { snapshot, records } of lesson.examples) {
    const { scopes } = findRows(rule, snapshot);
    const rows = match(scopes, records, lesson).filter(
      ({ values, shown }) => !isWhole || shown === knownValues(lesson.fields, values).length,
    );
    found.examples.push(...rows);
    found.others.push(...scopes.filter((scope) => !rows.some((row) => row.scope === scope)));
  }
  return found.examples.length ? found : undefined;
}

/** Gives each record the row that shows most of its values. */
function match(
  scopes: Scope[],
  records: JsonObject[],
  { fields, settings }: Lesson,
): (ExampleRow & { shown: number })[] {
  const free = new Set(scopes.slice(0, ITEMS_SEARCHED));
  return records.flatMap((values) => {
    const known = knownValues(fields, values);
    let best: (ExampleRow & { shown: number }) | undefined;
    for (const scope of free) {
      const places = known.map(([field, value]) => findValue(scope, field, value, settings));
      const shown = places.filter(({ elements, json }) => elements.length || json.length).length;
      if (shown > (best?.shown ?? 0)) best = { scope, values, shown };
      if (shown === known.length) break;
    }
    if (best) free.delete(best.scope);
    return best ?? [];
  });
}

/** A quick look, since a page's state can hold hundreds of arrays. */
function mayHold(items: Json[], records: JsonObject[]): boolean {
  const text = JSON.stringify(items).toLowerCase();
  const words = records.flatMap((record) =>
    Object.values(record).flatMap(
      (value) =>
        JSON.stringify(value)
          .toLowerCase()
          .match(/[\p{L}\d]{2,}/gu) ?? [],
    ),
  );
  return !words.length || words.filter((word) => text.includes(word)).length * 3 >= words.length;
}
