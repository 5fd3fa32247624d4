import { isRecord } from '../../format.js';

/** An entry of `Dataset.columns`. */
export interface Column {
  name: string;
  type: string;
  lists: number;
  values?: string[];
  fields?: Column[];
  isIncidental?: boolean;
}

/** A field that a filter can name, such as `price.amount`. */
export interface Leaf extends Column {
  path: string[];
}

const TEXTS = ['String', 'ID', 'URL', 'Enum'];

export const isNumber = ({ type, lists }: Column): boolean =>
  !lists && ['Int', 'SafeInt', 'Float', 'Decimal'].includes(type);

/** `stored` has no field whose name GraphQL keeps for itself. */
export const shownIn = (columns: Column[] = []): Column[] => columns.filter(({ name }) => !name.startsWith('__'));

export function leavesOf(columns: Column[], above: string[] = []): Leaf[] {
  return shownIn(columns).flatMap((column): Leaf[] => {
    const { type, lists, fields } = column;
    const path = [...above, column.name];
    if (fields) return lists ? [] : leavesOf(fields, path);
    return type === 'JSON' || lists > Number(TEXTS.includes(type)) ? [] : [{ ...column, name: path.join('.'), path }];
  });
}

/** What a click on a column's heading sorts by: a price by its amount. */
export function sortLeafOf(column: Column): Leaf | undefined {
  const leaves = leavesOf([column]).filter(({ lists }) => !lists);
  return leaves.find(isNumber) ?? leaves[0];
}

export function valueAt(row: unknown, path: string[]): unknown {
  return path.reduce((value, name) => (isRecord(value) ? value[name] : undefined), row);
}
