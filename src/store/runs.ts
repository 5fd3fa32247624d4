import { OPEN_STATUSES, type RunRecord, type RunState } from '../contracts/run.js';
import type { RunStore } from '../contracts/store.js';
import { prepared } from './prepared.js';
import { matchesSearch } from './run-search.js';
import { shareCommits } from './shared-commits.js';
import type { Database, Tables } from './tables.js';

/** Up to this many events go in one by one, by the prepared query. */
const FEW_EVENTS = 4;
/** Well under either database's limit on a statement's parameters. */
const EVENTS_PER_INSERT = 500;

type RunRow = Tables['runs'];
type RunChange = Pick<RunRow, 'id' | 'status' | 'state' | 'output' | 'row_details'>;

const BRIEF = ['id', 'created_at', 'request', 'state'] as const;

function toRun({
  id,
  created_at,
  request,
  state,
  output,
}: Pick<RunRow, (typeof BRIEF)[number]> & Partial<RunRow>): RunRecord {
  return {
    ...JSON.parse(state),
    ...(output && { output: JSON.parse(output) }),
    id,
    createdAt: created_at,
    request: JSON.parse(request),
  };
}

export function columnsOf({ output, rows: _, ...state }: RunState): Pick<RunRow, 'state' | 'output'> {
  return { state: JSON.stringify(state), output: JSON.stringify(output) ?? null };
}

export function createRunStore(db: Database): RunStore {
  const write = shareCommits(db);
  const insertRun = prepared(
    ({ id, created_at, status, source, profile, tag, request, state, output }: Omit<RunRow, 'row_details'>) =>
      db.insertInto('runs').values({ id, created_at, status, source, profile, tag, request, state, output }),
  );
  const updateRun = prepared(({ id, status, state, output, row_details }: RunChange) =>
    db.updateTable('runs').set({ status, state, output, row_details }).where('id', '=', id),
  );
  const insertEvent = prepared(({ run_id, seq, body }: Tables['events']) =>
    db.insertInto('events').values({ run_id, seq, body }),
  );
  const selectRun = prepared(({ id }: { id: string }) =>
    db
      .selectFrom('runs')
      .select([...BRIEF, 'output'])
      .where('id', '=', id),
  );

  async function insertEvents(transaction: Database, rows: Tables['events'][]): Promise<void> {
    if (rows.length <= FEW_EVENTS) for (const row of rows) await insertEvent(transaction, row);
    else {
      for (let start = 0; start < rows.length; start += EVENTS_PER_INSERT)
        await transaction
          .insertInto('events')
          .values(rows.slice(start, start + EVENTS_PER_INSERT))
          .execute();
    }
  }

  return {
    async create({ id, createdAt, request, ...state }) {
      const row = {
        id,
        created_at: createdAt,
        status: state.status,
        source: request.source ?? null,
        profile: request.profile ?? null,
        tag: request.policy?.tag ?? null,
        request: JSON.stringify(request),
        ...columnsOf(state),
      };
      return write((transaction) => insertRun(transaction, row));
    },

    async append(id, events, state) {
      const change = { id, status: state.status, ...columnsOf(state), row_details: JSON.stringify(state.rows) ?? null };
      const rows = events.map((event) => ({ run_id: id, seq: event.seq, body: JSON.stringify(event) }));
      return write(async (transaction) => {
        await updateRun(transaction, change);
        await insertEvents(transaction, rows);
      });
    },

    async get(id) {
      const [row] = (await selectRun(db, { id })).rows;
      return row && toRun(row);
    },

    async list({ statuses, source, tag, ids, search, since, grant, after, limit, isBrief }) {
      let query = db
        .selectFrom('runs')
        .select(BRIEF)
        .$if(!isBrief, (all) => all.select('output'))
        .orderBy('created_at', 'desc')
        .orderBy('id', 'desc')
        .limit(limit);
      if (statuses) query = query.where('status', 'in', statuses);
      if (source !== undefined) query = query.where('source', '=', source);
      if (tag !== undefined) query = query.where('tag', '=', tag);
      if (ids) query = query.where((eb) => (ids.length ? eb('id', 'in', ids) : eb.lit(false)));
      if (search) query = query.where(matchesSearch(search));
      if (since !== undefined) query = query.where('created_at', '>=', since);
      const { sources, profiles } = grant ?? {};
      if (sources) query = query.where((eb) => eb.or(sources.map((name) => eb('source', '=', name))));
      if (profiles)
        query = query.where((eb) =>
          eb.or([eb('profile', 'is', null), ...profiles.map((id) => eb('profile', '=', id))]),
        );
      if (after !== undefined) {
        const last = await db.selectFrom('runs').select('created_at').where('id', '=', after).executeTakeFirst();
        if (!last) return [];
        query = query.where(({ eb, refTuple, tuple }) =>
          eb(refTuple('created_at', 'id'), '<', tuple(last.created_at, after)),
        );
      }
      return (await query.execute()).map(toRun);
    },

    async rows(id) {
      const row = await db.selectFrom('runs').select('row_details').where('id', '=', id).executeTakeFirst();
      return row?.row_details ? JSON.parse(row.row_details) : undefined;
    },

    async count(status) {
      const all = db.selectFrom('runs').select(({ fn }) => fn.countAll().as('count'));
      return Number((await (status ? all.where('status', '=', status) : all).executeTakeFirstOrThrow()).count);
    },

    async events(id, after) {
      const query = db.selectFrom('events').select('body').where('run_id', '=', id).where('seq', '>', after);
      return (await query.orderBy('seq').execute()).map(({ body }) => JSON.parse(body));
    },

    async prune({ before, keep }) {
      const newest = db.selectFrom('runs').select('created_at').orderBy('created_at', 'desc');
      const oldestKept = await newest
        .limit(1)
        .offset(keep - 1)
        .executeTakeFirst();
      await db
        .deleteFrom('runs')
        .where('created_at', '<', Math.max(before, oldestKept?.created_at ?? 0))
        .where('status', 'not in', OPEN_STATUSES)
        .execute();
    },
  };
}
