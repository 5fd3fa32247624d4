import SchemaBuilder, { type ObjectRef } from '@pothos/core';
import { GraphQLError } from 'graphql';
import { z } from 'zod';
import { entryOf } from '../contracts/entry-of.js';
import type { Scalars } from '../contracts/extend.js';
import type { Json } from '../contracts/json.js';
import type { Context } from '../resolvers/context.js';

export type Types = PothosSchemaTypes.ExtendDefaultTypes<{ Context: Context; Scalars: Scalars }>;
export type Builder = PothosSchemaTypes.SchemaBuilder<Types>;
export type Fields<Parent> = PothosSchemaTypes.ObjectFieldBuilder<Types, Parent>;

/** Each gateway has a builder of its own, since each has its own sources. */
export function createBuilder(): Builder {
  const builder = new SchemaBuilder<{ Context: Context; Scalars: Scalars }>({});
  declareScalars(builder);
  builder.queryType({});
  builder.mutationType({});
  builder.subscriptionType({});
  return builder;
}

/** A declaration that any file may ask for, and that each builder makes once. */
export function declared<Ref>(declare: (builder: Builder) => Ref): (builder: Builder) => Ref {
  const refs = new WeakMap<Builder, Ref>();
  return (builder) => entryOf(refs, builder, () => declare(builder));
}

/** An object type. Its reference exists before its fields do, so that types may refer to each other. */
export function objectType<Parent>(
  name: string,
  description: string,
  fields: (t: Fields<Parent>, builder: Builder) => ReturnType<Parameters<Builder['objectFields']>[1]>,
): (builder: Builder) => ObjectRef<Types, Parent> {
  const refs = new WeakMap<Builder, ObjectRef<Types, Parent>>();
  return (builder) => {
    let ref = refs.get(builder);
    if (!ref) {
      ref = builder.objectRef<Parent>(name);
      refs.set(builder, ref);
      builder.objectType(ref, { description, fields: (t) => fields(t, builder) });
    }
    return ref;
  };
}

const same = <Value>(value: Value): Value => value;

function parser<Value>(schema: z.ZodType<Value>, expected: string): (value: unknown) => Value {
  return (value) => {
    const parsed = schema.safeParse(value);
    if (parsed.success) return parsed.data;
    throw new GraphQLError(`Expected ${expected}, and got ${JSON.stringify(value)}.`, {
      extensions: { code: 'BAD_INPUT' },
    });
  };
}

function declareScalars(builder: Builder): void {
  builder.scalarType('JSON', {
    description: 'Any JSON value.',
    serialize: same,
    // A literal's objects have no prototype, which other code would trip over.
    parseValue: (value) => structuredClone(value) as Json,
  });
  builder.scalarType('URL', {
    description: 'An absolute address.',
    serialize: same,
    parseValue: parser(z.url(), 'a whole address such as "https://example.com/"'),
  });
  builder.scalarType('Date', {
    description: 'A day, as YYYY-MM-DD.',
    serialize: same,
    parseValue: parser(z.iso.date(), 'a date such as "2026-05-31"'),
  });
  builder.scalarType('DateTime', {
    description: 'A time in ISO 8601. It has no zone only when neither the page nor the source gives one.',
    serialize: (value) => (typeof value === 'string' ? value : new Date(value).toISOString()),
    parseValue: parser(z.iso.datetime({ offset: true, local: true }), 'a time such as "2026-05-31T09:30:00Z"'),
  });
  builder.scalarType('SafeInt', {
    description: "A whole number of up to 53 bits. GraphQL's Int stops at 32.",
    serialize: same,
    parseValue: parser(z.int(), 'a whole number'),
  });
}
