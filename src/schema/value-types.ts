import { type ArgumentRef, InputListRef, type InputType, ListRef, type OutputType } from '@pothos/core';
import { type Field, isFile, type ObjectType, type ValueType } from '../contracts/field.js';
import { Upload } from '../contracts/file.js';
import { byName } from '../contracts/json.js';
import { pascalCase } from '../contracts/source.js';
import { TIERS } from '../contracts/tier.js';
import { fieldsOf } from '../contracts/zod-fields.js';
import { isGraphqlName } from '../resolvers/sample-query.js';
import { type Builder, declared, type Types } from './builder.js';
import { MoneyType, TierType } from './common.js';
import { FileType } from './files.js';

const SCALARS = {
  string: 'String',
  int: 'SafeInt',
  number: 'Float',
  boolean: 'Boolean',
  date: 'Date',
  datetime: 'DateTime',
  url: 'URL',
  json: 'JSON',
} as const;

const UPLOAD = fieldsOf(Upload.shape);

/** Types that are made from data cannot be known to the compiler, so Pothos is told that they are JSON. */
export type Dynamic = 'JSON';

export interface Composites {
  object(name: string, type: ObjectType): OutputType<Types>;
  link(entity: string): OutputType<Types>;
}

const typesByOrigin = declared(() => new WeakMap<ValueType, unknown>());

/** A field's own enum or input type is made once, however many types show that field. */
function once<Ref>(builder: Builder, type: ValueType, make: () => Ref): Ref {
  const made = typesByOrigin(builder);
  if (!made.has(type)) made.set(type, make());
  return made.get(type) as Ref;
}

/** Values that GraphQL cannot name, such as "in stock", stay strings. */
function enumType(builder: Builder, type: ValueType & { kind: 'enum' }, name: string): unknown {
  if (type.values.join() === TIERS.join()) return TierType(builder);
  return type.values.every(isGraphqlName)
    ? once(builder, type, () => builder.enumType(name, { values: type.values }))
    : 'String';
}

/** `name` is given to the type if one has to be made. */
export function outputType(builder: Builder, type: ValueType, name: string, composites: Composites): Dynamic {
  const of = (inner: ValueType): unknown => {
    if (inner.kind === 'array') return new ListRef<Types, unknown>(of(inner.of) as Dynamic, false);
    if (inner.kind === 'enum') return enumType(builder, inner, name);
    if (inner.kind === 'object') return composites.object(name, inner);
    if (isFile(inner)) return FileType(builder);
    if (inner.kind === 'link') return composites.link(inner.entity);
    return inner.kind === 'money' ? MoneyType(builder) : SCALARS[inner.kind];
  };
  return of(type) as Dynamic;
}

function inputType(builder: Builder, type: ValueType, name: string): Dynamic {
  const of = (inner: ValueType): unknown => {
    if (inner.kind === 'array') return new InputListRef<Types, unknown>(of(inner.of) as InputType<Types>, true);
    if (inner.kind === 'enum') return enumType(builder, inner, name);
    const fields = isFile(inner) ? UPLOAD : inner.kind === 'object' && inner.fields;
    if (!fields) return inner.kind in SCALARS ? SCALARS[inner.kind as keyof typeof SCALARS] : 'JSON';
    return once(builder, inner, () =>
      builder.inputType(`${name}Input`, {
        fields: (t) => byName(fields, (field) => t.field(inputOptions(builder, field, name))),
      }),
    );
  };
  return of(type) as Dynamic;
}

function inputOptions(
  builder: Builder,
  { name, type, optional, description }: Field,
  owner: string,
): { type: Dynamic; required: boolean; description?: string } {
  return { type: inputType(builder, type, owner + pascalCase(name)), required: !optional, description };
}

/** Arguments for `fields`. Types that have to be made are named after `owner`. */
export function inputArgs(
  builder: Builder,
  fields: Field[],
  owner: string,
): Record<string, ArgumentRef<Types, unknown>> {
  return builder.args((arg) => byName(fields, (field) => arg.field(inputOptions(builder, field, owner))));
}
