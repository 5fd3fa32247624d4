import { SitegraphError } from '../../contracts/failure.js';
import { type Filling, type Form, fillingOf } from '../../contracts/form.js';
import type { Snapshot } from '../../contracts/snapshot.js';
import type { Tab } from '../../contracts/tab.js';
import type { Entry } from '../page/form/submission.js';
import type { Sending, Verdict } from '../page/form/verdict.js';
import { orInBrowser } from '../reach/cheapest-page.js';
import { fillInTab } from '../reach/form/in-tab.js';
import { onForm } from '../reach/form/on-page.js';
import { fillStatic, rejection } from '../reach/form/request.js';
import type { Plan } from '../reach/plan.js';
import { isAbove } from '../reach/sent-away.js';
import { checkSignedIn } from '../reach/session.js';
import { fetchPage, fetchSnapshot, pageWithForm, visitPage } from '../reach/visit.js';
import { type Job, startWrite } from '../run/job.js';
import { createCookieJar } from '../web/cookie-jar.js';
import { nextHop } from '../web/redirect.js';
import { onPage } from './on-page.js';
import type { Written } from './write-by-stages.js';
import { effectUnknown, outputsOn, replyTo, watchSending, withKnownOutcome } from './write-outcome.js';

/** A 307 or a 308 asks for the same request at another address. */
const MOST_RESENDS = 3;

/** Does an action by its `form`: over plain HTTP, or in the browser where scripts send it. */
export function writeByForm(plan: Plan): Promise<Written> {
  const { job } = plan;
  const filling = fillingOf(job.operation.form as Form, job.input);
  const isWriting = (): boolean => Boolean(job.run.state.effectStarted);
  const use = (page: Snapshot, tab: Tab): Promise<Written> => inTab(plan, filling, page, tab);
  return withKnownOutcome(job, () =>
    orInBrowser(
      job,
      () => overHttp(plan, filling),
      () => visitPage(job, job.url as string, { isolated: true, isWriting, use }),
    ),
  );
}

async function overHttp(plan: Plan, filling: Filling): Promise<Written> {
  const job = { ...plan.job, access: { ...plan.job.access, jar: createCookieJar(plan.job.access.profile) } };
  const page = checkedPlace(job, await fetchPage(job, job.url as string));
  const before = await pageWithForm(job, page, filling);
  const { entries, request } = await fillStatic(job, before, filling);
  // robots.txt has had its say on the form's page. A refusal from here on would leave the write in doubt for nothing.
  const sender = { ...job, access: { ...job.access, robots: false } };
  const beforeSend = (): Promise<void> => startWrite(job, `${request.method} ${request.url.replace(/\?.*/s, '')}`);
  if (!job.run.deps.web.isPaced) await beforeSend();
  // Redirects are followed one by one, since the first reply speaks of the write and the rest only of a page.
  let hop: Parameters<typeof nextHop>[0] = { ...request, url: new URL(request.url) };
  for (let resends = 0; ; resends++) {
    const reply = await fetchSnapshot(sender, { ...hop, url: hop.url.href, redirect: 'manual', beforeSend }, 'HTML');
    const next = nextHop(hop, reply, job.access.hosts);
    if (next?.method === 'POST' && resends < MOST_RESENDS) hop = next;
    else {
      const after = next?.method === 'GET' ? await fetchSnapshot(sender, { url: next.url.href }, 'HTML') : reply;
      return concluded(plan, filling, { before, reply, after, entries });
    }
  }
}

async function inTab(plan: Plan, filling: Filling, page: Snapshot, tab: Tab): Promise<Written> {
  const { job } = plan;
  const { page: before, entries, send } = await fillInTab(job, tab, checkedPlace(job, page), filling);
  const sent = watchSending(tab, job);
  await startWrite(job, `Send the form on ${page.url.replace(/\?.*/s, '')}`);
  await send();
  const after = await tab.settle();
  const failed = sent.find(({ status = 500 }) => status >= 400);
  if (failed && sent.length > 1)
    throw effectUnknown(
      `Of ${sent.length} requests, ${failed.what} ${failed.status ? `answered ${failed.status}` : 'got no reply'}.`,
    );
  const last = sent.at(-1);
  const followed = after.url === before.url ? undefined : { status: after.status };
  return concluded(
    plan,
    filling,
    { before, reply: last ? replyTo(last, tab) : followed, after, entries },
    sent.length > 1,
  );
}

/** A site may answer for a deleted record with its list, where a form of the same fields would make a new one. */
function checkedPlace({ url = '' }: Job, page: Snapshot): Snapshot {
  if (!isAbove(page.url, url)) return page;
  throw new SitegraphError('NOT_FOUND', `${url} leads to ${page.url}, so there is no such form to send.`);
}

async function concluded(
  plan: Plan,
  filling: Filling,
  { before, reply, after, entries }: Pick<Sending, 'reply' | 'after'> & { before: Snapshot; entries: Entry[] },
  isOneOfSeveral = false,
): Promise<Written> {
  const typed = entries.map((entry) => (typeof entry === 'string' ? entry : entry.name));
  const seen = { typed, reply, outputs: await outputsOn(plan, before, after) };
  const verdict = (await onForm('verdict', [after, before], seen, filling)) as Verdict;
  if (verdict.state === 'rejected' && !isOneOfSeveral) throw rejection(verdict.cause, verdict.words);
  // The login page follows a session that has ended, and also a password that has been changed.
  await checkSignedIn(plan.job, after);
  if (verdict.state !== 'done') throw effectUnknown(`${verdict.cause}${verdict.words ? `: "${verdict.words}"` : '.'}`);
  const { url, fetchedAt, rendered } = after;
  return {
    tier: rendered ? 'BROWSER' : 'HTML',
    url,
    fetchedAt,
    readings: await onPage('readings', plan, after),
    snapshot: after,
  };
}
