import { z } from 'zod';
import { SitegraphError } from './failure.js';
import type { Field, ValueType } from './field.js';
import { filterEntries, isObject, type Json, type JsonObject } from './json.js';
import { withinPatternTime } from './timed.js';

/** What a caller's JSON Schema asks for. */
export interface Wanted {
  fields: Field[];
  /** The schema is not an object's, so its one field is the whole answer. */
  bare?: string;
  /** Why a value breaks its field's own constraints, such as a range or a pattern. */
  breach(field: Field, value: Json): string | undefined;
}

const FORMATS: Record<string, ValueType> = {
  date: { kind: 'date' },
  'date-time': { kind: 'datetime' },
  uri: { kind: 'url' },
  url: { kind: 'url' },
  'uri-reference': { kind: 'url' },
  money: { kind: 'money' },
};
const TYPES: Record<string, ValueType> = {
  string: { kind: 'string' },
  integer: { kind: 'int' },
  number: { kind: 'number' },
  boolean: { kind: 'boolean' },
};
const CONSTRAINTS = [
  'minimum',
  'maximum',
  'exclusiveMinimum',
  'exclusiveMaximum',
  'multipleOf',
  'minLength',
  'maxLength',
  'pattern',
  'minItems',
  'maxItems',
];
const LIMIT = { depth: 8, fields: 500 } as const;
const EXAMPLE = 'Write it as {"type": "object", "properties": {"title": {"type": "string"}}}.';

interface Place {
  root: JsonObject;
  path: string[];
  seen: { fields: number };
}

/** A JSON Schema as fields. Throws BAD_INPUT, naming the place, for one that describes nothing to read. */
export function wantedBy(schema: Json): Wanted {
  const place: Place = { root: isObject(schema) ? schema : {}, path: [], seen: { fields: 0 } };
  const { node } = opened(schema, place);
  const bare =
    node.properties === undefined && node.type !== undefined && node.type !== 'object'
      ? node.type === 'array'
        ? 'items'
        : 'value'
      : undefined;
  const record = bare ? { properties: { [bare]: node }, required: [bare] } : node;
  const fields = fieldsIn(record, place);
  if (!fields.length) throw fault(place, 'has no properties');
  const checks = new Map(
    fields.map(({ name }) => [
      name,
      checkOf((record.properties as JsonObject)[name] ?? null, { ...place, path: [name] }),
    ]),
  );
  const hasPatterns = JSON.stringify(schema).includes('"pattern"');
  return {
    fields,
    bare,
    breach({ name }, value) {
      const check = (): string | undefined => checks.get(name)?.safeParse(value).error?.issues[0]?.message;
      return hasPatterns && checks.get(name) ? withinPatternTime(check) : check();
    },
  };
}

function fault({ path }: Place, cause: string): SitegraphError {
  return new SitegraphError('BAD_INPUT', `The schema${path.length ? ` of ${path.join('.')}` : ''} ${cause}.`, {
    hint: EXAMPLE,
  });
}

/** A schema with its reference followed and its "or null" taken off. */
function opened(schema: Json, place: Place, hops = 0): { node: JsonObject; nullable: boolean } {
  if (schema === true) return { node: {}, nullable: false };
  if (!isObject(schema)) throw fault(place, 'is not an object');
  if (hops > LIMIT.depth || place.path.length > LIMIT.depth)
    throw fault(place, 'is nested too deeply, or refers to itself');
  const { $ref, anyOf, oneOf, allOf, ...own } = schema;
  const choices = [anyOf ?? oneOf ?? allOf ?? []].flat();
  const real = choices.filter((choice) => !(isObject(choice) && choice.type === 'null'));
  const types = [own.type ?? []].flat();
  const nullable = real.length < choices.length || types.includes('null') || own.nullable === true;
  if (types.length) own.type = types.find((type) => type !== 'null') ?? 'null';
  const inner = typeof $ref === 'string' ? referred($ref, place) : real[0];
  if (inner === undefined) return { node: own, nullable };
  const parts = (allOf && !$ref ? real : [inner]).map((part) => opened(part, place, hops + 1));
  const nodes = [...parts.map(({ node }) => node), own];
  const properties = Object.assign({}, ...nodes.map((node) => node.properties));
  const merged = Object.keys(properties).length
    ? { properties, required: nodes.flatMap(({ required }) => required ?? []) }
    : {};
  return { node: Object.assign({}, ...nodes, merged), nullable: nullable || parts.some((part) => part.nullable) };
}

