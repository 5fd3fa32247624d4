import { type Difference, REVISION_CAUSES, REVISION_STATUSES, type Revision } from '../contracts/revision.js';
import { given } from '../resolvers/context.js';
import { type Builder, declared, objectType } from './builder.js';

const StatusType = declared((builder) => builder.enumType('RevisionStatus', { values: REVISION_STATUSES }));

const CauseType = declared((builder) =>
  builder.enumType('RevisionCause', {
    values: Object.fromEntries(REVISION_CAUSES.map((value) => [value.toUpperCase(), { value }])),
  }),
);

const DifferenceType = objectType<Difference>(
  'RevisionDifference',
  'How one part was read, and how it is now.',
  (t) => ({
    part: t.exposeString('part', { nullable: false, description: 'A field, or rows, paging, api or stages.' }),
    before: t.exposeString('before'),
    after: t.exposeString('after'),
  }),
);

export const RevisionType = objectType<Revision>(
  'Revision',
  'A change, made at run time, to how an operation is read.',
  (t, builder) => ({
    id: t.exposeID('id', { nullable: false }),
    source: t.exposeID('source', { nullable: false }),
    operation: t.exposeString('operation', { nullable: false }),
    origin: t.expose('origin', { type: 'URL', nullable: false }),
    cause: t.field({ type: CauseType(builder), nullable: false, resolve: ({ cause }) => cause }),
    status: t.expose('status', { type: StatusType(builder), nullable: false }),
    at: t.expose('at', { type: 'DateTime', nullable: false }),
    runId: t.exposeID('runId', { nullable: false }),
    diff: t.expose('diff', { type: [DifferenceType(builder)], nullable: false }),
    evidence: t.exposeStringList('evidence', { nullable: false, description: 'Why it can be trusted, or why not.' }),
  }),
);

export function declareRevisions(builder: Builder): void {
  builder.queryField('revisions', (t) =>
    t.field({
      type: [RevisionType(builder)],
      nullable: false,
      description: 'Newest first.',
      args: { source: t.arg.id(), status: t.arg({ type: StatusType(builder) }) },
      resolve: async (_, args, { services }) => (await services.knowledge()).revisions(given(args)),
    }),
  );
  builder.mutationFields((t) => ({
    approveRevision: t.field({
      type: RevisionType(builder),
      nullable: false,
      description: 'Puts a proposal in force, or a revision that was rolled back.',
      args: { id: t.arg.id({ required: true }) },
      resolve: async (_, { id }, { services }) => (await services.knowledge()).approveRevision(id),
    }),
    rollBackRevision: t.field({
      type: RevisionType(builder),
      nullable: false,
      description:
        'Takes a revision out of force, or turns a proposal down. The same change is then only ever proposed.',
      args: { id: t.arg.id({ required: true }) },
      resolve: async (_, { id }, { services }) => (await services.knowledge()).rollBackRevision(id),
    }),
  }));
}
