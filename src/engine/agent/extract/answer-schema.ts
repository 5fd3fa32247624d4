import type { Field, ValueType } from '../../../contracts/field.js';
import { byName, type JsonObject } from '../../../contracts/json.js';

/** The model copies these as text and our own parsers read them, so that it never has to convert or guess. */
const COPIED: Partial<Record<ValueType['kind'], string>> = {
  money: 'The price as the page writes it, with its currency sign',
  date: 'The date as the page writes it',
  datetime: 'The date and time as the page writes them',
  url: 'An address from the page',
  link: "The link's address",
};
const JSON_TYPES: Partial<Record<ValueType['kind'], string>> = { int: 'integer', number: 'number', boolean: 'boolean' };

/** Every value may be null: a model that must give one will make one up. */
export function answerSchema(fields: Field[]): JsonObject {
  return {
    type: 'object',
    properties: byName(fields, (field) => propertyOf(field)),
    required: fields.map(({ name }) => name),
    additionalProperties: false,
  };
}

function propertyOf({ type, description, inferred }: Field): JsonObject {
  const { description: form, ...schema } = !inferred && isChoice(type) ? quotedChoice(type) : schemaOf(type);
  const notes = [description, inferred ? 'JUDGED: your own answer, from what the page says' : form].filter(Boolean);
  return { ...nullable(schema), ...(notes.length && { description: notes.join('. ') }) };
}

export function isChoice({ kind }: ValueType): boolean {
  return kind === 'boolean' || kind === 'enum';
}

/** A page seldom writes "true" or an enum's own name, so the model says what its words come to. */
function quotedChoice(type: ValueType): JsonObject {
  return {
    type: 'object',
    description: 'Copy the words of the page that settle it as quote, and give what they mean as value',
    properties: { quote: { type: 'string' }, value: schemaOf(type) },
    required: ['quote', 'value'],
    additionalProperties: false,
  };
}

function nullable(schema: JsonObject): JsonObject {
  if (!schema.type || schema.type === 'array') return schema;
  if (schema.type === 'object' || schema.enum) return { anyOf: [schema, { type: 'null' }] };
  return { type: [schema.type, 'null'] };
}

function schemaOf(type: ValueType): JsonObject {
  if (type.kind === 'object') return answerSchema(type.fields);
  if (type.kind === 'array') return { type: 'array', items: schemaOf(type.of) };
  if (type.kind === 'enum') return { type: 'string', enum: type.values };
  if (type.kind === 'json') return {};
  const description = COPIED[type.kind];
  return { type: JSON_TYPES[type.kind] ?? 'string', ...(description && { description }) };
}
