import { z } from 'zod';
import { JsonSchema } from './json.js';
import { Paging, RowsRule } from './list-rule.js';
import { Rules } from './rule.js';

/**
 * A request that a page's scripts make, with what varies left open. `{{name}}` is an input, `{{+name}}` one whose
 * slashes stay slashes, `{{#name}}` one sent as a JSON number, and `{{token:name}}` a token from the vault.
 */
export const RequestTemplate = z.strictObject({
  method: z.enum(['GET', 'POST']),
  /** A path when it is on the source's origin. It has no query. */
  path: z.string(),
  /** A value that was JSON is kept as JSON, and written out when it is sent. */
  query: z.array(z.tuple([z.string(), JsonSchema])),
  headers: z.record(z.string(), z.string()),
  json: JsonSchema.optional(),
  form: z.array(z.tuple([z.string(), JsonSchema])).optional(),
});
export type RequestTemplate = z.infer<typeof RequestTemplate>;

/** How the page shows the reply's members of this name: a time cut down to a unit, or each state by a name. */
export const ApiFormat = z.union([
  z.strictObject({ key: z.string(), unitMs: z.int().positive() }),
  z.strictObject({ key: z.string(), names: z.record(z.string(), z.string()) }),
]);
export type ApiFormat = z.infer<typeof ApiFormat>;

export const ApiCall = z.strictObject({
  request: RequestTemplate,
  /** Every input that it was learned with: null where it may vary, and else the one value that it is known for. */
  inputs: z.record(z.string(), z.string().nullable()),
  formats: z.array(ApiFormat).optional(),
  rules: Rules,
  /** Lists only. A `parameter` of the paging is a query parameter, or a dotted path into the request's JSON. */
  rows: RowsRule.optional(),
  paging: Paging.optional(),
  /** Makes a row's address of what its rule for `url` reads, as `/products/{url}` does. */
  rowUrl: z.string().optional(),
  /** With no paging: the most rows that were seen to be the whole list. */
  whole: z.int().optional(),
});
export type ApiCall = z.infer<typeof ApiCall>;

/** The requests that give an operation's values with no browser. A list has one. */
export const ApiRecipe = z.strictObject({
  calls: z.array(ApiCall),
  /** The names of the tokens that an anonymous visitor's requests carry. */
  tokens: z.array(z.string()),
});
export type ApiRecipe = z.infer<typeof ApiRecipe>;
