import { z } from 'zod';
import { SitegraphError } from './failure.js';
import type { Field, ValueType } from './field.js';

type Schema = z.core.$ZodType;
type Definition = z.core.$ZodTypes['_zod']['def'];

const STRING_FORMATS: Record<string, ValueType> = {
  date: { kind: 'date' },
  datetime: { kind: 'datetime' },
  url: { kind: 'url' },
};
const INTEGER_FORMATS = ['safeint', 'int32', 'uint32'];
const DEEPEST = 32;

/** A schema that stands for one of our own types. The mark is in its definition, which zod's copies keep. */
export function markedSchema<Output, Input>(
  type: ValueType,
  check: (value: unknown) => boolean,
): z.ZodType<Output, Input> {
  return z.custom<Output>(check, { params: { valueType: type } }) as z.ZodType as z.ZodType<Output, Input>;
}

/** A zod shape as plain data, within the objects `above`. Throws BAD_INPUT, naming the field, for a schema that no GraphQL type stands for. */
export function fieldsOf(shape: Readonly<Record<string, Schema>>, path = '', above: Definition[] = []): Field[] {
  return Object.entries(shape).map(([name, schema]) => fieldOf(name, schema, path + name, above));
}

function fieldOf(name: string, schema: Schema, path: string, above: Definition[]): Field {
  if (!schema?._zod) throw unsupported(path, 'is not a zod schema', 'Write it as z.string(), money() or the like.');
  const definition = schema._zod.def as Definition;
  const { description, inferred } = z.globalRegistry.get(schema) ?? {};
  const own = { ...(description && { description }), ...(inferred === true && { inferred }) };
  if ('innerType' in definition) {
    const inner = fieldOf(name, definition.innerType, path, above);
    const keeps = definition.type === 'readonly' && inner.optional;
    return { ...inner, ...own, optional: keeps || !['readonly', 'nonoptional'].includes(definition.type) };
  }
  if (definition.type === 'pipe') return { ...pipedField(name, definition, path, above), ...own };
  return { name, type: typeOf(definition, path, above), optional: false, ...own };
}

function pipedField(name: string, pipe: z.core.$ZodPipeDef, path: string, above: Definition[]): Field {
  const [first, last = first] = [pipe.in, pipe.out]
    .filter((side) => side._zod.def.type !== 'transform')
    .map((side) => fieldOf(name, side, path, above));
  if (first && last && first.type.kind === last.type.kind) return last;
  throw unsupported(path, 'changes type in a pipe', 'Declare the type that you want: text is parsed by it.');
}

function typeOf(definition: Definition, path: string, above: Definition[]): ValueType {
  switch (definition.type) {
    case 'string':
      return formatsOf(definition).flatMap((format) => STRING_FORMATS[format] ?? [])[0] ?? { kind: 'string' };
    case 'template_literal':
      return { kind: 'string' };
    case 'number':
      return { kind: formatsOf(definition).some((format) => INTEGER_FORMATS.includes(format)) ? 'int' : 'number' };
    case 'boolean':
      return { kind: 'boolean' };
    case 'date':
      return { kind: 'datetime' };
    case 'enum':
      return choices(Object.values(definition.entries));
    case 'literal':
      return choices(definition.values);
    case 'array':
      return { kind: 'array', of: fieldOf('', definition.element, path, above).type };
    case 'object': {
      if (above.includes(definition)) return { kind: 'json', up: above.length - above.indexOf(definition) };
      if (above.length >= DEEPEST)
        throw unsupported(
          path,
          `is more than ${DEEPEST} objects deep`,
          'Let a recursive type name the same schema again.',
        );
      const fields = fieldsOf(definition.shape, `${path}.`, [...above, definition]);
      return fields.length ? { kind: 'object', fields } : { kind: 'json' };
    }
    case 'union': {
      const options = definition.options.map((option) => option._zod.def as Definition);
      const literals = options.flatMap((option) => (option.type === 'literal' ? [option.values] : []));
      return literals.length === options.length ? choices(literals.flat()) : { kind: 'json' };
    }
    case 'any':
    case 'unknown':
    case 'record':
    case 'tuple':
    case 'lazy':
      return { kind: 'json' };
    case 'custom':
      if (definition.params?.valueType) return structuredClone(definition.params.valueType);
  }
  throw unsupported(
    path,
    `is a z.${definition.type}(), which has no GraphQL type`,
    'Use a string, number, boolean, date, URL, enum, array, object, money() or link().',
  );
}

function formatsOf(definition: Definition): string[] {
  const parts = [definition, ...(definition.checks ?? []).map((check) => check._zod.def)];
  return parts.flatMap((part) => ('format' in part ? [String(part.format)] : []));
}

function choices(values: readonly unknown[]): ValueType {
  if (values.every((value) => typeof value === 'string')) return { kind: 'enum', values: [...values] };
  if (values.every((value) => typeof value === 'boolean')) return { kind: 'boolean' };
  return { kind: values.every((value) => typeof value === 'number') ? 'number' : 'json' };
}

function unsupported(path: string, fault: string, hint: string): SitegraphError {
  return new SitegraphError('BAD_INPUT', `${path} ${fault}.`, { hint });
}
