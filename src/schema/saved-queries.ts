import type { SavedQuery } from '../contracts/services.js';
import { saveQuery, type Variable, variablesOf } from '../resolvers/saved-queries.js';
import { type Builder, objectType } from './builder.js';

const VariableType = objectType<Variable>('SavedQueryVariable', "A parameter of a saved query's address.", (t) => ({
  name: t.exposeString('name', { nullable: false }),
  type: t.exposeString('type', { nullable: false }),
  required: t.exposeBoolean('required', { nullable: false }),
}));

const SavedQueryType = objectType<SavedQuery>(
  'SavedQuery',
  'A query that GET /api/queries/NAME runs.',
  (t, builder) => ({
    name: t.exposeID('name', { nullable: false }),
    document: t.exposeString('document', { nullable: false }),
    variables: t.field({
      type: [VariableType(builder)],
      nullable: false,
      resolve: ({ document }) => variablesOf(document),
    }),
  }),
);

export function declareSavedQueries(builder: Builder): void {
  builder.queryField('savedQueries', (t) =>
    t.field({
      type: [SavedQueryType(builder)],
      nullable: false,
      resolve: (_, __, { services }) => services.savedQueries.list(),
    }),
  );
  builder.mutationFields((t) => ({
    saveQuery: t.field({
      type: SavedQueryType(builder),
      nullable: false,
      description: 'Replaces any query of the same name.',
      args: { name: t.arg.id({ required: true }), document: t.arg.string({ required: true }) },
      resolve: (_, { name, document }, { services }, { schema }) => saveQuery({ name, document }, schema, services),
    }),
    removeQuery: t.boolean({
      nullable: false,
      description: 'False when there was no such query.',
      args: { name: t.arg.id({ required: true }) },
      resolve: (_, { name }, { services }) => services.savedQueries.remove(name),
    }),
  }));
}
