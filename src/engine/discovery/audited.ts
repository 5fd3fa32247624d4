import { backgroundOf } from '../background.js';
import { shared } from '../deps.js';
import type { Job } from '../job.js';
import { mayRenderMore } from '../read/shell.js';
import { layersOf } from '../revisions/in-force.js';
import type { Rung } from '../rungs/rung.js';

/** A burst of reads says little more than its first sample did, so audits lie this far apart for each read in N. */
const GAP_MS = 100;

const countsOf = shared(() => ({
  reads: new Map<string, number>(),
  lastAt: new Map<string, number>(),
  isAuditing: false,
}));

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
  const reads = (counts.reads.get(key) ?? 0) + 1;
  const hasRested = deps.clock() - (counts.lastAt.get(key) ?? 0) >= deps.auditEvery * GAP_MS;
  const isDue = reads >= deps.auditEvery && hasRested && !counts.isAuditing;
  counts.reads.set(key, isDue ? 0 : reads);
  // A page with no scripts would only be read again.
  if (!isDue || (tier === 'HTML' && !(snapshot && mayRenderMore(snapshot)))) return;
  counts.isAuditing = true;
  counts.lastAt.set(key, deps.clock());
  backgroundOf(deps).start(async (signal) => {
    const { runScrape } = await import('../run-scrape.js');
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
