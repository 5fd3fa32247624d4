import { backgroundOf } from '../../store/background.js';
import { layersOf } from '../knowledge/in-force.js';
import { mayRenderMore } from '../page/shell.js';
import { shared } from '../run/deps.js';
import type { Job } from '../run/job.js';
import type { Rung } from './rungs/rung.js';

/** Reads that come faster than this count as one, so that a burst does not keep a browser busy. */
const READ_MS = 100;

const countsOf = shared(() => ({ sinceAudit: new Map<string, { reads: number; at: number }>(), isAuditing: false }));

/** A cheap rung, of whose reads a sample is compared with the browser's. No reply waits for that, or pays for it. */
export function audited(rung: Rung): Rung {
  const sampled = async <Read extends { state: string }>(job: Job, attempt: Promise<Read>): Promise<Read> => {
    const read = await attempt;
    if (read.state === 'read') sample(job, rung);
    return read;
  };
  return {
    ...rung,
    record: (job, fields) => sampled(job, rung.record(job, fields)),
    list: (job) => sampled(job, rung.list(job)),
  };
}

/** Whether an audit found that the static page shows other values than the rendered one. */
export async function isStaticPageWrong(job: Job): Promise<boolean> {
  return (await layersOf(job)).some(({ cause, api }) => cause === 'audit' && !api);
}

function sample({ run, source, operation, load, snapshot }: Job, { tier }: Rung): void {
  const { deps, request } = run;
  if (!deps.auditEvery || request.task === 'audit' || load.cursor || !run.allows('BROWSER')) return;
  const counts = countsOf(deps);
  const key = `${operation.contract} ${tier}`;
  const { reads, at } = counts.sinceAudit.get(key) ?? { reads: 0, at: deps.clock() };
  const counted = Math.min(reads + 1, 2 + (deps.clock() - at) / READ_MS);
  const isDue = counted >= deps.auditEvery && !counts.isAuditing;
  counts.sinceAudit.set(key, isDue ? { reads: 0, at: deps.clock() } : { reads: reads + 1, at });
  // A page with no scripts would only be read again.
  if (!isDue || (tier === 'HTML' && !(snapshot && mayRenderMore(snapshot)))) return;
  counts.isAuditing = true;
  backgroundOf(deps).start(async (signal) => {
    const { runScrape } = await import('../runner/run-scrape.js');
    const loads = [{ input: load.input, url: load.url, fields: operation.shape.fields.map(({ name }) => name) }];
    const audit = {
      task: 'audit',
      source: source.name,
      operation: operation.name,
      profile: request.profile,
      input: { tier },
      loads,
    };
    await runScrape(audit, deps, signal).finally(() => Object.assign(counts, { isAuditing: false }));
  });
}
