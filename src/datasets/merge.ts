import { type Column, valueAt } from '../contracts/column.js';
import type { DatasetRow } from '../contracts/dataset.js';
import { FAILURES, type FailureCode } from '../contracts/failure.js';
import { isObject, type Json, stableJson } from '../contracts/json.js';
import type { ReadRow } from './reading.js';

/** Beside outages, these say nothing of the value, only that its page could not be had just now. */
const PASSING: FailureCode[] = ['LOGIN_REQUIRED', 'BLOCKED', 'BUDGET', 'CANCELLED'];

/**
 * The row to store. A field in which anything failed keeps its last good value whole, since a new maker's slug
 * beside the old maker's name would be wrong. Undefined for a new row that met an outage: it waits for the next sync,
 * or the end of the outage would pass for a change.
 */
export function merged(
  columns: Column[],
  { data, failures }: Omit<ReadRow, 'doubts'>,
  old?: DatasetRow,
): Omit<DatasetRow, 'key'> | undefined {
  if (!failures.length) return { data, unread: [] };
  if (!old && failures.some(({ code }) => FAILURES[code]?.retry || PASSING.includes(code))) return undefined;
  const failed = columns
    .map(({ name }) => name)
    .filter((name) => failures.some(({ path }) => (path[0] ?? name) === name));
  return {
    data: { ...data, ...Object.fromEntries(failed.map((name) => [name, old?.data[name] ?? null])) },
    unread: failed.filter((name) => old?.data[name] === undefined || old.unread.includes(name)),
  };
}

/** The doubts that would be changes. A value in doubt is taken where there is none to keep, as a query gives it. */
export function doubtedChanges({ data, doubts }: ReadRow, old?: DatasetRow): ReadRow['failures'] {
  return doubts.flatMap(({ code, message, path }) => {
    const column = String(path[0]);
    if (old?.data[column] === undefined || old.unread.includes(column)) return [];
    // Within a list, items may have moved, so the whole of it is compared.
    const index = path.findIndex((step) => typeof step === 'number');
    const [was, is] = [old.data, data].map((row) =>
      valueAt(row, (index < 0 ? path : path.slice(0, index)) as string[]),
    );
    if (stableJson(was ?? null) === stableJson(is ?? null)) return [];
    return {
      code,
      path,
      message: `${message} The stored value stays until that is settled, by an answer or a selector.`,
    };
  });
}

/** Whether a user would call two rows the same. 64.50 is 64.5, and a column that is missing is null. */
export function isSame(columns: Column[], one: Json | undefined, other: Json | undefined): boolean {
  if (!isObject(one) || !isObject(other)) return stableJson(one ?? null) === stableJson(other ?? null);
  return columns.every((column) => column.isIncidental || isSameValue(column, one[column.name], other[column.name]));
}

function isSameValue(column: Column, one: Json = null, other: Json = null): boolean {
  if (one === other) return true;
  if (Array.isArray(one) && Array.isArray(other))
    return one.length === other.length && one.every((item, at) => isSameValue(column, item, other[at]));
  if (column.fields) return isSame(column.fields, one, other);
  const write =
    column.type === 'Decimal' ? (value: Json) => String(value).replace(/\.0*$|(\.\d*?)0+$/, '$1') : stableJson;
  return write(one) === write(other);
}
