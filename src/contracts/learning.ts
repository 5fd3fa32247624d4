import { z } from 'zod';
import type { Doubt } from './doubt.js';
import type { Failure } from './failure.js';
import { type Json, JsonObjectSchema, JsonSchema } from './json.js';
import type { FieldResults } from './reading.js';

// What the tasks `extract`, `learn`, `check` and `draft` take and give. Each gives its result as the run's `detail`.

export const PageExample = z.object({
  url: z.url({ protocol: /^https?$/ }),
  html: z.string().nullish(),
  data: JsonSchema,
});
export type PageExample = z.infer<typeof PageExample>;

export interface Extracted {
  /** In the shape of the schema. A field that failed is null, and has a failure. */
  data: Json;
  fields: FieldResults;
}

export interface FieldReport {
  name: string;
  /** None when it was not learned. */
  locator?: string;
  /** The mean chance that a value is right, over those that were read. None for a selector. */
  confidence?: number;
  /** How many values were read, and how many of them are in doubt. */
  read: number;
  unsure: number;
  /** On how many pages something other than its own rule bore it out. */
  verified: number;
  samples: Json[];
}

export interface OperationReport {
  name: string;
  /** One line on how it is reached, and for a list on its rows and paging. */
  summary: string;
  /** For a page that needs the browser: why an API behind it was adopted, or was not. */
  api?: string;
  fields: FieldReport[];
  failures: Failure[];
  /** What a person should know about rules that were kept. */
  doubts: Failure[];
  /** The open doubts of the pages that it was learned on. */
  questions: Doubt[];
  /** Its recipe and fixtures, by their paths within the site's folder. */
  files: Record<string, string>;
}

export interface CheckReport {
  operation: string;
  /** The fixture's file, or the page's address. None for a fault of the operation itself. */
  page?: string;
  faults: string[];
  /** Values that the site has changed since, which is no fault. */
  changes: string[];
}

export const DRAFT_SHAPES = ['RECORD', 'LIST'] as const;
export type DraftShape = (typeof DRAFT_SHAPES)[number];

const FIELD_NAME = /^(?!__)[A-Za-z_]\w*$/;
export const FieldName = z
  .string()
  .regex(FIELD_NAME, "A field's name has only letters, digits and _, and no digit first");
export const SourceName = z
  .string()
  .regex(/^[A-Za-z]\w*$/, 'A name has only letters, digits and _, and a letter first');
export const TypeName = z
  .string()
  .regex(/^[A-Z][A-Za-z\d]*$/, "A type's name has only letters and digits, and a capital first");
const hasFieldNames = (value: unknown): boolean =>
  typeof value !== 'object' ||
  Object.entries(value ?? {}).every(
    ([key, item]) => (Array.isArray(value) || FIELD_NAME.test(key)) && hasFieldNames(item),
  );

/** An example as a source writes it: a page's values, or a list's `items`. */
export const WrittenExample = z
  .looseObject({ url: z.url({ protocol: /^https?$/ }), items: z.array(JsonObjectSchema).min(1).optional() })
  .refine(hasFieldNames, "A field's name has only letters, digits and _, and no digit first");
export type WrittenExample = z.infer<typeof WrittenExample>;

export const DraftRequest = z.strictObject({
  url: z.url({ protocol: /^https?$/, error: 'Expected an address that starts with http:// or https://' }),
  name: SourceName.optional(),
  /** What is wanted, in a sentence, for a model to draft from. It takes the place of `examples`. */
  describe: z.string().trim().min(1, 'A description needs words').max(2000).optional(),
  /** What the page shows. A field that is given twice is an array, or two rows of a list. */
  examples: z
    .array(
      z.object({
        field: FieldName,
        value: z.string().trim().min(1, 'An example needs a value'),
        /** The field is an array, though this page has only one. */
        many: z.boolean().nullish(),
      }),
    )
    .max(200)
    .default([]),
  /** What the examples are of. Unless given, the page decides. */
  shape: z.enum(DRAFT_SHAPES).optional(),
  /** The fields that some pages, or some rows, lack. */
  optional: z.array(z.string()).default([]),
  /** Examples of several pages, or with nested values. They take the place of `examples`. */
  pages: z.array(WrittenExample).max(20).default([]),
  /** The site has a login, whether or not the page asks for one. */
  signIn: z.boolean().default(false),
  /** What one record is called, such as `Order`. Its queries are named after it. */
  type: TypeName.optional(),
  /** The text of the source called `name`, to which the draft is added. */
  addTo: z.string().optional(),
});
export type DraftRequest = z.input<typeof DraftRequest>;

/** A source that nobody has saved yet. */
export interface Draft {
  name: string;
  /** Within `sites/`. */
  folder: string;
  /** The text of its `source.ts`. */
  source: string;
  /** The names of the queries that it drafts. */
  queries: string[];
  /** The `schema` and `examples` with which `page.extract` reads other pages as this source would. */
  trial: { schema: Json; examples: PageExample[] };
  /** The fields that no example asked for. */
  guesses: string[];
  /** The examples that are not on the page. */
  failures: Failure[];
}

/** A page for a person to look at. The task `preview` gives it as the run's `detail`. */
export interface Preview {
  /** A whole document with no script, and with its styles and images inside it. */
  html: string;
  /** It was taken from a browser. */
  rendered: boolean;
  /** How many styles, images and fonts were left out. */
  missing: number;
  /** Pages whose addresses are built like this one's. */
  siblings: string[];
  /** Where the page's pager leads, if it has one. */
  nextPage?: string;
}
