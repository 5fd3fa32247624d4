// One element may hold several records, as when a table gives some a row each and puts the rest together in one cell.
import type { Field, ValueContext } from '../../../contracts/field.js';
import { type UnsureRow, valuesOf } from '../../../contracts/reading.js';
import type { Locator, Rules } from '../../../contracts/rule.js';
import { rawTextOf } from '../../page/text.js';
import { distinct } from '../rules/ballots.js';
import { type Hit, locate } from '../rules/locate.js';
import type { ReadRow } from './strangers.js';

/** Two may be a record and its translation, or its former title. */
const SEVERAL = 3;
const ROWS_COMPARED = 9;

/** The second record of each row that has several values, and never just one, for the required fields of which usual rows have one. */
export function crowdedIn(rows: ReadRow[], fields: Field[], rules: Rules, settings: ValueContext = {}): UnsureRow[] {
  const lengths = rows.map(({ scope }) => scope.nodes?.map(rawTextOf).join('').replace(/\s+/g, '').length ?? 0);
  const median = lengths.toSorted((a, b) => a - b)[lengths.length >> 1] ?? 0;
  const long = rows.filter((_, index) => (lengths[index] as number) > 2 * median);
  if (!long.length) return [];

  const usual = rows.filter((_, index) => (lengths[index] as number) <= median).slice(0, ROWS_COMPARED);
  const hitsIn = ({ scope }: ReadRow, { type }: Field, locator: Locator): Hit[] =>
    distinct(locate({ ...locator, nth: locator.split ? locator.nth : undefined }, { type, scope, settings }).hits);
  const counted = fields.flatMap((field) => {
    const rule = !field.optional && /^(?:string|url|money)$/.test(field.type.kind) && rules.fields[field.name];
    // A heading above the rows is theirs in common.
    const own = rule && 'locators' in rule ? rule.locators.filter(({ standby, above }) => !standby && !above) : [];
    const isSingle = (locator: Locator): boolean =>
      usual.filter((row) => hitsIn(row, field, locator).length === 1).length > usual.length / 2;
    return { field, locators: own.filter(isSingle) };
  });
  return long.flatMap((row) => {
    const found = counted.flatMap(({ field, locators }) => {
      const [most = []] = locators.map((locator) => hitsIn(row, field, locator)).sort((a, b) => b.length - a.length);
      return most.length ? { name: field.name, count: most.length, second: most[1]?.value ?? null } : [];
    });
    const text = found.find(({ second }) => typeof second === 'string')?.second;
    if (typeof text !== 'string' || found.some(({ count }) => count < SEVERAL)) return [];
    const own = Object.fromEntries(found.map(({ name, second }) => [name, second]));
    return { values: { ...valuesOf(row.readings), ...own }, text, confidence: 0.5 };
  });
}
