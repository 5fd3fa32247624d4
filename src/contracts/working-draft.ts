import { z } from 'zod';
import type { Failure } from './failure.js';
import { type Json, type JsonObject, JsonObjectSchema } from './json.js';
import { DRAFT_SHAPES, type DraftShape, FieldName, type Preview, SourceName, TypeName } from './learning.js';
import { lookupOf, type Operation, type Source } from './source.js';

// A source while it is being taught. The caller keeps it, and sends it whole with each step of the task `teach`.

export const DRAFT_KINDS = ['string', 'int', 'number', 'money', 'boolean', 'date', 'datetime', 'url'] as const;
/** A row's address is among its values under this id, and is no field of the draft. */
export const ROW_ADDRESS = 'url';

const MOST = { fields: 100, pages: 40, rows: 50 } as const;
const Id = z.string().min(1).max(4000);
const Address = z.url({ protocol: /^https?$/, error: 'Expected an address that starts with http:// or https://' });

export const DraftField = z.strictObject({
  /** Values are kept by id, so that a field can be renamed. One that is in the file has its name there as its id. */
  id: Id,
  name: FieldName,
  /** Guessed from its examples unless given. */
  kind: z.enum(DRAFT_KINDS).optional(),
  many: z.boolean().default(false),
  optional: z.boolean().default(false),
  /** Makes it an object, or with `many` an array of objects. */
  get fields(): z.ZodOptional<z.ZodArray<typeof DraftField>> {
    return z.array(DraftField).max(MOST.fields).optional();
  },
  /** What it was guessed from. */
  guess: z.string().optional(),
  /** Why only an edit of the file can change it. */
  fixed: z.string().optional(),
});
export type DraftField = z.infer<typeof DraftField>;

const DraftRow = z.strictObject({ id: Id, values: JsonObjectSchema });
export type DraftRow = z.infer<typeof DraftRow>;

const DraftPage = z.strictObject({
  id: Id,
  url: Address,
  shape: z.enum(DRAFT_SHAPES),
  /** A record's page has its values in the first. A page with none is only tried. */
  items: z.array(DraftRow).max(MOST.rows).default([]),
  notItems: z.array(DraftRow).max(MOST.rows).default([]),
});
export type DraftPage = z.infer<typeof DraftPage>;

/** The form whose answer is the list. A control with an `input` is filled from the query's argument of that name. */
const DraftForm = z.strictObject({
  url: Address,
  controls: z
    .array(z.strictObject({ control: Id, value: z.union([z.string(), z.boolean()]), input: FieldName.optional() }))
    .max(MOST.fields),
  submit: z.string().min(1).optional(),
});
export type DraftForm = z.infer<typeof DraftForm>;

const css = z.string().optional();

export const WorkingDraft = z.strictObject({
  origin: Address,
  name: SourceName.optional(),
  type: TypeName.optional(),
  profile: z.string().optional(),
  auth: z.boolean().default(false),
  login: z
    .strictObject({
      url: Address,
      signedIn: z.string(),
      ...{ open: css, username: css, password: css, code: css, submit: css },
      check: z.string().optional(),
      render: z.boolean().optional(),
    })
    .optional(),
  form: DraftForm.optional(),
  fields: z.array(DraftField).max(MOST.fields).default([]),
  pages: z.array(DraftPage).max(MOST.pages).default([]),
  /** Given when it improves the source called `name`: which query's records, and the file as it was opened. */
  file: z.strictObject({ query: z.string(), path: z.string(), hash: z.string() }).optional(),
});
export type WorkingDraft = z.infer<typeof WorkingDraft>;

