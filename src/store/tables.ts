import type { Kysely } from 'kysely';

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
    state: string;
  };
  events: { run_id: string; seq: number; body: string };
  records: { collection: string; key: string; value: string };
  migrations: { version: number };
}

export type Database = Kysely<Tables>;
