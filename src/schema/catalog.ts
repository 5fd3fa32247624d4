import type { LoadProblem, Operation, Source } from '../contracts/source.js';
import { sampleQuery } from '../resolvers/sample-query.js';
import { type Builder, objectType } from './builder.js';

const OperationType = objectType<[string, Operation]>('Operation', 'One thing that a source can do.', (t, builder) => ({
  name: t.string({ nullable: false, resolve: ([name]) => name }),
  kind: t.field({
    type: builder.enumType('OperationKind', {
      values: { ONE: { value: 'one' }, LIST: { value: 'list' }, ACTION: { value: 'action' } } as const,
    }),
    nullable: false,
    resolve: ([, { kind }]) => kind,
  }),
  description: t.string({ resolve: ([, { description, objective }]) => description ?? objective }),
  auth: t.boolean({ nullable: false, description: 'It needs a profile.', resolve: ([, { auth }]) => auth }),
}));

export const SourceType = objectType<Source>('Source', "A site's typed contract.", (t, builder) => ({
  name: t.exposeID('name', { nullable: false }),
  description: t.exposeString('description'),
  origin: t.expose('origin', { type: 'URL', nullable: false }),
  operations: t.field({
    type: [OperationType(builder)],
    nullable: false,
    resolve: ({ queries, mutations }) => [...Object.entries(queries), ...Object.entries(mutations)],
  }),
  sampleQuery: t.string({ description: 'A query that works as it stands.', resolve: (source) => sampleQuery(source) }),
}));

export const LoadProblemType = objectType<LoadProblem>(
  'LoadProblem',
  'Why a site file is not served, or not all of it.',
  (t) => ({
    file: t.exposeString('file', { nullable: false }),
    source: t.exposeID('source'),
    message: t.exposeString('message', { nullable: false }),
  }),
);

export function declareCatalog(builder: Builder): void {
  builder.queryFields((t) => ({
    sources: t.field({
      type: [SourceType(builder)],
      nullable: false,
      resolve: (_, __, { services }) => [...services.catalog.sources.values()],
    }),
    loadProblems: t.field({
      type: [LoadProblemType(builder)],
      nullable: false,
      resolve: (_, __, { services }) => services.catalog.problems,
    }),
  }));
}
