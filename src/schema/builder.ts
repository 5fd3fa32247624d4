import SchemaBuilder, { type ObjectRef } from '@pothos/core';
import type { Scalars } from '../contracts/extend.js';
import type { Context } from '../resolvers/context.js';
import { declareScalars } from './scalars.js';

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
  return (builder) => {
    if (!refs.has(builder)) refs.set(builder, declare(builder));
    return refs.get(builder) as Ref;
  };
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
