import { type Field, itemType, type ValueContext } from '../../contracts/field.js';
import { isObject, type Json } from '../../contracts/json.js';
import type { Reading, Readings } from '../../contracts/reading.js';
import { valueFromJson } from '../page/values/index.js';

/** Reads what code returned for a record. A field that it left undefined gets no reading. */
export function readSupplied(
  record: Record<string, unknown>,
  fields: Field[],
  context: ValueContext,
  locator: string,
): Readings {
  const readings: Readings = {};
  for (const field of fields) {
    const value = record[field.name];
    if (value === undefined) continue;
    const reading = readValue(value, field, context, locator);
    const embedded = itemType(field.type).kind === 'link' ? [value].flat().filter(isObject) : [];
    readings[field.name] = reading.state === 'found' && embedded.length ? { ...reading, embedded } : reading;
  }
  return readings;
}

function readValue(value: unknown, { name, type, optional }: Field, context: ValueContext, locator: string): Reading {
  // Code means what it says: an empty text or a dash in a required string is that text.
  if (typeof value === 'string' && type.kind === 'string' && !optional) return { state: 'found', value, locator };
  if (type.kind === 'array' && type.of.kind === 'string' && Array.isArray(value) && value.every(isText))
    return { state: 'found', value, locator };
  if (type.kind === 'link' && isObject(value)) return linkedRecord(value, { name, type, optional }, context, locator);
  const parsed = valueFromJson(value, type, context);
  if (parsed.state === 'found') return { state: 'found', value: parsed.value, locator };
  if (parsed.state === 'blank') return { state: 'absent', locator };
  const [code, hint] =
    parsed.state === 'ambiguous'
      ? (['UNREADABLE', "Set the source's locale."] as const)
      : (['DRIFT', 'Correct the adapter or the type.'] as const);
  return {
    state: 'failed',
    failure: { code, message: `the ${locator} gave the wrong shape (${parsed.reason}).`, hint, field: name },
  };
}

function isText(value: unknown): value is string {
  return typeof value === 'string' && value.trim() !== '';
}

/** A link given as the linked record stands for that record's key. */
function linkedRecord(record: Record<string, Json>, field: Field, context: ValueContext, locator: string): Reading {
  const key = (field.type.kind === 'link' && field.type.key) || 'url';
  const value = record[key] ?? record.url;
  if (value !== undefined && !isObject(value)) return readValue(value, field, context, locator);
  return {
    state: 'failed',
    failure: { code: 'DRIFT', message: `the ${locator} gave a linked record with no ${key}.`, field: field.name },
  };
}
