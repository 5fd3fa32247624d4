import { leavesOf, valueAt } from '../contracts/column.js';
import type { Json, JsonObject } from '../contracts/json.js';
import { type Feed, type Plan, refusal } from './plan.js';

/** What tells a dataset's rows apart. */
export interface Key {
  /** One value, or an array of several. `entityKey` is what its list gave. Undefined when the row has none. */
  of(feed: Feed, data: JsonObject, entityKey?: Json): Json | undefined;
  /** The selected fields that it is read from, with dots. Empty when it is the entity's own. */
  names: string[];
  /** The one column that holds it, if there is one. */
  column?: string;
}

/** Throws BAD_INPUT when the rows have no usable key. */
export function keyOf({ feeds, columns }: Plan, given?: string[]): Key {
  const usable = leavesOf(columns.filter(({ isIncidental }) => !isIncidental)).flatMap(({ path, type }) =>
    type === 'JSON' ? [] : path.join('.'),
  );
  const hint = `Give "key" the fields that tell one row from another. The document selects: ${usable.join(', ')}.`;
  const keyless = feeds.find(({ kind, shape }) => kind !== 'record' && !(kind === 'list' && shape?.key));
  const names = given ?? (keyless && usable.includes('url') ? ['url'] : []);
  if (!names.length && (given || keyless))
    throw refusal(given ? '"key" is empty.' : `The rows of ${keyless?.path.join('.')} have no key.`, hint);
  for (const [index, name] of names.entries()) {
    if (names.indexOf(name) < index) throw refusal(`The key has ${name} twice.`, 'Name each field once.');
    if (!usable.includes(name)) throw refusal(`The key ${name} is not a single value that the document selects.`, hint);
  }

  // Two sites may well use the same slug or number, but never the same address.
  const isAddress = names.length
    ? names.includes('url')
    : feeds.every(({ kind, shape }) => kind === 'list' && shape?.key === 'url');
  const groups = new Set(feeds.map(({ group }) => group)).size;
  const isQualified = groups > (isAddress ? new Set(feeds.map(({ root }) => root.name)).size : 1);
  const own = ({ kind, shape, fields }: Feed): string =>
    (kind === 'list' && fields.find(({ name }) => name === shape?.key)?.key) || '';
  const [column, ...others] = new Set(names.length ? names : feeds.map(own));
  const paths = names.map((name) => name.split('.'));
  return {
    names,
    column: isQualified || others.length ? undefined : column || undefined,
    of({ group }, data, entityKey) {
      const values = paths.length ? paths.map((path) => valueAt(data, path) ?? null) : [entityKey ?? null];
      if (values.every((value) => value === null)) return undefined;
      return isQualified ? [group, ...values] : values.length > 1 ? values : values[0];
    },
  };
}
