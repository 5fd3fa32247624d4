import { describeIssues, type Failure } from '../../contracts/failure.js';
import { type Field, itemType } from '../../contracts/field.js';
import type { Json } from '../../contracts/json.js';
import { quoted } from '../../contracts/quoted.js';
import type { Readings } from '../../contracts/reading.js';
import type { Shape } from '../../contracts/source.js';
import { valueFromJson } from '../page/values/from-json.js';

/** Our values of these kinds are not what zod's schemas take (a Date, a nested undefined), and are checked as they are parsed. */
const PARSED_ONLY = ['datetime', 'link', 'object'];

/** A value as its schema gives it, or why the schema rejects it. */
export function parseBySchema(shape: Shape, field: Field, given: Json): { value: Json; breach?: string } {
  const value = field.name === shape.key ? (asKey(field, given) ?? given) : given;
  if (shape.breach) return { value, breach: shape.breach(field, value) };
  const schema = shape.schemas[field.name];
  if (!schema || field.name === 'url' || PARSED_ONLY.includes(itemType(field.type).kind)) return { value };
  const { data, error } = schema.safeParse(value);
  return error ? { value, breach: describeIssues(error) } : { value: data as Json };
}

export function breachFailure(value: Json, url: string, breach: string): Failure {
  return {
    code: 'DRIFT',
    message: `${quoted(value)} on ${url} breaks its schema (${breach}).`,
    hint: 'Correct how it is read, or loosen the schema.',
  };
}

/** The same readings, with a failure in place of each value that its schema rejects. */
export function heldToSchema(shape: Shape, readings: Readings, url: string): Readings {
  let held = readings;
  for (const field of shape.fields) {
    const reading = readings[field.name];
    if (reading?.state !== 'found') continue;
    const { value, breach } = parseBySchema(shape, field, reading.value);
    if (breach) held = { ...held, [field.name]: { state: 'failed', failure: breachFailure(value, url, breach) } };
  }
  return held;
}

/** A key that came out of an address is text, whatever its field's type. */
export function asKey(field: Field, value: Json | undefined): Json | undefined {
  if (typeof value !== 'string' || !['int', 'number'].includes(field.type.kind)) return value;
  const parsed = valueFromJson(value, field.type, {});
  return parsed.state === 'found' ? parsed.value : undefined;
}
