import { isObject, type Json, type JsonObject } from '../../../contracts/json.js';

/** What a provider can enforce within one request, over all of its schemas. */
export interface Allowance {
  schemas: number;
  unions: number;
  optionals: number;
}

/** Providers refuse these. They are told to the model in words, and checked when the reply comes. */
const SPOKEN = new Set(
  (
    'minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength minItems maxItems ' +
    'uniqueItems pattern format default examples'
  ).split(' '),
);
const DROPPED = /^(\$schema|\$id|title|x-.*)$/;
const KEPT = new Set('type description enum const required additionalProperties'.split(' '));

/**
 * `schema` in the subset that a provider enforces, or undefined when it cannot be said there or is more than is left
 * of `allowance`. What it uses is taken from `allowance`.
 */
export function strictSchema(schema: JsonObject, allowance: Allowance): JsonObject | undefined {
  const left = { ...allowance, schemas: allowance.schemas - 1 };
  const strict = schema.type === 'object' ? narrow(schema, left) : undefined;
  if (!strict || Object.values(left).some((count) => count < 0)) return undefined;
  Object.assign(allowance, left);
  return strict;
}

function narrow(schema: Json | undefined, left: Allowance): JsonObject | undefined {
  if (!isObject(schema) || !(schema.type || schema.anyOf)) return undefined;
  const strict: JsonObject = {};
  const spoken: string[] = [];
  for (const [keyword, value] of Object.entries(schema)) {
    if (DROPPED.test(keyword) || value === Number.MAX_SAFE_INTEGER || value === Number.MIN_SAFE_INTEGER) continue;
    if (SPOKEN.has(keyword)) {
      spoken.push(`${keyword}: ${JSON.stringify(value)}`);
      continue;
    }
    const kept = KEPT.has(keyword) ? value : narrowChildren(keyword, value, left);
    if (kept === undefined) return undefined;
    strict[keyword] = kept;
  }
  if (spoken.length) strict.description = `${strict.description ?? ''} (${spoken.join(', ')})`.trim();
  if (strict.anyOf || Array.isArray(strict.type)) left.unions--;
  const types = [strict.type].flat();
  if (types.includes('array') && !strict.items) return undefined;
  return types.includes('object') ? close(strict, left) : strict;
}

function narrowChildren(keyword: string, value: Json, left: Allowance): Json | undefined {
  if (keyword === 'items') return narrow(value, left);
  if (keyword === 'anyOf' && Array.isArray(value)) {
    const options = value.map((option) => narrow(option, left));
    return options.every(isObject) ? options : undefined;
  }
  if (keyword !== 'properties' || !isObject(value)) return undefined;
  const entries = Object.entries(value).map(([name, property]) => [name, narrow(property, left)] as const);
  return entries.every(([, property]) => property) ? (Object.fromEntries(entries) as JsonObject) : undefined;
}

function close(schema: JsonObject, left: Allowance): JsonObject | undefined {
  if (schema.additionalProperties || !isObject(schema.properties)) return undefined;
  const required = Array.isArray(schema.required) ? schema.required : [];
  left.optionals -= Object.keys(schema.properties).length - required.length;
  return { ...schema, required, additionalProperties: false };
}
