import type { Builder } from './builder.js';
import { ProvenanceType } from './records.js';
import { RunType } from './runs.js';

export function declareRunProvenance(builder: Builder): void {
  builder.objectField(RunType(builder), 'provenance', (t) =>
    t.field({
      type: [ProvenanceType(builder)],
      nullable: false,
      description: 'Where the fields of its first record came from.',
      resolve: ({ provenance = [] }) => provenance.map((from) => ({ ...from, cached: false })),
    }),
  );
}
