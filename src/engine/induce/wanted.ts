import { type Field, itemType, type ValueContext, type ValueType } from '../../contracts/field.js';
import type { Json } from '../../contracts/json.js';
import { contextOf } from '../page/context.js';
import { parseValue, valueFromJson } from '../page/values/index.js';
import { valueKey } from '../read/rules/keys.js';
import type { Scope } from '../read/rules/scope.js';

/** One value, or one item of an array, that an example says is on its page. */
export interface Wanted {
  value: Json;
  /** More than one when the example can be read both as parsed and as the page writes it: `1.249`. */
  keys: string[];
  written: string;
}

/** What one example says of one field. No items means that the page has none. */
export interface Lesson {
  scope: Scope;
  items: Wanted[];
  /** The texts that the example gives for its other fields. */
  others?: string[];
}

/** The field that is being learned. */
export interface Subject {
  field: Field;
  /** Of one value: for an array, of an item. */
  type: ValueType;
  isArray: boolean;
  settings: ValueContext;
  /** The other fields, whose names mark places that are not this one's. */
  others: Field[];
  /** The examples' values are struck through on their pages. */
  struck?: boolean;
  /** A row's value may stand above it. */
  looksAbove?: boolean;
}

export function subjectOf(field: Field, fields: Field[], settings: ValueContext): Subject {
  const others = fields.filter(({ name }) => name !== field.name);
  return { field, type: itemType(field.type), isArray: field.type.kind === 'array', settings, others };
}

/** An example's value as items of the field's type, or else why it is not of that type. */
export function wantedIn(given: Json, { type, isArray, settings, field }: Subject, scope: Scope): Wanted[] | string {
  if (Array.isArray(given) && !isArray && type.kind !== 'json') return `${field.name} holds one value, not a list.`;
  const context = contextOf(scope.snapshot, settings);
  const items: Wanted[] = [];
  for (const item of isArray ? [given].flat(3) : [given]) {
    const parsed = valueFromJson(item as Json, type, context);
    const asWritten = typeof item === 'string' ? [parseValue(item, type, context)] : [];
    const values = [parsed, ...asWritten].flatMap((each) => (each.state === 'found' ? [each.value] : []));
    if (!values.length && 'reason' in parsed) return parsed.reason;
    const keys = [...new Set(values.map((value) => valueKey(value, type)))];
    const written = typeof item === 'object' ? (keys[0] ?? '') : String(item);
    if (values.length) items.push({ value: values[0] as Json, keys, written });
  }
  return items;
}

/** An example that was copied from after a label may have that label's colon in it. */
export function colonOf(lessons: Lesson[]): { colon?: true } {
  return lessons.every(({ items }) => items.every(({ written }) => written.startsWith(':'))) ? { colon: true } : {};
}

const LONG = { items: 5, characters: 120 } as const;

/** An array of paragraphs or steps. */
export function isRunningText({ items }: Lesson): boolean {
  return items.length > 1 && items.some(({ written }) => written.length > LONG.characters);
}

/** An array of texts that mostly begin with a number, as ingredients and parts do. */
export function isOfAmounts({ items }: Lesson): boolean {
  const counted = items.filter(
    ({ value }) => typeof value === 'string' && value.length < LONG.characters && /^\p{N}/u.test(value),
  );
  return items.length > 2 && counted.length * 2 >= items.length;
}

export function isLong(lesson: Lesson): boolean {
  return lesson.items.length >= LONG.items || isRunningText(lesson);
}
