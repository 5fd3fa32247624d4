import { SitegraphError } from '../../contracts/failure.js';
import { knownPages } from '../learn/memory/page-read.js';
import { Pages } from '../reach/pages.js';
import type { Plan } from '../reach/plan.js';
import { wasSentAway } from '../reach/sent-away.js';
import { onPage } from './on-page.js';
import type { Attempt } from './rungs/rung.js';

/** How many records that existed must also be sent away before the site, and not the record, is taken to be the cause. */
const WITNESSES = 2;

/** A record whose address leads to its list is missing, as after a 404. Throws DRIFT if every known record's does. */
export async function missingIfGone(plan: Plan, attempt: Attempt): Promise<Attempt> {
  const { job, isStaged } = plan;
  if (attempt.state !== 'read' || !attempt.snapshot || isStaged || job.url === undefined) return attempt;
  const { snapshot, fetchedAt, rows } = attempt;
  if (!wasSentAway(job, job.url, snapshot, rows[0] ?? {})) return attempt;
  if ((await onPage('standIn', plan, snapshot)).notice) return attempt;
  const pages = new Pages(job, true);
  const others = knownPages(plan, snapshot)
    .filter(({ url }) => url !== job.url)
    .slice(0, WITNESSES);
  for (const { url } of others) {
    const other = await pages.ifAny(() => pages.get(url));
    if (!other || !wasSentAway(job, url, other, await onPage('readings', plan, other)))
      return { state: 'missing', fetchedAt };
  }
  if (!others.length) return { state: 'missing', fetchedAt };
  throw new SitegraphError(
    'DRIFT',
    `${job.url} leads to ${snapshot.url}, and so does ${others[0]?.url}, which had a record.`,
    {
      hint: "Check the entity's url, and whether the site now wants a login.",
    },
  );
}
