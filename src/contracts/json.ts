import { hash } from 'node:crypto';
import { z } from 'zod';
import { checkJsonSize } from './heap.js';

export type Json = string | number | boolean | null | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

export const JsonSchema: z.ZodType<Json> = z.json();
export const JsonObjectSchema: z.ZodType<JsonObject> = z.record(z.string(), JsonSchema);

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** JSON with sorted keys, so that equal values have equal text. */
export function stableJson(value: unknown): string {
  return JSON.stringify(value, (_, item: unknown) =>
    isObject(item) ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1))) : item,
  );
}

/** Nothing for a text that is not JSON. Throws TOO_LARGE for one that could fill the heap. */
export function parsedJson(text = ''): Json | undefined {
  checkJsonSize(text, 'reply');
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The same, for an object or an array alone: `12` and `true` stay texts. */
export function parsedStructure(text = ''): Json | undefined {
  return /^\s*[[{]/.test(text) ? parsedJson(text) : undefined;
}

export function mapValues<From, To>(
  record: Record<string, From>,
  change: (value: From, key: string) => To,
): Record<string, To> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value, key)]));
}

export function filterEntries<Value>(
  record: Record<string, Value>,
  keep: (value: Value, key: string) => unknown,
): Record<string, Value> {
  return Object.fromEntries(Object.entries(record).filter(([key, value]) => keep(value, key)));
}

export function byName<Item extends { name: string }, Value>(
  items: readonly Item[],
  value: (item: Item) => Value,
): Record<string, Value> {
  return Object.fromEntries(items.map((item) => [item.name, value(item)]));
}

/** A short hexadecimal name for a value. Equal values get equal names, whatever the order of their keys. */
export function digest(value: unknown, length = 16): string {
  return hash('sha256', typeof value === 'string' ? value : stableJson(value)).slice(0, length);
}
