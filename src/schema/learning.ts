import type { Json } from '../contracts/json.js';
import { DRAFT_SHAPES, type Draft } from '../contracts/learning.js';
import { draftSource, type Extraction, extract } from '../resolvers/learning.js';
import { type Builder, declared, objectType } from './builder.js';
import { FailureType, scopeArgs } from './common.js';
import { PageType } from './page.js';
import { ProvenanceType } from './records.js';

const ExtractionType = objectType<Extraction>('Extraction', 'A page, read into a schema.', (t, builder) => ({
  data: t.expose('data', { type: 'JSON', description: 'A field that failed is null here, and is in `failures`.' }),
  provenance: t.expose('provenance', { type: [ProvenanceType(builder)], nullable: false }),
  failures: t.expose('failures', { type: [FailureType(builder)], nullable: false }),
}));

const DraftType = objectType<Draft>('SourceDraft', 'A source that nobody has saved yet.', (t, builder) => ({
  name: t.exposeID('name', { nullable: false }),
  folder: t.exposeString('folder', { nullable: false, description: 'Where it belongs within `sites/`.' }),
  source: t.exposeString('source', { nullable: false, description: 'The text of its `source.ts`.' }),
  trial: t.field({
    type: 'JSON',
    nullable: false,
    description: 'The `schema` and `examples` with which `page.extract` reads other pages as this source would.',
    resolve: ({ trial }) => trial as Json,
  }),
  guesses: t.exposeStringList('guesses', { nullable: false, description: 'The fields that no example asked for.' }),
  failures: t.expose('failures', {
    type: [FailureType(builder)],
    nullable: false,
    description: 'The examples that are not on the page.',
  }),
}));

export const DraftShapeType = declared((builder) => builder.enumType('DraftShape', { values: DRAFT_SHAPES }));

export function declareLearning(builder: Builder): void {
  const PageExample = builder.inputType('PageExample', {
    description: 'A page like the one to read, and what it shows.',
    fields: (t) => ({
      url: t.field({ type: 'URL', required: true }),
      html: t.string({ description: 'Its page, which is then not fetched.' }),
      data: t.field({
        type: 'JSON',
        required: true,
        description: 'In the shape of the schema. Null says that the page has no such value.',
      }),
    }),
  });
  const FieldExample = builder.inputType('FieldExample', {
    description: 'A value that a page shows, and the name to give it.',
    fields: (t) => ({
      field: t.string({ required: true }),
      value: t.string({ required: true }),
      many: t.boolean({ description: 'The field is an array, though this page has only one.' }),
    }),
  });

  builder.objectField(PageType(builder), 'extract', (t) =>
    t.field({
      type: ExtractionType(builder),
      description:
        "Reads the page into a JSON Schema: by examples, else by the page's structured data and labels, else by a model.",
      args: {
        schema: t.arg({ type: 'JSON', required: true }),
        instruction: t.arg.string({ description: 'For a model, when one is needed.' }),
        examples: t.arg({
          type: [PageExample],
          description: 'The same examples are learned once, however many pages are read with them.',
        }),
      },
      resolve: (page, args, _, { path }) => extract(page, args, path),
    }),
  );
  builder.queryField('draftSource', (t) =>
    t.field({
      type: DraftType(builder),
      description: 'Drafts a source from a page, as `sitegraph add` does, and saves nothing.',
      args: {
        url: t.arg({ type: 'URL', required: true }),
        name: t.arg.id(),
        describe: t.arg.string({ description: 'What is wanted, for a model to draft from, in place of `examples`.' }),
        examples: t.arg({ type: [FieldExample], description: 'With none, the fields are guessed.' }),
        shape: t.arg({
          type: DraftShapeType(builder),
          description: 'What the examples are of. Unless given, the page decides.',
        }),
        optional: t.arg.stringList({ description: 'The fields that some pages, or some rows, lack.' }),
        ...scopeArgs(builder),
      },
      resolve: (_, args, context, { path }) => draftSource(args, context, path),
    }),
  );
}
