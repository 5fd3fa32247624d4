import { z } from 'zod';
import { entryOf } from './entry-of.js';
import { byName, type JsonObject } from './json.js';

export const Money = z.object({
  /** An exact decimal. */
  amount: z.string().regex(/^-?\d+(\.\d+)?$/),
  /** An ISO 4217 code; null unless the page or the source settles it. */
  currency: z.string().nullable(),
  /** As the page writes it. */
  symbol: z.string().nullable(),
});
export type Money = z.infer<typeof Money>;

/** A link's value is its target's key, or the target's whole address when it has no key. */
export interface LinkType {
  kind: 'link';
  /** `source.Entity` once the sources are loaded. */
  entity: string;
  /** The target's key field, if it has one. */
  key?: string;
  /** The target's whole URL template, by which an address is turned into a key. */
  template?: string;
}

/** How text becomes a value. A `date` is `YYYY-MM-DD`, a `datetime` ISO 8601, a `url` absolute. */
export type ValueType =
  | { kind: 'string' | 'int' | 'number' | 'boolean' | 'date' | 'datetime' | 'money' }
  /** With `up`, an object like the one so many levels above it: 1 is the one that holds it, as a comment does a reply. */
  | { kind: 'json'; up?: number }
  /** A `file` is read as an address, and served as a File. As an input it is an Upload. */
  | { kind: 'url'; file?: true }
  | { kind: 'enum'; values: string[] }
  | LinkType
  | { kind: 'array'; of: ValueType }
  | ObjectType;

export interface ObjectType {
  kind: 'object';
  fields: Field[];
}

/** One field of an entity, an input or a caller's schema, as plain data. */
export interface Field {
  name: string;
  type: ValueType;
  /** The site may have no such value. */
  optional: boolean;
  description?: string;
  /** Judged by a model, as a summary is, and so not to be found on the page. */
  inferred?: boolean;
}

/** What settles text that could be read in two ways. */
export interface ValueContext {
  /** Relative addresses resolve against this. */
  baseUrl?: string;
  /** A BCP 47 tag: the source's `locale`, or else the page's language. */
  locale?: string;
  /** An IANA zone, for times written without one. */
  timezone?: string;
  /** An ISO 4217 code, for prices whose symbol is missing or shared. */
  currency?: string;
  /** Epoch milliseconds, for dates such as "yesterday". */
  now?: number;
  /** The page's encoding, unless that is Unicode. */
  encoding?: string;
  /** The `name=value` pairs in the page's links that only name the visitor's session. */
  sessionIds?: string[];
}

/** The type of each item of an array, or else the type itself. */
export function itemType(type: ValueType): ValueType {
  return type.kind === 'array' ? itemType(type.of) : type;
}

export function isFile(type: ValueType): boolean {
  return type.kind === 'url' && type.file === true;
}

/** How many levels up the object is that this type, or each of its items, is like. 0 for any other type. */
export function levelsUp(type: ValueType): number {
  const item = itemType(type);
  return (item.kind === 'json' && item.up) || 0;
}

export function isRecursive(type: ValueType): boolean {
  const item = itemType(type);
  return item.kind === 'object' ? item.fields.some((field) => isRecursive(field.type)) : levelsUp(item) > 0;
}

/** The field in which an object holds others of its own type. */
export function branchOf(fields: Field[]): Field | undefined {
  return fields.find(({ type }) => levelsUp(type) === 1);
}

const unfoldings = new WeakMap<ObjectType, Field[]>();

/** An object's fields, with the object itself wherever they refer up to it. A type with no such place stays the same one. */
export function unfolded(object: ObjectType): Field[] {
  const inFields = (fields: Field[], up: number): Field[] =>
    fields.map((field) => ({ ...field, type: inType(field.type, up) }));
  const inType = (type: ValueType, up: number): ValueType => {
    if (type.kind === 'array') return { kind: 'array', of: inType(type.of, up) };
    if (type.kind !== 'object') return levelsUp(type) === up ? object : type;
    return refersUp(type, up) ? { kind: 'object', fields: inFields(type.fields, up + 1) } : type;
  };
  return entryOf(unfoldings, object, () => inFields(object.fields, 1));
}

/** Whether anything within this type is like the object `up` levels above it. */
export function refersUp(type: ValueType, up: number): boolean {
  const item = itemType(type);
  return item.kind === 'object' ? item.fields.some((field) => refersUp(field.type, up + 1)) : levelsUp(item) === up;
}

const JSON_SCHEMAS: Partial<Record<ValueType['kind'], JsonObject>> = {
  int: { type: 'integer' },
  number: { type: 'number' },
  boolean: { type: 'boolean' },
  date: { type: 'string', format: 'date' },
  datetime: { type: 'string', format: 'date-time' },
  url: { type: 'string', format: 'uri' },
};

/** Planned fields as the JSON Schema that a caller could have given. A price is a Money `object`, or a `string` as the page writes it. */
export function jsonSchemaOf(fields: Field[], price: 'object' | 'string'): JsonObject {
  const schemas = { ...JSON_SCHEMAS, money: { type: price, format: 'money' } };
  const schemaOf = (type: ValueType): JsonObject =>
    type.kind === 'array' ? { type: 'array', items: schemaOf(type.of) } : (schemas[type.kind] ?? { type: 'string' });
  return {
    type: 'object',
    properties: byName(fields, ({ type, description }) => ({ ...schemaOf(type), ...(description && { description }) })),
    required: fields.flatMap(({ name, optional }) => (optional ? [] : name)),
  };
}
