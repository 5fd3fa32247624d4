// What became of a write that went through a page's form, whoever sent it.

import { failureOf, SitegraphError } from '../../contracts/failure.js';
import { stableJson } from '../../contracts/json.js';
import { valuesOf } from '../../contracts/reading.js';
import type { Snapshot } from '../../contracts/snapshot.js';
import type { Tab } from '../../contracts/tab.js';
import type { Sending } from '../page/form/verdict.js';
import type { Plan } from '../reach/plan.js';
import type { Job } from '../run/job.js';
import { couldWrite } from '../web/browser/send-once.js';
import { isSameSite } from '../web/browser/settle.js';
import { onPage } from './on-page.js';

/** A request that could have been the write. It has no status until it is answered. */
export interface Sent {
  what: string;
  url: string;
  byScript: boolean;
  status?: number;
}

/** Once the effect has started, all that is not a known outcome is EFFECT_UNKNOWN. */
export async function withKnownOutcome<Result>({ run }: Job, write: () => Promise<Result>): Promise<Result> {
  try {
    return await write();
  } catch (error) {
    const { code, message } = failureOf(error);
    // A stage may throw BAD_INPUT to say that the site has refused.
    if (!run.state.effectStarted || ['BAD_INPUT', 'REJECTED', 'EFFECT_UNKNOWN'].includes(code)) throw error;
    throw effectUnknown(message);
  }
}

export function effectUnknown(cause: string): SitegraphError {
  return new SitegraphError('EFFECT_UNKNOWN', `The write may or may not have happened. ${cause}`, {
    hint: 'Check the site before you send it again.',
  });
}

export function watchSending({ page }: Tab, { run }: Job): Sent[] {
  const sent: Sent[] = [];
  page.context().on('request', (request) => {
    const url = request.url();
    if (!run.state.effectStarted || !couldWrite(request) || !isSameSite(url, page.url())) return;
    const what = `${request.method()} ${url.split('?')[0]}`;
    const entry: Sent = { what, url, byScript: !request.isNavigationRequest() };
    sent.push(entry);
    request.response().then(
      (response) => Object.assign(entry, { status: response?.status() }),
      () => {},
    );
  });
  return sent;
}

/** A request that got no reply counts as one that the site failed on. */
export function replyTo({ url, status = 500, byScript }: Sent, { traffic }: Tab): Sending['reply'] {
  const body = traffic.findLast((exchange) => exchange.url === url && exchange.method !== 'GET')?.responseBody;
  return { status, byScript, body };
}

/** A page shows a count or a title before the write as well, so only outputs that have changed speak for it. */
export async function outputsOn(plan: Plan, before: Snapshot, after: Snapshot): Promise<Sending['outputs']> {
  const { job, reader } = plan;
  const fields = job.operation.shape.fields.filter(({ name }) => reader.fields.includes(name));
  const required = fields.filter(({ optional }) => !optional);
  const [old, now] = [
    valuesOf(await onPage('readings', plan, before)),
    valuesOf(await onPage('readings', plan, after)),
  ];
  const found = fields.filter(({ name }) => (now[name] ?? null) !== null);
  if (!found.length) return required.length ? 'absent' : undefined;
  const isNew = found.some(({ name }) => stableJson(now[name]) !== stableJson(old[name]));
  return isNew && required.every((field) => found.includes(field)) ? 'shown' : undefined;
}
