import { SitegraphError } from '../../../contracts/failure.js';
import type { Field } from '../../../contracts/field.js';
import { byName } from '../../../contracts/json.js';
import type { ListReading, Readings } from '../../../contracts/reading.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import type { Tab } from '../../../contracts/tab.js';
import { templateNames } from '../../../contracts/url-template.js';
import { withTab } from '../../reach/evidence.js';
import type { Plan } from '../../reach/plan.js';
import { collectRows } from '../../reach/rendered-rows.js';
import { type Played, playStages, unread } from '../../reach/stages/index.js';
import { checkPage } from '../../reach/visit.js';
import type { Job } from '../../run/job.js';
import { onPage } from '../on-page.js';
import { readsPage } from './page.js';
import { agentOf, goesByPages, hasFailed, isList, type Rung, type Seen, seenOn } from './rung.js';

/** The page as the site's own stages leave it. */
export const stagedRung: Rung = {
  tier: 'BROWSER',
  followUps: ['repair', 'discover'],
  applies: (plan, { fields }) => goesByStages(plan, fields) && goesByPages(plan.job),
  read: (plan, { fields }) =>
    withTab<Seen>(plan.job, { isolated: true, failed: (seen) => hasFailed(seen, isList(plan) ? [] : fields) }, (tab) =>
      isList(plan) ? readRows(plan, tab) : readRecord(plan, fields, tab),
    ),
};

/** Stages name the operation, or they are all that it has. */
export function goesByStages(plan: Plan, fields: string[]): boolean {
  const { api, batch } = plan.job.operation;
  return plan.isStaged || (!(api || batch) && plan.hasStages && !readsPage(plan, fields));
}

/** What the stages set, and for the rest what the reader finds. */
async function readRecord(plan: Plan, fields: string[], tab: Tab): Promise<Seen> {
  const { job, reader } = plan;
  const { api, batch, byKey, shape } = job.operation;
  const isIdentity = ({ name }: Field): boolean =>
    shape.key !== undefined && (name === 'url' || (byKey && name === shape.key));
  // More than the selected fields are asked for, since one title is found on the wrong page too.
  const expected = shape.fields.filter(
    (field) => !isIdentity(field) && (!(api || batch) || fields.includes(field.name)),
  );
  const lacks = (played: Played): string[] => [
    ...unusedInputs(job, played, reader.fields.length > 0),
    ...unread(expected, played.readings),
  ];
  const { snapshot, readings, confirmed } = await playStages(job, tab, {
    read: (page) => onPage('readings', plan, page),
    lacks,
    agent: agentOf(job, tab),
  });
  if (!confirmed.outright && !confirmed.byOutputs) await checkPage(job, snapshot);
  const unset: Readings = byName(expected, () => ({ state: 'absent', locator: 'stage' }));
  return seenOn(snapshot, await onPage('record', plan, snapshot, { ...unset, ...readings }));
}

/** A list that the stages gather in `ctx.outputs.items`, or else the one on the page that they lead to. */
async function readRows(plan: Plan, tab: Tab): Promise<Seen> {
  const { job, reader } = plan;
  const list =
    reader.list && (async (page: Snapshot): Promise<ListReading> => (await onPage('list', plan, page)) as ListReading);
  const lacks = async (played: Played): Promise<string[]> => {
    const hasList = played.rows || (await list?.(played.snapshot))?.state === 'found';
    return [...unusedInputs(job, played, list !== undefined), ...(hasList ? [] : ['its rows'])];
  };
  const { snapshot, rows } = await playStages(job, tab, { lacks, agent: agentOf(job, tab) });
  if (rows) return seenOn(snapshot, { rows });
  await checkPage(job, snapshot);
  if (list) return seenOn(snapshot, await collectRows(job, tab, snapshot, list, true));
  throw new SitegraphError('NOT_LEARNED', 'no stage set ctx.outputs.items, and its rows are not known.');
}

/** Until a stage has run, the page knows only of the inputs in its address, and what it shows answers another question. */
function unusedInputs({ operation }: Job, { acted }: Played, hasReader: boolean): string[] {
  if (acted) return [];
  const inAddress =
    operation.byKey || operation.input.every(({ name }) => templateNames(operation.url ?? '').includes(name));
  return hasReader && inAddress ? [] : ['a stage to begin with'];
}
