import { stringify } from 'csv-stringify/sync';
import { valueAt } from '../contracts/column.js';
import { isObject, type Json } from '../contracts/json.js';
import type { RunRecord } from '../contracts/run.js';
import type { Result } from './reply.js';
import type { Selected } from './selected.js';

type Row = Record<string, Json | undefined>;
type Path = (string | number)[];

/** A spreadsheet would run a cell that starts so. A plain number is no formula. */
const FORMULA = /^(\s*[=+\-@＝＋－＠]|[\t\r])/;
const NUMBER = /^-?\d+(\.\d+)?$/;

export function cell(value: Json | undefined): string {
  const text = value === null || value === undefined ? '' : typeof value === 'string' ? value : JSON.stringify(value);
  return FORMULA.test(text) && !NUMBER.test(text) ? `'${text}` : text;
}

function toCsv(rows: Row[], known: string[] = []): string {
  const columns = [...new Set([...known, ...rows.flatMap(Object.keys)])];
  // An empty line would be skipped by most readers, and its row lost.
  return stringify([columns.map(cell), ...rows.map((row) => columns.map((column) => cell(row[column])))], {
    quoted_empty: columns.length === 1,
  });
}

/** Nested objects become dotted columns. A list stays JSON in its cell. */
function flatten(value: Json | undefined, name = ''): Row {
  if (!isObject(value)) return value === null || value === undefined ? {} : { [name || 'value']: value };
  return Object.assign(
    {},
    ...Object.entries(value).map(([key, inner]) => flatten(inner, name ? `${name}.${key}` : key)),
  );
}

/** One row for each run; or, when every output is an object with a single array, one for each item. */
export class RunsTable {
  private byItem = true;
  private readonly columns = { ofItems: new Set(Object.keys(aboutRun())), ofRuns: new Set(Object.keys(aboutRun())) };

  /** Every run must pass here before the first line is written. */
  survey(run: RunRecord): void {
    this.byItem &&= run.output === undefined || run.output === null || itemsOf(run.output) !== undefined;
    const add = (names: Set<string>, byItem: boolean): void => {
      for (const name of rowsOfRun(run, byItem).flatMap(Object.keys)) names.add(name);
    };
    if (this.byItem) add(this.columns.ofItems, true);
    add(this.columns.ofRuns, false);
  }

  header(): string {
    return stringify([this.names.map(cell)]);
  }

  lines(run: RunRecord): string {
    const { names } = this;
    return stringify(rowsOfRun(run, this.byItem).map((row) => names.map((name) => cell(row[name]))));
  }

  private get names(): string[] {
    return [...(this.byItem ? this.columns.ofItems : this.columns.ofRuns)];
  }
}

export function runsToCsv(runs: RunRecord[]): string {
  const table = new RunsTable();
  for (const run of runs) table.survey(run);
  return table.header() + runs.map((run) => table.lines(run)).join('');
}

function itemsOf(output: Json): Json[] | undefined {
  const [only, other] = isObject(output) ? Object.values(output) : [];
  return Array.isArray(only) && other === undefined ? only : undefined;
}

function rowsOfRun(run: RunRecord, byItem: boolean): Row[] {
  const about = aboutRun(run);
  const items = (byItem && itemsOf(run.output ?? null)) || [run.output];
  return (items.length ? items : [null]).map((item) => {
    const values = Object.entries(flatten(item)).map(([name, value]) => [
      name in about ? `output.${name}` : name,
      value,
    ]);
    return { ...about, ...Object.fromEntries(values) };
  });
}

function aboutRun(run?: RunRecord): Row {
  return {
    runId: run?.id,
    status: run?.status,
    createdAt: run && new Date(run.createdAt).toISOString(),
    source: run?.request.source,
    operation: run?.request.operation,
    requestUrl: run?.request.url,
    tier: run?.tier,
    failureCode: run?.failure?.code,
    failureMessage: run?.failure?.message,
  };
}

/** A list in a query's selection: the keys that lead to it, and those from an item to its record. */
interface List {
  path: string[];
  inner: string[];
  fields: Selected[];
}

/**
 * A header and one row for each node of the query's list, or a single row if it has none. Several lists follow one
 * another under a `list` column. An `errors` column appears if there are any, since a blank must not pass for "no value".
 */
export function resultToCsv(selection: Selected[], { data, errors = [] }: Result): string {
  const found = listsIn(selection, []);
  const lists = found.length ? found : [singleRecord(selection)];
  const unplaced = new Set(errors);
  const messages = (at: Path): string | undefined => {
    const own = [...unplaced].filter(({ path }) => at.every((step, index) => path?.[index] === step));
    for (const error of own) unplaced.delete(error);
    return [...new Set(own.map(({ extensions, message }) => `${extensions.code}: ${message}`))].join('\n') || undefined;
  };

  const rows: Row[] = lists.flatMap(({ path, inner, fields }) => {
    const value = valueAt(data as Json, path);
    const items = found.length ? ((value ?? []) as Json[]) : value ? [value] : [];
    return items.map((item, index) => {
      const problem = messages(found.length ? [...path, index] : path);
      const cells = leavesOf(fields).map((leaf) => [leaf.join('.'), valueAt(item, [...inner, ...leaf])]);
      return {
        ...(lists.length > 1 && { list: path.slice(0, -1).join('.') }),
        ...Object.fromEntries(cells),
        ...(problem && { errors: problem }),
      };
    });
  });
  if (unplaced.size) rows.push({ errors: messages([]) });
  const columns = lists.flatMap(({ fields }) => leavesOf(fields).map((leaf) => leaf.join('.')));
  return toCsv(rows, lists.length > 1 ? ['list', ...columns] : columns);
}

function listsIn(fields: Selected[], path: string[]): List[] {
  const lists = fields.filter(({ isList, children, name }) => isList && children.length && name !== '_provenance');
  const nodes = lists.find(({ name }) => name === 'nodes');
  const own = (nodes ? [nodes] : lists).map(({ key, name, children }): List => {
    const node = name === 'edges' ? children.find((child) => child.name === 'node') : undefined;
    return { path: [...path, key], inner: node ? [node.key] : [], fields: node?.children ?? children };
  });
  return [...own, ...fields.flatMap(({ key, isList, children }) => (isList ? [] : listsIn(children, [...path, key])))];
}

/** The record under the fields that only lead to it. */
function singleRecord(fields: Selected[], path: string[] = []): List {
  const [only, other] = fields;
  return only?.children.length && !only.isList && !other && path.length < 2
    ? singleRecord(only.children, [...path, only.key])
    : { path, inner: [], fields };
}

function leavesOf(fields: Selected[]): string[][] {
  return fields.flatMap(({ key, isList, children }) =>
    isList || !children.length ? [[key]] : leavesOf(children).map((leaf) => [key, ...leaf]),
  );
}
