import { type Field, itemType, type ValueType } from '../../contracts/field.js';
import type { Json, JsonObject } from '../../contracts/json.js';
import { type Reading, type Readings, valuesOf } from '../../contracts/reading.js';
import { stemOf } from '../read/list/cut-short.js';
import { lettersOf, valueKey } from '../read/rules/keys.js';

/** `less`: the first only begins the second, or has only some of its items. */
export type Comparison = 'same' | 'less' | 'different';

/** How what a row shows of a field stands to what the record's own page does. Null is no value. */
export function compare(row: Json, page: Json, type: ValueType): Comparison {
  const keysOf = (value: Json): string[] => [value ?? []].flat().map((item) => valueKey(item, itemType(type)));
  const [ours, theirs] = [keysOf(row), keysOf(page)];
  if (ours.every((key) => theirs.includes(key))) return theirs.every((key) => ours.includes(key)) ? 'same' : 'less';
  if (type.kind !== 'string' || typeof row !== 'string' || typeof page !== 'string') return 'different';
  const [start, whole] = [stemOf(row) ?? row, page].map((text) => lettersOf(valueKey(text, type))) as [string, string];
  if (start === whole) return 'same';
  return whole.startsWith(start) ? 'less' : 'different';
}

/** Neither is the other, nor the start or a part of it. */
export function differ(one: Json, other: Json, type: ValueType): boolean {
  return compare(one, other, type) === 'different' && compare(other, one, type) === 'different';
}

/** Values change, so one that differs from the list's row says little. When all do, a text among them, this is another record's page. */
export function againstRow(readings: Readings, row: JsonObject, fields: Field[], url: string): Readings {
  const page = valuesOf(readings);
  const shared = fields.filter(
    ({ name }) => name !== 'url' && [row[name], page[name]].every((value) => String(value ?? '') !== ''),
  );
  const differs = ({ name, type }: Field): boolean => differ(row[name] ?? null, page[name] ?? null, type);
  if (shared.length < 2 || !shared.some(({ type }) => type.kind === 'string') || !shared.every(differs))
    return readings;
  const message = `${url} shows another ${shared.map(({ name }) => name).join(' and ')} than the row that leads to it.`;
  const failed: Reading = {
    state: 'failed',
    failure: { code: 'DRIFT', message, hint: 'Check that this is the right page.' },
  };
  return Object.fromEntries(Object.keys(readings).map((name) => [name, failed]));
}
