import type { Json } from '../contracts/json.js';
import { type DraftTrial, type Guesses, type ShownPage, topicsOf } from '../contracts/working-draft.js';
import { given } from '../resolvers/context.js';
import { maySave, queryOfDraft, saveDraft, teach } from '../resolvers/teaching.js';
import type { Builder } from './builder.js';
import { SourceType } from './catalog.js';
import { draftTypes } from './draft-types.js';
import type { FreeNames } from './free-names.js';
import { DraftShapeType } from './learning.js';

export function declareTeaching(builder: Builder, names: FreeNames): void {
  const types = draftTypes(builder, names);
  builder.queryFields((t) => {
    const draft = t.arg({ type: 'JSON', required: true, description: 'A working draft.' });
    const rendered = t.arg.boolean({ description: 'Take it from a browser even if it is not an empty shell.' });
    return {
      [names.field('query', 'openDraft')]: t.field({
        type: 'JSON',
        description: "A source's file as a working draft, of the records that one of its queries gives.",
        args: { source: t.arg.id({ required: true }), query: t.arg.string() },
        resolve: (_, args, context, { path }) => teach<Json>(context, { step: 'open', ...given(args) }, path),
      }),
      [names.field('query', 'draftPage')]: t.field({
        type: types.page,
        nullable: false,
        description:
          "A page as a working draft reaches it, safe to show. With no `url`, the answer to the draft's form.",
        args: {
          draft,
          url: t.arg({ type: 'URL' }),
          rendered,
          fresh: t.arg.boolean({ description: "Forget the draft's pages, which are kept for five minutes." }),
        },
        resolve: (_, args, context, { path }) => teach<ShownPage>(context, { step: 'show', ...given(args) }, path),
      }),
      [names.field('query', 'draftGuesses')]: t.field({
        type: types.guesses,
        nullable: false,
        description: 'The fields that a page of a working draft seems to have, with their values.',
        args: {
          draft,
          url: t.arg({ type: 'URL', required: true }),
          shape: t.arg({ type: DraftShapeType(builder), required: true }),
          rendered,
        },
        resolve: (_, args, context, { path }) => teach<Guesses>(context, { step: 'guess', ...given(args) }, path),
      }),
      [names.field('query', 'tryDraft')]: t.field({
        type: types.trial,
        nullable: false,
        description: "A working draft's `source.ts`, what that reads, and its doubts. It saves nothing.",
        args: { draft, also: t.arg({ type: ['URL'], description: 'Further pages of single records to read.' }) },
        resolve: (_, args, context, { path }) => teach<DraftTrial>(context, { step: 'try', ...given(args) }, path),
      }),
      [names.field('query', 'draftQuery')]: t.string({
        description: 'A query for every field of the records that a saved draft is about.',
        args: { source: t.arg.id({ required: true }), query: t.arg.string({ required: true }), profile: t.arg.id() },
        resolve: (_, { source, query, profile }, context) => queryOfDraft(context, source, query, profile ?? undefined),
      }),
      [names.field('query', 'maySaveDrafts')]: t.boolean({
        nullable: false,
        description: 'Whether `saveDraft` is open to this caller.',
        resolve: (_, __, context) => maySave(context),
      }),
    };
  });

  builder.objectField(SourceType(builder), 'teachableQueries', (t) =>
    t.stringList({
      nullable: false,
      description: 'Those by which `openDraft` can open it.',
      resolve: (source) => (source.folder && !source.isBuiltIn ? topicsOf(source).map(({ query }) => query) : []),
    }),
  );

  builder.mutationFields((t) => ({
    [names.field('mutation', 'signInDraft')]: t.field({
      type: 'JSON',
      description:
        "Finds the login in front of a page, signs the profile in, and gives a working draft's `login` and `auth`.",
      args: {
        url: t.arg({ type: 'URL', required: true }),
        profile: t.arg.id({ required: true }),
        tag: t.arg.id({ description: 'Marks the run, which may ask for a code.' }),
      },
      resolve: (_, args, context, { path }) => teach<Json>(context, { step: 'signIn', ...given(args) }, path),
    }),
    [names.field('mutation', 'saveDraft')]: t.field({
      type: 'JSON',
      description:
        "Writes a working draft to `sites/`, loads it, and gives it as `openDraft` does. Only for the console on the gateway's own machine.",
      args: { draft: t.arg({ type: 'JSON', required: true }) },
      resolve: async (_, { draft }, context, { path }) => (await saveDraft(context, draft, path)) as Json,
    }),
  }));
}
