import { z } from 'zod';
import { isObject, type Json } from './json.js';

const SCALARS = ['String', 'ID', 'URL', 'Boolean', 'Int', 'SafeInt', 'Float', 'Date', 'DateTime', 'JSON'] as const;

/** One selected field of a row. It is stored with its dataset, so that the rows keep their types whatever the source does. */
export const Column = z.object({
  /** Its alias, or else its name. */
  name: z.string(),
  /** A `Decimal` is a Money's amount: a number that is written as text. */
  type: z.enum([...SCALARS, 'Decimal', 'Enum', 'Object']),
  /** How many lists deep its values lie. */
  lists: z.int(),
  /** Of an Enum. */
  values: z.array(z.string()).optional(),
  /** Of an Object. */
  get fields(): z.ZodOptional<z.ZodArray<typeof Column>> {
    return z.array(Column).optional();
  },
  /** It tells of the reading and not of the site, as `fetchedAt` does, so a new value is no change. */
  isIncidental: z.boolean().optional(),
});
export type Column = z.infer<typeof Column>;

export type LeafType = Exclude<Column['type'], 'Object'>;

/** One cell of a row in a flat table. A list is JSON. */
export interface Leaf {
  path: string[];
  type: LeafType;
  /** It is a list of texts, such as tags. */
  isTexts?: boolean;
}

export function isText(type: Column['type']): boolean {
  return ['String', 'ID', 'URL', 'Enum'].includes(type);
}

export function leavesOf(columns: Column[], above: string[] = []): Leaf[] {
  return columns.flatMap(({ name, type, lists, fields = [] }): Leaf[] => {
    const path = [...above, name];
    if (lists) return [{ path, type: 'JSON', isTexts: lists === 1 && isText(type) }];
    return type === 'Object' ? leavesOf(fields, path) : [{ path, type }];
  });
}

export function valueAt(value: Json | undefined, path: readonly string[]): Json | undefined {
  return path.reduce<Json | undefined>((inner, key) => (isObject(inner) ? inner[key] : undefined), value);
}

/** A value as a typed table holds it, or null if it is not of that type, as one from before a source's change may be. */
export function typedValue(value: Json | undefined, type: LeafType): string | number | boolean | Date | null {
  if (value === null || value === undefined) return null;
  if (type === 'JSON') return JSON.stringify(value);
  if (typeof value === 'object') return null;
  if (type === 'Boolean') return typeof value === 'boolean' ? value : null;
  if (type === 'Int' || type === 'SafeInt') return Number.isInteger(value) ? value : null;
  if (type === 'Float' || type === 'Decimal') return Number.isFinite(Number(value)) ? Number(value) : null;
  // Neither database takes a NUL in a text.
  if (type !== 'Date' && type !== 'DateTime') return String(value).replaceAll('\0', '');
  const time = timeOf(String(value));
  return Number.isNaN(time) ? null : new Date(time);
}

/** Epoch milliseconds. A time with no zone is in UTC, so that every machine reads it alike. */
export function timeOf(text: string): number {
  return Date.parse(/T[\d:.]+$/.test(text) ? `${text}Z` : text);
}

/** A time, or the start of a day, as a flag or a parameter gives it. */
export const Time = z
  .string()
  // A space stands for the T, or for a + that an address did not escape.
  .overwrite((text) =>
    text
      .trim()
      .replace(/^([\d-]+) /, '$1T')
      .replace(/ (\d\d:\d\d)$/, '+$1'),
  )
  .pipe(
    z.union(
      [z.iso.datetime({ offset: true, local: true }), z.iso.date()],
      'Expected a time such as 2026-03-01T09:30:00Z',
    ),
  )
  .transform(timeOf);

/** Names that need no quotes in SQL: `price.amount` is `price_amount`. No two differ by case alone. */
export function flatNames(leaves: Leaf[]): string[] {
  const taken = new Set<string>();
  return leaves.map(({ path }) => {
    // PostgreSQL cuts a name at 63 bytes.
    const whole = path.join('_').slice(0, 58);
    let name = whole;
    for (let number = 2; taken.has(name.toLowerCase()); number += 1) name = `${whole}_${number}`;
    taken.add(name.toLowerCase());
    return name;
  });
}
