import type { Kysely } from 'kysely';
import type { Change } from '../contracts/dataset.js';

/** JSON is kept as text, so that the same queries serve SQLite and PostgreSQL. */
export interface Tables {
  runs: {
    id: string;
    created_at: number;
    status: string;
    source: string | null;
    profile: string | null;
    tag: string | null;
    request: string;
    /** Less its output, which can be megabytes and is seldom wanted. */
    state: string;
    output: string | null;
    /** Each row's provenance and failure. */
    row_details: string | null;
  };
  events: { run_id: string; seq: number; body: string };
  records: { collection: string; key: string; value: string };
  /** The current rows. `seq` is that of a row's latest change, which holds its values. */
  dataset_rows: { dataset: string; id: string; seq: number; source: string; seen: number; mark: string; whole: number };
  dataset_changes: {
    dataset: string;
    seq: number;
    kind: Change['kind'];
    key: string;
    at: number;
    /** The `seq` of the row's change before this one, and of the one that added it. */
    prior: number | null;
    place: number;
    data: string | null;
    unread: string | null;
  };
  migrations: { version: number };
}

export type Database = Kysely<Tables>;
