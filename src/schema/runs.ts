import { EVENTS, type RunEvent } from '../contracts/events.js';
import type { Warning } from '../contracts/failure.js';
import type { Field } from '../contracts/field.js';
import { byName } from '../contracts/json.js';
import { RUN_MODES, RUN_STATUSES, type RunRecord, taskOf } from '../contracts/run.js';
import { pascalCase } from '../contracts/source.js';
import { fieldsOf } from '../contracts/zod-fields.js';
import { given } from '../resolvers/context.js';
import { listRuns, liveEvent, outputOf, type RunPage, startRun } from '../resolvers/runs.js';
import { type Builder, declared, objectType } from './builder.js';
import { CostType, FailureType, PageInfoType, PolicyType, TierType } from './common.js';
import { type Dynamic, outputType } from './value-types.js';

export const RunStatusType = declared((builder) => builder.enumType('RunStatus', { values: RUN_STATUSES }));

const RunEventType = declared((builder) =>
  builder.interfaceRef<RunEvent>('RunEvent').implement({
    description: "One line of a run's log.",
    resolveType: (event) => event.type,
    fields: (t) => ({
      runId: t.exposeID('runId', { nullable: false }),
      seq: t.exposeInt('seq', { nullable: false, description: 'Starts at 1, with no gaps.' }),
      attempt: t.exposeInt('attempt', { nullable: false }),
      at: t.expose('at', { type: 'DateTime', nullable: false }),
      data: t.field({
        type: 'JSON',
        nullable: false,
        description: "The event's own fields, for a client that shows events of every type.",
        resolve: ({ runId: _id, seq: _seq, attempt: _attempt, at: _at, type: _type, ...data }) => data,
      }),
    }),
  }),
);

/** The fields of events that have one of the core's types. */
function eventFieldType(builder: Builder, event: string, { name, type }: Field): Dynamic {
  const known: Record<string, unknown> = {
    failure: FailureType(builder),
    status: RunStatusType(builder),
    code: 'String',
  };
  return (
    (known[name] as Dynamic) ??
    outputType(builder, type, event + pascalCase(name), { object: () => 'JSON', link: () => 'JSON' })
  );
}

function declareEvents(builder: Builder): void {
  for (const [name, schema] of Object.entries(EVENTS)) {
    builder.objectRef<RunEvent>(name).implement({
      description: schema.description,
      interfaces: [RunEventType(builder)],
      fields: (t) =>
        byName(fieldsOf(schema.shape), (field) =>
          t.field({
            type: eventFieldType(builder, name, field),
            nullable: field.optional || field.type.kind === 'json',
            description: field.description,
            resolve: (event) => event[field.name as keyof RunEvent],
          }),
        ),
    });
  }
}

const WarningType = objectType<Warning>('Warning', 'Something to know about an answer that is still given.', (t) => ({
  code: t.exposeString('code', { nullable: false }),
  message: t.exposeString('message', { nullable: false }),
  field: t.exposeString('field'),
}));

export const RunType = objectType<RunRecord>('Run', 'One execution.', (t, builder) => ({
  id: t.exposeID('id', { nullable: false }),
  status: t.expose('status', { type: RunStatusType(builder), nullable: false }),
  attempts: t.exposeInt('attempts', { nullable: false }),
  task: t.string({
    nullable: false,
    description: 'The kind of work, such as "operation" or "page".',
    resolve: (run) => taskOf(run.request),
  }),
  source: t.id({ resolve: (run) => run.request.source }),
  operation: t.string({ resolve: (run) => run.request.operation }),
  url: t.field({ type: 'URL', resolve: (run) => run.request.url }),
  objective: t.string({ resolve: (run) => run.request.objective }),
  profile: t.id({ resolve: (run) => run.request.profile }),
  tag: t.id({ resolve: (run) => run.request.policy?.tag }),
  request: t.expose('request', { type: 'JSON', nullable: false }),
  tier: t.expose('tier', { type: TierType(builder), description: 'The costliest tier that gave a value.' }),
  recipe: t.expose('recipe', { type: 'JSON' }),
  output: t.field({ type: 'JSON', resolve: (run, _, context) => outputOf(run, context) }),
  failure: t.expose('failure', { type: FailureType(builder) }),
  warnings: t.expose('warnings', { type: [WarningType(builder)], nullable: false }),
  cost: t.expose('cost', { type: CostType(builder), nullable: false }),
  createdAt: t.expose('createdAt', { type: 'DateTime', nullable: false }),
  finishedAt: t.expose('finishedAt', { type: 'DateTime' }),
  events: t.field({
    type: [RunEventType(builder)],
    nullable: false,
    args: { after: t.arg.int({ defaultValue: 0 }) },
    resolve: (run, { after }, { services }) => services.runs.events(run.id, after ?? 0),
  }),
}));

