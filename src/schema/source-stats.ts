import { HEALTHS, RECENT, type SourceStats, statsOf } from '../resolvers/source-stats.js';
import { type Builder, objectType } from './builder.js';
import { SourceType } from './catalog.js';
import { CostType, FailureType, TierType } from './common.js';
import { RunStatusType } from './runs.js';

const StatsType = objectType<SourceStats>(
  'SourceStats',
  `How a source has fared in the last ${RECENT.hours} hours, over at most its last ${RECENT.runs} runs.`,
  (t, builder) => ({
    health: t.expose('health', {
      type: builder.enumType('SourceHealth', { values: HEALTHS }),
      nullable: false,
      description: "By each operation's latest run: all succeeded, some did not, or all failed.",
    }),
    tier: t.expose('tier', { type: TierType(builder), description: 'The costliest that any operation last needed.' }),
    failure: t.expose('failure', {
      type: FailureType(builder),
      description: 'The newest among the runs that decide its health.',
    }),
    cacheHitRate: t.exposeFloat('cacheHitRate', {
      description: 'From 0 to 1, since this process started. Null before the first query.',
    }),
    cost: t.expose('cost', { type: CostType(builder), nullable: false }),
    statuses: t.expose('statuses', {
      type: [RunStatusType(builder)],
      nullable: false,
      description: 'One for each run, newest first.',
    }),
    lastRunAt: t.expose('lastRunAt', { type: 'DateTime' }),
  }),
);

export function declareSourceStats(builder: Builder): void {
  builder.objectField(SourceType(builder), 'stats', (t) =>
    t.field({
      type: StatsType(builder),
      nullable: false,
      resolve: (source, _, { services }) => statsOf(source, services),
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
