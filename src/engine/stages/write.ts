import type { Page } from 'playwright-core';
import { failureOf, SitegraphError } from '../../contracts/failure.js';
import type { Tab } from '../../contracts/tab.js';
import { withWitnessedTab } from '../evidence.js';
import type { Job } from '../job.js';
import { readerFor } from '../reader.js';
import { checkPage } from '../visit.js';
import { isSameSite } from '../web/browser/settle.js';
import type { Written } from '../write.js';
import { type Help, playStages, unread } from './index.js';

const READS = new Set(['GET', 'HEAD', 'OPTIONS']);
const SENDERS = new Set(['document', 'xhr', 'fetch']);

/** A request that could have been the write. It has no status until it is answered. */
interface Sent {
  what: string;
  status?: number;
}

/** Does an action in the browser. Once the effect has started, all that is not a clear success is EFFECT_UNKNOWN. */
export async function writeByStages(job: Job, help: Help = {}): Promise<Written> {
  try {
    return await withWitnessedTab(job, { isolated: true }, (tab) => writeIn(tab, job, help));
  } catch (error) {
    const failure = failureOf(error);
    // A stage throws BAD_INPUT to say that the site has refused, which is a known outcome.
    if (!job.run.state.effectStarted || failure.code === 'BAD_INPUT' || failure.code === 'EFFECT_UNKNOWN') throw error;
    throw new SitegraphError('EFFECT_UNKNOWN', `The write may or may not have happened. ${failure.message}`, {
      hint: 'Check the site before you send it again.',
    });
  }
}

async function writeIn(tab: Tab, job: Job, help: Help): Promise<Written> {
  const { run, operation } = job;
  const sent = watchSending(tab.page, job);
  const reader = await readerFor(job);
  const { snapshot, readings, confirmed } = await playStages(job, tab, {
    ...help,
    read: reader.record,
    // The page shows a count or a title before the write as well.
    lacks: (played) =>
      run.state.effectStarted ? unread(operation.shape.fields, played.readings) : ['a stage that does the write'],
  });
  if (!confirmed.outright) {
    const refused = sent.findLast(({ status = 500 }) => status >= 400);
    const doubt = refused && (confirmed.byOutputs ? refused === sent.at(-1) && (refused.status ?? 500) >= 500 : true);
    if (doubt) throw new Error(`${refused.what} ${refused.status ? `answered ${refused.status}` : 'got no reply'}.`);
    if (!confirmed.byOutputs) checkPage(job, snapshot);
    if (!confirmed.byOutputs && !sent.length) {
      throw new Error(
        'The page sent nothing, and no stage confirmed the write by its `success`, its outputs or ctx.done().',
      );
    }
  }
  return { tier: 'BROWSER', url: snapshot.url, fetchedAt: snapshot.fetchedAt, readings };
}

function watchSending(page: Page, { run }: Job): Sent[] {
  const sent: Sent[] = [];
  page.context().on('request', (request) => {
    const couldWrite = !READS.has(request.method()) && SENDERS.has(request.resourceType());
    if (!run.state.effectStarted || !couldWrite || !isSameSite(request.url(), page.url())) return;
    const entry: Sent = { what: `${request.method()} ${request.url().split('?')[0]}` };
    sent.push(entry);
    request.response().then(
      (response) => Object.assign(entry, { status: response?.status() }),
      () => {},
    );
  });
  return sent;
}
