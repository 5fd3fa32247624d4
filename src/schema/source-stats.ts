import { HEALTHS } from '../contracts/health.js';
import { sourceNamed } from '../contracts/source.js';
import { LISTED_RUNS, type SourceStats, statsOf } from '../resolvers/source-stats.js';
import { type Builder, objectType } from './builder.js';
import { SourceType } from './catalog.js';
import { CostType, FailureType, TierType } from './common.js';
import type { FreeNames } from './free-names.js';
import { RunStatusType, RunType } from './runs.js';

const StatsType = objectType<SourceStats>(
  'SourceStats',
  'How a source has fared in the last 24 hours.',
  (t, builder) => ({
    health: t.expose('health', {
      type: builder.enumType('SourceHealth', { values: HEALTHS }),
      nullable: false,
      description: 'By its latest runs: all works, some of it does not, or the site is down or nothing works.',
    }),
    knownAt: t.expose('knownAt', {
      type: 'DateTime',
      description: 'When a run last showed its health, however long ago.',
    }),
    tier: t.expose('tier', { type: TierType(builder), description: 'The costliest that any operation last needed.' }),
    failure: t.expose('failure', {
      type: FailureType(builder),
      description: 'The newest among the runs that decide its health.',
    }),
    failedRunId: t.exposeID('failedRunId', { description: 'The run of that failure.' }),
    cacheHitRate: t.exposeFloat('cacheHitRate', {
      description: 'From 0 to 1, since this process started. Null before the first query.',
    }),
    cost: t.expose('cost', { type: CostType(builder), nullable: false }),
    statuses: t.expose('statuses', {
      type: [RunStatusType(builder)],
      nullable: false,
      description: `One for each of its last ${LISTED_RUNS} runs, newest first.`,
    }),
    lastRunAt: t.expose('lastRunAt', { type: 'DateTime' }),
  }),
);

export function declareHealthCheck(builder: Builder, names: FreeNames): void {
  builder.mutationField(names.field('mutation', 'checkHealth'), (t) =>
    t.field({
      type: RunType(builder),
      nullable: false,
      description: "Starts a run that reads each of the source's queries afresh, and so renews its health.",
      args: { source: t.arg.id({ required: true }), profile: t.arg.id() },
      resolve: (_, { source, profile }, { services: { runs, catalog } }) =>
        runs.start({ task: 'health', source: sourceNamed(catalog, source).name, profile: profile ?? undefined }),
    }),
  );
}

export function declareSourceStats(builder: Builder): void {
  builder.objectField(SourceType(builder), 'stats', (t) =>
    t.field({
      type: StatsType(builder),
      nullable: false,
      resolve: (source, _, context) => statsOf(source, context),
    }),
  );
  builder.objectField(SourceType(builder), 'hasLogin', (t) =>
    t.boolean({
      nullable: false,
      description: 'It can sign a profile in.',
      resolve: ({ login }) => login !== undefined,
    }),
  );
  builder.mutationField('reloadSources', (t) =>
    t.field({
      type: [SourceType(builder)],
      nullable: false,
      description: 'Loads the site folders again. What could not be loaded is in `loadProblems`.',
      async resolve(_, __, { services }) {
        await services.reload();
        return [...services.catalog.sources.values()];
      },
    }),
  );
}