export const TeachRequest = z.discriminatedUnion('step', [
  z.object({ step: z.literal('open'), source: z.string(), query: z.string().optional() }),
  z.object({ step: z.literal('signIn'), url: Address }),
  z.object({
    step: z.literal('show'),
    draft: WorkingDraft,
    url: Address.optional(),
    rendered: z.boolean().default(false),
    fresh: z.boolean().default(false),
  }),
  z.object({
    step: z.literal('guess'),
    draft: WorkingDraft,
    url: Address,
    shape: z.enum(DRAFT_SHAPES),
    rendered: z.boolean().default(false),
  }),
  z.object({ step: z.literal('try'), draft: WorkingDraft, also: z.array(Address).max(MOST.pages).default([]) }),
  z.object({ step: z.literal('write'), draft: WorkingDraft }),
]);
export type TeachRequest = z.input<typeof TeachRequest>;

/** A form that a person could fill in. */
export interface ShownForm {
  /** It is sent by POST, as those that change something are. */
  posts: boolean;
  controls: { control: string; label: string; value: string | boolean; choices?: string[] }[];
  buttons: string[];
}

/** What the step `show` gives. */
export interface ShownPage {
  /** By which the draft knows it: after any redirect, or for a form's answer, the form's page with its input. */
  url: string;
  title?: string;
  /** What it seems to be. */
  shape: DraftShape;
  preview: Preview;
  forms: ShownForm[];
}

/** What the step `guess` gives. */
export interface Guesses {
  type?: string;
  fields: DraftField[];
  items: JsonObject[];
}

/** A draft as the text of a file. */
export interface DraftText {
  name: string;
  /** Within `sites/`. */
  path: string;
  source: string;
  hash: string;
  /** The query by which the source is opened again. */
  query: string;
  /** The lines that it changes in an existing file, with a few around them. */
  changes?: { sign: '+' | '-' | ' '; text: string }[];
  /** Why it cannot be saved under its name. */
  obstacle?: string;
}

/** One value, as the source would read it. With no `value`, it failed. */
export interface Cell {
  value?: Json;
  confidence?: number;
  locator?: string;
  /** Its failure, or its warning. */
  message?: string;
}

export interface TriedPage {
  url: string;
  shape: DraftShape;
  /** Of all its rows, where `rows` are only the first. */
  count?: number;
  /** `url` is the row's own page, and `cells` are by the fields' ids. */
  rows: { url?: string; cells: Record<string, Cell> }[];
  failure?: Failure;
}

/** A doubt of a draft. It is not stored: its answer is one more example in the draft. */
export interface DraftDoubt {
  url: string;
  question: string;
  choices: Json[];
  /** The field's id, and the row's place on its page. Neither, when the doubt is whether something is a row. */
  field?: string;
  row?: number;
  /** The values by which that something is named as a row, and as none. */
  asRow?: JsonObject;
  asNoRow?: JsonObject;
}

/** What the step `try` gives. */
export interface DraftTrial extends DraftText {
  /** The kinds of the fields, by their ids. */
  kinds: Record<string, string>;
  pages: TriedPage[];
  doubts: DraftDoubt[];
  failures: Failure[];
  /** How the list goes on, in a few words. */
  paging?: string;
}

/** The rows of a page that count as examples. */
export function examplesOn({ shape, items }: DraftPage): DraftRow[] {
  return items.slice(0, shape === 'LIST' ? undefined : 1).filter(({ values }) => Object.keys(values).length);
}

/** The part of a source that one draft is about: a type of record, its own pages and a list of it. */
export interface Topic {
  source: Source;
  query: string;
  record?: Operation;
  list?: Operation;
}

/** One for each list, and for each type of record that no list gives. What code reads, examples do not change. */
export function topicsOf(source: Source): Topic[] {
  const isOnPages = (operation?: Operation): boolean => !operation?.api && !operation?.batch;
  const all = Object.entries(source.queries)
    .map(([query, own]): Topic => {
      const list = own.kind === 'list' ? own : undefined;
      return { source, query, list, record: lookupOf(source, own.shape) ?? (list ? undefined : own) };
    })
    .filter(({ query, record }) => isOnPages(source.queries[query]) && isOnPages(record))
    .sort((a, b) => Number(!a.list) - Number(!b.list));
  return all.filter(({ list, record }, index) => list || all.findIndex((other) => other.record === record) === index);
}
