import type { ListRule } from '../../../contracts/list-rule.js';
import type { Readings } from '../../../contracts/reading.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import type { Tab } from '../../../contracts/tab.js';
import { extractRows } from '../../agent/extract/index.js';
import { modelAccessOf } from '../../assist/model-access.js';
import { readable } from '../../assist/readable.js';
import { checkOf, topicOf, viewOf } from '../../assist/topic.js';
import { keepRules } from '../../learn/model/keep-rules.js';
import { readTaught } from '../../learn/model/read-taught.js';
import { keepList, pageOfRows, readByRule } from '../../learn/model/taught-list.js';
import { isShell } from '../../page/shell.js';
import { collectRows } from '../../reach/rendered-rows.js';
import { checkPage, fetchSnapshot, logVisit, withPage } from '../../reach/visit.js';
import type { Job } from '../../run/job.js';
import type { ListAttempt, RecordAttempt } from './rung.js';

function seen({ url, fetchedAt }: Snapshot): Pick<RecordAttempt, 'state' | 'url' | 'fetchedAt'> {
  return { state: 'read', url, fetchedAt };
}

async function staticPage(job: Job): Promise<Snapshot> {
  if (job.snapshot && !job.snapshot.rendered) return job.snapshot;
  const snapshot = await fetchSnapshot(job, { url: job.url as string }, 'HTML');
  checkPage(job, snapshot);
  job.snapshot ??= snapshot;
  return snapshot;
}

function onRenderedPage<Result>(job: Job, use: (snapshot: Snapshot, tab: Tab) => Promise<Result>): Promise<Result> {
  const started = performance.now();
  return withPage(job, job.url as string, async (tab) => {
    const snapshot = await tab.settle();
    logVisit(job.run, snapshot, 'BROWSER', started);
    checkPage(job, snapshot);
    job.snapshot = snapshot;
    return use(snapshot, tab);
  });
}

/** The fullest page that a cheaper rung has seen, or else the cheapest that shows anything. */
export async function bestPage(job: Job): Promise<Snapshot> {
  if (job.snapshot?.rendered) return job.snapshot;
  const plain = job.operation.render ? undefined : await staticPage(job);
  return plain && !isShell(plain) ? plain : onRenderedPage(job, async (snapshot) => snapshot);
}

/** A later page of a list whose first page is reached by learned stages. */
export function laterRows(job: Job, rule: ListRule): Promise<ListAttempt> {
  return onRenderedPage(job, (start, tab) =>
    collectRows(job, tab, start, (snapshot) => readByRule(job, rule, snapshot)),
  );
}

export async function modelRecord(job: Job, wanted: string[]): Promise<RecordAttempt> {
  const snapshot = await bestPage(job);
  const topic = topicOf(job, viewOf(snapshot));
  const { recalled, answered, learned } = await readTaught(job.run, topic, snapshot, { wanted, check: checkOf(job) });
  await keepRules(job, snapshot, { rules: learned });
  if (!Object.keys(answered).length)
    return { ...seen(snapshot), readings: recalled, tier: snapshot.rendered ? 'BROWSER' : 'HTML' };
  return { ...seen(snapshot), readings: { ...recalled, ...answered }, doubtful: doubtsIn(job, snapshot, answered) };
}

/** When the page has none of the values or lacks a required one, they may all be a step away. */
function doubtsIn({ operation, run }: Job, snapshot: Snapshot, answered: Readings): string[] {
  const isNothing = (reading: Readings[string]): boolean =>
    reading.state === 'absent' || (reading.state === 'found' && String(reading.value) === '');
  const readings = Object.values(answered);
  const isSuspect = readings.every(isNothing) || readings.some(({ state }) => state === 'failed');
  if (!isSuspect || !operation.objective || !run.allows('AGENT') || viewOf(snapshot) === 'staged') return [];
  return Object.keys(answered).filter((name) => isNothing(answered[name] as Readings[string]));
}

export async function modelRows(job: Job): Promise<ListAttempt> {
  const snapshot = await bestPage(job);
  const { fields, instruction, settings } = topicOf(job, viewOf(snapshot));
  const request = { snapshot: await readable(snapshot), fields, instruction, settings, check: checkOf(job) };
  const { page, rule } = pageOfRows(job, snapshot, await extractRows(modelAccessOf(job.run), request));
  if (rule) await keepList(job, snapshot, rule);
  return page;
}
