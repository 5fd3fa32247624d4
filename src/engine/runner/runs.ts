import { setTimeout as sleep } from 'node:timers/promises';
import { failureOf, SitegraphError } from '../../contracts/failure.js';
import { LIMITS } from '../../contracts/limits.js';
import { hasEnded, type Outcome, type RunRecord, type ScrapeRequest } from '../../contracts/run.js';
import type { Runs } from '../../contracts/services.js';
import { cancellationsIn } from '../../store/cancellations.js';
import type { FullDeps } from '../run/deps.js';
import { answer } from '../run/interaction.js';
import { followActivity, followRun } from './follow.js';
import { acceptOnce, openKeys } from './idempotency.js';
import { laneOf } from './lane.js';
import type { Queue } from './queue.js';
import { adopt, outlive } from './recovery.js';
import { checkRequest } from './run-scrape.js';
import { CANCEL_CHANNEL } from './worker.js';

/** How long `cancel` waits to answer with the ended run. */
const CANCEL_WAIT_MS = 2000;

/** Accepts runs, and answers for them afterwards. A run is stored before it is queued. */
export function createRuns(deps: FullDeps, queue: Queue): Runs {
  const { runs } = deps.store;
  const keys = openKeys(deps);
  const openByLane = new Map<string, number>();
  let open = 0;

  async function find(id: string): Promise<RunRecord> {
    const run = await runs.get(id);
    if (run) return run;
    throw new SitegraphError('NOT_FOUND', `There is no run "${id}".`, { hint: 'Check the id. Old runs are deleted.' });
  }

  async function ended({ id, lastSeq }: RunRecord): Promise<RunRecord> {
    for await (const event of followRun(deps, id, lastSeq)) if (event.type === 'RunFinished') break;
    return find(id);
  }

  /** A lane may have as many runs as the queue still has room for, so there is always room for another host. */
  function reserve(request: ScrapeRequest): () => void {
    const { lane, address } = laneOf(request, deps.catalog);
    const own = openByLane.get(lane) ?? 0;
    if (own >= LIMITS.queuedRuns - open) {
      const message = `${own} runs${address ? ` for ${new URL(address).host}` : ''} are already waiting, and ${open} in all.`;
      throw new SitegraphError('TOO_LARGE', message, { hint: 'Send it again when some have ended.' });
    }
    const count = (change: 1 | -1): void => {
      open += change;
      const now = (openByLane.get(lane) ?? 0) + change;
      if (now) openByLane.set(lane, now);
      else openByLane.delete(lane);
    };
    count(1);
    return () => count(-1);
  }

  async function accept(input: ScrapeRequest): Promise<{ record: RunRecord; outcome?: Promise<Outcome> }> {
    const request = checkRequest(input);
    const leave = reserve(request);
    let outcome: Promise<Outcome> | undefined;
    try {
      const { record, isNew } = await acceptOnce(request, deps, keys);
      if (!isNew) return { record };
      const release = deps.leases.hold(record.id);
      outcome = queue.add({ ...request, id: record.id }).finally(() => {
        leave();
        release();
      });
      return { record, outcome };
    } finally {
      if (!outcome) leave();
    }
  }

  return {
    async submit(request) {
      const { record, outcome } = await accept(request);
      return outcome ?? outlive(deps, queue, record.id, ended(record));
    },

    async start(request) {
      const { record, outcome } = await accept(request);
      // A gateway that stops leaves its runs in a shared queue, which is no fault.
      outcome?.catch((error) => failureOf(error).code === 'CANCELLED' || deps.report(error));
      return record;
    },

    adopt: (id) => adopt(deps, queue, id),

    async cancel(id) {
      let run = await find(id);
      const cancellations = cancellationsIn(deps.store.records);
      await cancellations.put(id, deps.clock());
      for (let waited = 0; !hasEnded(run.status) && waited < CANCEL_WAIT_MS; waited += 50) {
        deps.bus.publish(CANCEL_CHANNEL, id);
        await sleep(50);
        run = await find(id);
      }
      for (const { key, value } of await cancellations.list()) {
        if (key === id ? hasEnded(run.status) : value < deps.clock() - LIMITS.runMs) await cancellations.delete(key);
      }
      return run;
    },

    answer: (runId, interactionId, value) => answer(deps, runId, interactionId, value),
    get: (id) => runs.get(id),
    list: (filter) => runs.list(filter),
    rows: (id) => runs.rows(id),
    events: (id, after) => runs.events(id, after),
    follow: async (id, after) => followRun(deps, (await find(id)).id, after),
    activity: (filter) => followActivity(deps, filter),
  };
}
