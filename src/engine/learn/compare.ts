import { itemType, type ValueType } from '../../contracts/field.js';
import type { Json, JsonObject } from '../../contracts/json.js';
import type { Readings } from '../../contracts/reading.js';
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

/** What was read, as plain values. A field that failed is left out, and one that is absent is null. */
export function valuesRead(readings: Readings): JsonObject {
  return Object.fromEntries(
    Object.entries(readings).flatMap(([name, reading]) =>
      reading.state === 'failed' ? [] : [[name, reading.state === 'found' ? reading.value : null]],
    ),
  );
}
