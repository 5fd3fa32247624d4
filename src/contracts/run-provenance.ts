import type { FieldResults, Provenance } from './reading.js';

/** Where the fields of a run's first record came from. Its other records were read in the same way. */
export type RunProvenance = (Provenance & { field: string })[];

const LONGEST_EVIDENCE = 200;

export function provenanceOf(record: FieldResults = {}): RunProvenance {
  return Object.entries(record).flatMap(([field, result]) =>
    result.state === 'failed'
      ? []
      : { ...result.from, field, evidence: result.from.evidence?.slice(0, LONGEST_EVIDENCE) },
  );
}
