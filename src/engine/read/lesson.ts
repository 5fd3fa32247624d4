import type { Field } from '../../contracts/field.js';
import { digest } from '../../contracts/json.js';
import type { RowIdentity } from '../../contracts/list-rule.js';
import type { Recipe } from '../../contracts/recipe.js';
import {
  isTaughtByRows,
  lookupOf,
  mayRead,
  type Operation,
  type Source,
  type Subject,
} from '../../contracts/source.js';
import { memoize } from '../page/dom.js';

/** The lists whose rows are this operation's records. */
export function listsOf(source: Source, { shape, byKey }: Operation): Operation[] {
  if (!byKey) return [];
  return Object.values(source.operations).filter((other) => other.kind === 'list' && other.shape.name === shape.name);
}

/** The examples that teach an operation: its own, or with no other way to its page, the rows of its lists. */
function teachersOf(source: Source, operation: Operation): Operation[] {
  if (operation.examples.length) return [operation];
  const hasWay = operation.api || operation.batch || Object.keys(operation.read).length;
  return hasWay ? [] : listsOf(source, operation).filter(({ examples }) => examples.length);
}

/** The fields to learn from examples. A selector that the author wrote needs no learning. */
export function fieldsToLearn(source: Source, operation: Operation): Field[] {
  const records = teachersOf(source, operation).flatMap(({ examples }) =>
    examples.flatMap((example) => example.records),
  );
  const { shape, read, byKey } = operation;
  // A lookup is given its key and its address.
  const isGiven = (name: string): boolean => byKey && (name === shape.key || (name === 'url' && !shape.schemas.url));
  // Where rows are not written, the values of any field help to find them.
  const isWritten = (name: string): boolean =>
    name in read && (operation.kind !== 'list' || operation.rows !== undefined);
  const shown = (name: string): boolean => records.some((record) => name in record);
  const listed = listsOf(source, operation).flatMap(({ examples }) => examples.flatMap((example) => example.records));
  if (!records.length) return [];
  return shape.fields.filter(
    ({ name, inferred }) =>
      !inferred && !isWritten(name) && !isGiven(name) && (shown(name) || listed.some((record) => name in record)),
  );
}

export function learnsFromExamples(source: Source, operation: Operation): boolean {
  const { kind, rows, examples } = operation;
  if (kind === 'action') return false;
  return fieldsToLearn(source, operation).length > 0 || (kind === 'list' && !rows && examples.length > 0);
}

/** A list with examples goes on without being told how, even if selectors read all of its values. */
export function findsOwnPaging({ next, examples }: Operation): boolean {
  return next === undefined && examples.length > 0;
}

/** Stands for a list's rows among the names of fields. */
export const ROWS = '*';

/** Whether a row's own page can supply what the row cuts short. */
export function hasDetail(source: Source, { shape }: Operation): boolean {
  const lookup = lookupOf(source, shape);
  return (
    lookup !== undefined &&
    shape.fields.some(({ name }) => mayRead(lookup, name) || isTaughtByRows(source, lookup, name))
  );
}

/** The fields that a row's own page gives with no help from the row. */
export function fieldsInDetail(source: Source, { shape }: Operation): string[] {
  const lookup = lookupOf(source, shape);
  const shown = lookup?.examples.flatMap(({ records }) => records.flatMap(Object.keys)) ?? [];
  const names = shape.fields.map(({ name }) => name).filter((name) => name !== shape.key && name !== 'url');
  return names.filter((name) => shown.includes(name) || (lookup && mayRead({ ...lookup, examples: [] }, name)));
}

/** Changes when a recipe would have to. It leaves the origin out, so that a recipe serves a mirror too. */
export function lessonOf(source: Source, operation: Operation): string {
  const fields = fieldsToLearn(source, operation).map(({ name, type, optional }) => ({ name, type, optional }));
  const { examples, rows, render, form } = operation;
  const taught = JSON.stringify([fields, examples, rows, render, source.values, ...(form ? [form] : [])]);
  return digest(JSON.parse(taught.replace(/https?:\/\/[^/"\\]+/g, '')), 12);
}

/** The lessons of the lists whose example rows teach a record a field that its own examples do not show. */
export function rowLessonsOf(source: Source, record: Operation): string[] {
  const shows = ({ examples }: Operation, field: string): boolean =>
    examples.some(({ records }) => records.some((values) => field in values));
  const fromRows = fieldsToLearn(source, record).filter(({ name }) => !shows(record, name));
  return listsOf(source, record)
    .filter((list) => fromRows.some(({ name }) => shows(list, name)))
    .map((list) => lessonOf(source, list));
}

/** Whether a recipe was learned for the fields and examples that the source has now. */
export function isCurrent({ lesson, rowLessons = [] }: Recipe, { source, operation }: Subject): boolean {
  return (
    lesson === lessonOf(source, operation) && rowLessons.every((each) => rowLessonsOf(source, operation).includes(each))
  );
}

/** How a list's row leads to its own page, unless the author's selectors say so. */
export function identityOf({ shape: { key, template }, read }: Operation): RowIdentity | undefined {
  return key === undefined || key in read || 'url' in read ? undefined : { key, template };
}

/** The operations that are read from pages, by what was learned or by selectors. */
export function pageOperationsOf(source: Source): Operation[] {
  return Object.values(source.operations).filter(
    (operation) =>
      learnsFromExamples(source, operation) || (operation.kind !== 'action' && Object.keys(operation.read).length > 0),
  );
}

/** How the author has said to read an operation. Fields may come and go. It leaves the origin out, so that a promoted change serves a mirror too. */
export const basisOf = memoize(({ read, rows, next, url, examples, objective, form }: Operation): string => {
  const written = JSON.stringify({ read, rows, next, url, examples, objective, form });
  return digest(JSON.parse(written.replace(/https?:\/\/[^/"\\]+/g, '')), 12);
});