function referred(reference: string, place: Place): Json {
  const steps = reference
    .split('/')
    .slice(1)
    .map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
  const target = steps.reduce<Json | undefined>(
    (at, step) => (isObject(at) && Object.hasOwn(at, step) ? at[step] : undefined),
    place.root,
  );
  if (!reference.startsWith('#') || target === undefined)
    throw fault(place, `refers to ${reference}, which is not within it`);
  return target;
}

function fieldsIn({ properties = {}, required }: JsonObject, outer: Place): Field[] {
  if (!isObject(properties)) throw fault(outer, 'has properties that are not an object');
  return Object.entries(properties).map(([name, schema]) => {
    const place = { ...outer, path: [...outer.path, name] };
    if (name in Object.prototype) throw fault(place, 'has a name that JavaScript keeps for itself');
    if (++place.seen.fields > LIMIT.fields) throw fault(outer, `has more than ${LIMIT.fields} fields`);
    const { node, nullable } = opened(schema, place);
    return {
      name,
      type: typeOf(node, place),
      optional: nullable || !(Array.isArray(required) && required.includes(name)),
      ...(typeof node.description === 'string' && { description: node.description }),
      ...((node.inferred ?? node['x-inferred']) === true && { inferred: true }),
    };
  });
}

function typeOf(node: JsonObject, place: Place): ValueType {
  const choices = Array.isArray(node.enum) ? node.enum.filter((choice) => choice !== null) : [];
  if (choices.length && choices.every((choice) => typeof choice === 'string')) return { kind: 'enum', values: choices };
  const type = String(node.type ?? (node.properties ? 'object' : node.items ? 'array' : 'string'));
  const format = String(node.format);
  if (Object.hasOwn(FORMATS, format) && type === (format === 'money' && node.type ? 'object' : 'string'))
    return FORMATS[format] as ValueType;
  if (Object.hasOwn(TYPES, type)) return TYPES[type] as ValueType;
  if (type === 'array') {
    const inner = { ...place, path: [...place.path, 'items'] };
    return { kind: 'array', of: typeOf(opened(node.items ?? {}, inner).node, inner) };
  }
  if (type !== 'object')
    throw fault(place, `has the type "${type}", which is none of string, number, integer, boolean, array and object`);
  const fields = fieldsIn(node, place);
  return fields.length ? { kind: 'object', fields } : { kind: 'json' };
}

/** Just the constraints: a value's type was settled when it was parsed. */
function constraintsOf(schema: Json, place: Place): JsonObject | undefined {
  const { node } = opened(schema, place);
  const own = filterEntries(node, (_, key) => CONSTRAINTS.includes(key) || (key === 'enum' && node.type !== 'string'));
  const items = node.items === undefined ? undefined : constraintsOf(node.items, place);
  const inner = Object.entries(isObject(node.properties) ? node.properties : {}).flatMap(([name, property]) => {
    const constraints = constraintsOf(property, place);
    return constraints ? [[name, { anyOf: [constraints, { type: 'null' }] }]] : [];
  });
  if (inner.length) return { type: 'object', properties: Object.fromEntries(inner) };
  return items || Object.keys(own).length
    ? { type: node.type ?? (items ? 'array' : 'string'), ...own, ...(items && { items }) }
    : undefined;
}

function checkOf(schema: Json, place: Place): z.ZodType | undefined {
  const constraints = constraintsOf(schema, place);
  try {
    return constraints && z.fromJSONSchema(constraints as never);
  } catch {
    throw fault(place, 'has a constraint that is not valid');
  }
}
