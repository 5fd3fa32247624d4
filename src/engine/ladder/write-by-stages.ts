import type { Page } from 'playwright-core';
import { failureOf, SitegraphError } from '../../contracts/failure.js';
import type { Readings } from '../../contracts/reading.js';
import type { Snapshot } from '../../contracts/snapshot.js';
import type { Tab } from '../../contracts/tab.js';
import type { Achievement } from '../agent/actor.js';
import type { ModelWork } from '../learn/model/index.js';
import { withTab } from '../reach/evidence.js';
import type { Plan } from '../reach/plan.js';
import { type Help, type Played, playStages, unread } from '../reach/stages/index.js';
import { checkPage } from '../reach/visit.js';
import type { Job } from '../run/job.js';
import { couldWrite } from '../web/browser/send-once.js';
import { isSameSite } from '../web/browser/settle.js';
import type { ReadAt } from './accept.js';
import { agentOf } from './rungs/rung.js';

/** What a write answered. */
export interface Written extends ReadAt {
  readings: Readings;
  /** The page that it ended on. */
  snapshot?: Snapshot;
  /** An agent's account of it. */
  achievement?: Achievement;
  byModel?: ModelWork;
}

/** A request that could have been the write. It has no status until it is answered. */
interface Sent {
  what: string;
  status?: number;
}

/** Does an action in the browser. Once the effect has started, all that is not a clear success is EFFECT_UNKNOWN. */
export async function writeByStages(plan: Plan, help: Help = {}): Promise<Written> {
  const { job } = plan;
  const isWriting = (): boolean => Boolean(job.run.state.effectStarted);
  try {
    return await withTab(job, { isolated: true, isWriting }, (tab) => writeIn(tab, plan, help));
  } catch (error) {
    const failure = failureOf(error);
    // A stage throws BAD_INPUT to say that the site has refused, which is a known outcome.
    if (!job.run.state.effectStarted || failure.code === 'BAD_INPUT' || failure.code === 'EFFECT_UNKNOWN') throw error;
    throw new SitegraphError('EFFECT_UNKNOWN', `The write may or may not have happened. ${failure.message}`, {
      hint: 'Check the site before you send it again.',
    });
  }
}

async function writeIn(tab: Tab, { job, reader }: Plan, help: Help): Promise<Written> {
  const { run, operation } = job;
  const sent = watchSending(tab.page, job);

  const played = await playStages(job, tab, {
    ...help,
    agent: agentOf(job, tab),
    read: reader.record,
    // The page shows a count or a title before the write as well.
    lacks: (played) =>
      run.state.effectStarted ? unread(operation.shape.fields, played.readings) : ['a stage that does the write'],
  });
  // An error page can have the address of a success, and lack the form just as well.
  if (!played.confirmed.outright || played.snapshot.status >= 400) checkSigns(job, played, sent);
  const { snapshot, readings } = played;
  return { tier: 'BROWSER', url: snapshot.url, fetchedAt: snapshot.fetchedAt, readings, snapshot };
}

/** No stage has said that the write worked, so it throws unless all that was seen says so. */
function checkSigns(job: Job, { snapshot, confirmed, passedOver }: Played, sent: Sent[]): void {
  // Where a stage has set the outputs, only an outage of the last request speaks against them.
  const failed = confirmed.byOutputs
    ? sent.slice(-1).find(({ status = 500 }) => status >= 500)
    : sent.findLast(({ status = 500 }) => status >= 400);
  if (failed) throw new Error(`${failed.what} ${failed.status ? `answered ${failed.status}` : 'got no reply'}.`);
  if (confirmed.byOutputs) return;
  checkPage(job, snapshot);
  const unconfirmed = 'no stage confirmed the write by its `success`, its outputs or ctx.done().';
  if (!sent.length) throw new Error(`The page sent nothing, and ${unconfirmed}`);
  // The first form of two is accepted just as the last is.
  if (passedOver.length) throw new Error(`${passedOver.join(' and ')} never matched, and ${unconfirmed}`);
}

function watchSending(page: Page, { run }: Job): Sent[] {
  const sent: Sent[] = [];
  page.context().on('request', (request) => {
    if (!run.state.effectStarted || !couldWrite(request) || !isSameSite(request.url(), page.url())) return;
    const entry: Sent = { what: `${request.method()} ${request.url().split('?')[0]}` };
    sent.push(entry);
    request.response().then(
      (response) => Object.assign(entry, { status: response?.status() }),
      () => {},
    );
  });
  return sent;
}