const RunConnectionType = objectType<RunPage>('RunConnection', 'Runs, newest first.', (t, builder) => ({
  nodes: t.expose('nodes', { type: [RunType(builder)], nullable: false }),
  pageInfo: t.field({
    type: PageInfoType(builder),
    nullable: false,
    resolve: ({ nodes, hasNextPage, after }) => ({
      hasNextPage,
      hasPreviousPage: after !== undefined,
      startCursor: () => nodes[0]?.id,
      endCursor: () => nodes.at(-1)?.id,
    }),
  }),
}));

const RunInputType = declared((builder) =>
  builder.inputType('RunInput', {
    description: "A source's operation (source, operation, input), or any page (url, objective, schema, mode).",
    fields: (t) => ({
      source: t.id(),
      operation: t.string(),
      input: t.field({ type: 'JSON' }),
      url: t.field({ type: 'URL' }),
      objective: t.string(),
      schema: t.field({ type: 'JSON', description: 'JSON Schema of the output.' }),
      mode: t.field({ type: builder.enumType('RunMode', { values: RUN_MODES }) }),
      profile: t.id(),
      policy: t.field({ type: PolicyType(builder) }),
      idempotencyKey: t.string({ description: 'A second request with the same key gets the first run.' }),
      learn: t.boolean({ defaultValue: true, description: 'Keep a recipe of what worked.' }),
      allowWrites: t.boolean({ defaultValue: false }),
      screenshots: t.boolean({
        description: 'Keep a picture of the page after each stage, and each step of an agent.',
      }),
    }),
  }),
);

export function declareRuns(builder: Builder): void {
  declareEvents(builder);
  builder.queryFields((t) => ({
    run: t.field({
      type: RunType(builder),
      args: { id: t.arg.id({ required: true }) },
      resolve: (_, { id }, { services }) => services.runs.get(id),
    }),
    runs: t.field({
      type: RunConnectionType(builder),
      nullable: false,
      args: {
        status: t.arg({ type: RunStatusType(builder) }),
        first: t.arg.int({ defaultValue: 20 }),
        after: t.arg.string(),
        source: t.arg.id(),
        tag: t.arg.id(),
        ids: t.arg.idList({ description: "Such as the `runs` in a reply's cost." }),
        search: t.arg.string({ description: 'Words that its id, its request or its events must all hold.' }),
      },
      resolve: (_, args, context) => listRuns(given(args), context),
    }),
  }));
  builder.mutationFields((t) => ({
    startRun: t.field({
      type: RunType(builder),
      nullable: false,
      description: 'Returns at once. Follow the run with runEvents.',
      args: { request: t.arg({ type: RunInputType(builder), required: true }) },
      resolve: (_, { request }, context) => startRun(request, context),
    }),
    cancelRun: t.field({
      type: RunType(builder),
      nullable: false,
      args: { id: t.arg.id({ required: true }) },
      resolve: (_, { id }, { services }) => services.runs.cancel(id),
    }),
  }));
  builder.subscriptionFields((t) => ({
    runEvents: t.field({
      type: RunEventType(builder),
      nullable: false,
      description: 'Replays the events after `after`, follows the run, and ends with it.',
      args: { runId: t.arg.id({ required: true }), after: t.arg.int({ defaultValue: 0 }) },
      subscribe: (_, { runId, after }, { services }) => services.runs.follow(runId, after ?? 0),
      resolve: liveEvent,
    }),
    activity: t.field({
      type: RunEventType(builder),
      nullable: false,
      description:
        "Runs as they happen. Those with the policy's `tag` are replayed first, and so are events from `since` on.",
      args: { source: t.arg.id(), tag: t.arg.id(), since: t.arg({ type: 'DateTime' }) },
      subscribe: (_, { since, ...filter }, { services }) =>
        services.runs.activity({ ...given(filter), since: since ? Date.parse(since) : undefined }),
      resolve: liveEvent,
    }),
  }));
}
