import type { Field, ValueType } from '../../../contracts/field.js';
import type { JsonObject } from '../../../contracts/json.js';
import type { Draft } from '../../../contracts/learning.js';
import type { SourcePlan } from './plan.js';

const SCHEMAS: Partial<Record<ValueType['kind'], JsonObject>> = {
  int: { type: 'integer' },
  number: { type: 'number' },
  boolean: { type: 'boolean' },
  date: { type: 'string', format: 'date' },
  datetime: { type: 'string', format: 'date-time' },
  url: { type: 'string', format: 'uri' },
  money: { type: 'object', format: 'money' },
};

/** A plan as a JSON Schema and examples, so that it can be tried on other pages before anything is saved. */
export function trialOf({ fields, list, record }: SourcePlan): Draft['trial'] {
  if (!list)
    return { schema: objectSchema(fields), examples: record ? [{ url: record.url, data: record.values }] : [] };
  const inRows = fields.filter(({ name }) => list.items.some((item) => name in item));
  return { schema: { type: 'array', items: objectSchema(inRows) }, examples: [{ url: list.url, data: list.items }] };
}

function objectSchema(fields: Field[]): JsonObject {
  return {
    type: 'object',
    properties: Object.fromEntries(fields.map(({ name, type }) => [name, schemaOf(type)])),
    required: fields.filter(({ optional }) => !optional).map(({ name }) => name),
  };
}

function schemaOf(type: ValueType): JsonObject {
  return type.kind === 'array'
    ? { type: 'array', items: schemaOf(type.of) }
    : (SCHEMAS[type.kind] ?? { type: 'string' });
}
