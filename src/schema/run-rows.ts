import { ROW_STATES } from '../contracts/run-rows.js';
import { rowsOf, type ShownRow } from '../resolvers/run-rows.js';
import type { Builder } from './builder.js';
import { FailureType } from './common.js';
import type { FreeNames } from './free-names.js';
import { ProvenanceType } from './records.js';
import { RunType } from './runs.js';

export function declareRunRows(builder: Builder, names: FreeNames): void {
  const State = builder.enumType(names.type('RunRowState'), {
    description: 'A row is PARTIAL if a selected field failed, and UNCHANGED if the site said that the cache has it.',
    values: ROW_STATES,
  });
  const Row = builder.objectRef<ShownRow>(names.type('RunRow')).implement({
    description: 'One record or row that a run asked for, and what became of it.',
    fields: (t) => ({
      state: t.expose('state', { type: State, nullable: false }),
      input: t.field({ type: 'JSON', nullable: false, resolve: ({ input }) => input }),
      url: t.exposeString('url', { description: 'Its page.' }),
      values: t.field({
        type: 'JSON',
        description: 'A field that failed is left out.',
        resolve: ({ values }) => values,
      }),
      provenance: t.expose('provenance', { type: [ProvenanceType(builder)], nullable: false }),
      failures: t.expose('failures', {
        type: [FailureType(builder)],
        nullable: false,
        description: 'Of the whole row, or of each field that has no value.',
      }),
    }),
  });
  builder.objectField(RunType(builder), 'rows', (t) =>
    t.field({
      type: [Row],
      description: "Null unless it is an ended run of a source's operation.",
      resolve: (run, _, context) => rowsOf(run, context),
    }),
  );
}
