import type { ObjectRef } from '@pothos/core';
import type { Json } from './json.js';

/** A record on its way through a query: the parent value of each of an entity's fields. */
export interface RecordHandle {
  /** A field's value, loading the record's page if need be. Null when the site has none; rejects when we cannot tell. */
  get(field: string): Promise<Json>;
}

export type Scalars = {
  ID: { Input: string; Output: string | number };
  JSON: { Input: Json; Output: unknown };
  URL: { Input: string; Output: string };
  Date: { Input: string; Output: string };
  DateTime: { Input: string; Output: string | number | Date };
  SafeInt: { Input: number; Output: number };
};

type Types = PothosSchemaTypes.ExtendDefaultTypes<{ Scalars: Scalars }>;

export type ExtendBuilder = PothosSchemaTypes.SchemaBuilder<Types>;

/** Each entity's type by its name, and the source's own type as `source`. */
// biome-ignore lint/suspicious/noExplicitAny: the names are the author's, and `| undefined` on each would only hinder
export type ExtendRefs = Record<string, any> & { source: ObjectRef<Types, unknown> };
