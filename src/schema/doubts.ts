import type { Doubt } from '../contracts/doubt.js';
import type { Json } from '../contracts/json.js';
import { answer, openDoubts, pageOfDoubt, settleDoubt } from '../resolvers/doubts.js';
import type { Builder } from './builder.js';
import type { FreeNames } from './free-names.js';
import { PreviewType } from './preview.js';
import { RevisionType } from './revisions.js';

export function declareDoubts(builder: Builder, names: FreeNames): void {
  const DoubtType = builder.objectRef<Doubt>(names.type('Doubt')).implement({
    description: 'A question about one page. Its answer becomes a further example.',
    fields: (t) => ({
      id: t.exposeID('id', { nullable: false }),
      source: t.exposeID('source', { nullable: false }),
      operation: t.exposeString('operation', { nullable: false }),
      profile: t.exposeID('profile', { description: 'The identity that read the page.' }),
      url: t.expose('url', { type: 'URL', nullable: false }),
      field: t.exposeString('field', { description: 'Null when the doubt is whether something is a row.' }),
      row: t.expose('row', { type: 'JSON', description: "The row's other values, in a list." }),
      question: t.exposeString('question', { nullable: false }),
      choices: t.field({
        type: ['JSON'],
        nullable: { list: false, items: true },
        description: 'The likeliest first. Null is "it has none". Whether something is a row is true or false.',
        resolve: ({ choices }) => choices,
      }),
      preview: t.field({
        type: PreviewType(builder),
        description: 'Its page as it was when the doubt arose, or if that was not kept, as it is now.',
        resolve: (doubt, _, context, { path }) => pageOfDoubt(context, doubt, path),
      }),
    }),
  });

  builder.queryField(names.field('query', 'doubts'), (t) =>
    t.field({
      type: [DoubtType],
      nullable: false,
      description: 'The open doubts, the most telling first. One answer often settles others, so ask again after each.',
      args: { source: t.arg.id(), id: t.arg.id({ description: 'Only this one, if it is open.' }) },
      resolve: async (_, { source, id }, context) =>
        (await openDoubts(context, source ?? undefined)).filter((doubt) => doubt.id === (id ?? doubt.id)),
    }),
  );

  builder.mutationField(names.field('mutation', 'settleDoubt'), (t) =>
    t.field({
      type: RevisionType(builder),
      nullable: false,
      description: 'Answers a doubt, with one of its choices or another value of its page.',
      args: { id: t.arg.id({ required: true }), value: t.arg({ type: 'JSON' }) },
      resolve: (_, { id, value }, context, { path }) => settleDoubt(context, id, value as Json | undefined, path),
    }),
  );

  builder.mutationField(names.field('mutation', 'correct'), (t) =>
    t.field({
      type: RevisionType(builder),
      nullable: false,
      description: "Makes a page's right values a further example.",
      args: {
        source: t.arg.id({ required: true }),
        operation: t.arg.string({ required: true, description: "A query's or an entity's name." }),
        url: t.arg({ type: 'URL', required: true }),
        data: t.arg({
          type: 'JSON',
          required: true,
          description: "Some of a record's values. For a list: a row, an array of rows, or `{ items, notItems }`.",
        }),
        profile: t.arg.id(),
      },
      resolve: (_, { url, data, ...about }, context, { path }) =>
        answer(context, about, { url, data: data as Json }, path),
    }),
  );
}
