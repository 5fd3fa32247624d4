// Looks for an answer's values on its page, in another thread where that is heavy.

import type { Failure } from '../../../contracts/failure.js';
import type { Field, ValueContext } from '../../../contracts/field.js';
import { filterEntries, type Json, type JsonObject } from '../../../contracts/json.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import type { Subject } from '../../../contracts/source.js';
import { findValue } from '../../induce/find.js';
import { induce } from '../../induce/induce.js';
import { markOf, marksOf } from '../../page/markup.js';
import { collapse, lineOf, pageText } from '../../page/text.js';
import { threadedIfHeavy } from '../../page/threads/pool.js';
import { excuseOf } from '../examples/excuse.js';

/** The share of its kinds of element that a page has in common with another of the same design. */
const SAME_DESIGN = 0.6;

/** What it takes to look for an operation's values. */
export interface Sought {
  fields: Field[];
  settings?: ValueContext;
}

export function soughtBy({ source, operation }: Subject): Sought {
  return { fields: operation.shape.fields, settings: source.values };
}

/** That a page has no value, or a yes or a no, cannot be looked for. */
export function isOnPage(snapshot: Snapshot, { fields, settings }: Sought, name: string, given: Json): boolean {
  const field: Field = fields.find((each) => each.name === name) ?? { name, type: { kind: 'json' }, optional: true };
  const items = [given ?? []].flat().filter((item) => typeof item !== 'boolean');
  const { kind } = field.type.kind === 'array' ? field.type.of : field.type;
  return (
    kind === 'object' ||
    items.every((item) => {
      const { elements, json } = findValue({ snapshot }, field, item, settings);
      return elements.length + json.length > 0;
    })
  );
}

export const WORK = {
  /** For each record, the names of the values that are nowhere on the page. */
  lacking: (snapshot: Snapshot, sought: Sought, records: JsonObject[]): string[][] =>
    records.map((record) =>
      Object.keys(record).filter((name) => !isOnPage(snapshot, sought, name, record[name] ?? null)),
    ),

  /** Whether each of the record's values is a stretch of the page's text, which can run over several blocks. */
  isText: (snapshot: Snapshot, record: JsonObject): boolean =>
    Object.values(record).every(
      (value) => typeof value === 'string' && collapse(pageText(snapshot)).includes(collapse(value)),
    ),

  /** The fault of the first of the `unread` values that the page lacks, and the page's own if that is the cause. */
  missing(
    snapshot: Snapshot,
    sought: Sought,
    record: JsonObject,
    unread: string[],
  ): { failure: Failure; field?: string; excuse?: Failure } | undefined {
    const { fields, settings } = sought;
    const values = filterEntries(
      record,
      (value, name) => unread.includes(name) && !isOnPage(snapshot, sought, name, value),
    );
    // The learner can make a value of several parts, so it has the last word.
    const { problems } = induce({
      fields: fields.filter(({ name }) => name in values),
      examples: [{ scope: { snapshot }, values }],
      settings,
    });
    const problem = problems.find(({ kind }) => kind === 'missing');
    return problem && { ...problem, excuse: excuseOf(snapshot, record, fields, settings) };
  },

  /** Whether the second page has the markup that holds the records on the first, and most of the rest. */
  isOfDesign([snapshot, other]: [Snapshot, Snapshot], { fields, settings }: Sought, records: JsonObject[]): boolean {
    const [ours, theirs] = [[...marksOf(snapshot).keys()], marksOf(other)];
    const holders = fields.flatMap((field) =>
      records.flatMap((record) => findValue({ snapshot }, field, record[field.name] ?? null, settings).elements),
    );
    return (
      ours.filter((mark) => theirs.has(mark)).length >= ours.length * SAME_DESIGN &&
      holders.flatMap(lineOf).every((element) => theirs.has(markOf(element, true)))
    );
  },
};

export const onPage = threadedIfHeavy('learn/answers/on-page', WORK, 'learning');
