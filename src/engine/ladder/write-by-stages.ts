import { failureOf } from '../../contracts/failure.js';
import type { Readings } from '../../contracts/reading.js';
import type { Snapshot } from '../../contracts/snapshot.js';
import type { Tab } from '../../contracts/tab.js';
import type { Achievement } from '../agent/actor.js';
import type { ModelWork } from '../learn/model/index.js';
import type { Sending } from '../page/form/verdict.js';
import { withTab } from '../reach/evidence.js';
import { onForm } from '../reach/form/on-page.js';
import { rejection } from '../reach/form/request.js';
import type { Plan } from '../reach/plan.js';
import { type Help, type Played, playStages, unread } from '../reach/stages/index.js';
import { checkPage } from '../reach/visit.js';
import type { Job } from '../run/job.js';
import type { ReadAt } from './accept.js';
import { onPage } from './on-page.js';
import { agentOf } from './rungs/rung.js';
import { replyTo, type Sent, watchSending, withKnownOutcome } from './write-outcome.js';

/** What a write answered. */
export interface Written extends ReadAt {
  readings: Readings;
  /** The page that it ended on. */
  snapshot?: Snapshot;
  /** An agent's account of it. */
  achievement?: Achievement;
  byModel?: ModelWork;
}

/** Does an action in the browser, by its stages. */
export function writeByStages(plan: Plan, help: Help = {}): Promise<Written> {
  const { job } = plan;
  const isWriting = (): boolean => Boolean(job.run.state.effectStarted);
  return withKnownOutcome(job, () => withTab(job, { isolated: true, isWriting }, (tab) => writeIn(tab, plan, help)));
}

async function writeIn(tab: Tab, plan: Plan, help: Help): Promise<Written> {
  const { job } = plan;
  const { run, operation } = job;
  const sent = watchSending(tab, job);
  let before: Snapshot | undefined;

  /** With a second request, the first may have changed something. */
  async function throwIfRejected(after: Snapshot | undefined, outputs: Sending['outputs']): Promise<void> {
    const [request, second] = sent;
    if (!before || !after || !request || second) return;
    const typed = Object.values(job.input).map(String);
    const verdict = await onForm('verdict', [after, before], { typed, reply: replyTo(request, tab), outputs });
    if (verdict?.state === 'rejected') throw rejection(verdict.cause, verdict.words);
  }

  const played = await playStages(job, tab, {
    ...help,
    agent: agentOf(job, tab),
    read: (snapshot) => onPage('readings', plan, snapshot),
    lacks(played) {
      if (run.state.effectStarted) return unread(operation.shape.fields, played.readings);
      // The page shows a count or a title before the write as well.
      before = played.snapshot;
      return ['a stage that does the write'];
    },
  }).catch(async (error) => {
    if (['DRIFT', 'NO_STAGE'].includes(failureOf(error).code) || sent.some(({ status = 0 }) => status >= 400))
      await throwIfRejected(await tab.snapshot().catch(() => undefined), 'absent');
    throw error;
  });
  const { snapshot, readings, confirmed } = played;
  // An error page can have the address of a success, and lack the form just as well.
  if (!confirmed.outright || snapshot.status >= 400) {
    if (!confirmed.byOutputs) await throwIfRejected(snapshot, undefined);
    await checkSigns(job, played, sent);
  }
  return { tier: 'BROWSER', url: snapshot.url, fetchedAt: snapshot.fetchedAt, readings, snapshot };
}

/** No stage has said that the write worked, so it throws unless all that was seen says so. */
async function checkSigns(job: Job, { snapshot, confirmed, passedOver }: Played, sent: Sent[]): Promise<void> {
  // Where a stage has set the outputs, only an outage of the last request speaks against them.
  const failed = confirmed.byOutputs
    ? sent.slice(-1).find(({ status = 500 }) => status >= 500)
    : sent.findLast(({ status = 500 }) => status >= 400);
  if (failed) throw new Error(`${failed.what} ${failed.status ? `answered ${failed.status}` : 'got no reply'}.`);
  if (confirmed.byOutputs) return;
  await checkPage(job, snapshot);
  const unconfirmed = 'no stage confirmed the write by its `success`, its outputs or ctx.done().';
  if (!sent.length) throw new Error(`The page sent nothing, and ${unconfirmed}`);
  // The first form of two is accepted just as the last is.
  if (passedOver.length) throw new Error(`${passedOver.join(' and ')} never matched, and ${unconfirmed}`);
}
