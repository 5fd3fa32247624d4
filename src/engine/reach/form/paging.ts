// A list whose next page is asked for by POST: by a form's button, or by one of ASP.NET's postback links.

import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { formAddress, parseFormAddress } from '../../../contracts/form.js';
import type { PageCursor } from '../../../contracts/load.js';
import type { NextPage } from '../../../contracts/reading.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { all, documentOf, type Element } from '../../page/dom.js';
import { formOf, formsOn, submits } from '../../page/form/controls.js';
import { whyScripted } from '../../page/form/scripted.js';
import { type Entries, type FormRequest, requestOf } from '../../page/form/submission.js';
import { threadedIfHeavy } from '../../page/threads/pool.js';
import { isDisabled } from '../../read/list/controls.js';
import { ownPageIfAny, type Visitor } from '../../run/job.js';
import { fetchReplyTo } from '../visit.js';

const LABEL = "a list's next page";
const POSTBACK = /__doPostBack\(\s*['"]([^'"]*)['"]\s*,\s*['"]([^'"]*)['"]/;

export const WORK = {
  request(snapshot: Snapshot, css: string): FormRequest | undefined {
    const control = all(documentOf(snapshot), css).find((each) => !isDisabled(each));
    return control && (pressing(control, snapshot) ?? postingBack(control, snapshot));
  },
};
const onPage = threadedIfHeavy('reach/form/paging', WORK, 'learnedRows');

/** The cursor of the page that the control would turn to, if plain HTTP can press it. It holds the request, encrypted. */
export async function postedCursor(
  { run, source }: Visitor,
  snapshot: Snapshot,
  next: NextPage | undefined,
): Promise<PageCursor | undefined> {
  if (next?.kind !== 'click' || next.scripted || snapshot.rendered) return undefined;
  const request = await onPage('request', snapshot, next.css);
  if (request?.method !== 'POST' || !source || !ownPageIfAny(request.url, source)) return undefined;
  const { input, page = 1 } = parseFormAddress(snapshot.url);
  const body = deflateRawSync(request.body ?? '').toString('base64');
  return {
    by: 'page',
    url: formAddress({ address: request.url, input, page: page + 1 }),
    token: run.deps.credentials.vault.seal(JSON.stringify({ ...request, body }), LABEL),
  };
}

function pressing(button: Element, snapshot: Snapshot): FormRequest | undefined {
  const form = submits(button) && !button.attribs.onclick ? formOf(button, snapshot) : undefined;
  return form && !whyScripted(form, new Map(), button) ? requestOf(form, new Map(), button) : undefined;
}

function postingBack({ attribs }: Element, snapshot: Snapshot): FormRequest | undefined {
  const [, target, argument] = POSTBACK.exec(`${attribs.href} ${attribs.onclick}`) ?? [];
  const values = new Map([
    ['__EVENTTARGET', target],
    ['__EVENTARGUMENT', argument],
  ]);
  const isSet = (control: Element): boolean => values.get(control.attribs.name ?? '') !== undefined;
  const form = formsOn(snapshot).find(({ controls }) => controls.some(isSet));
  const entries: Entries = new Map(
    form?.controls.filter(isSet).map((control) => [control, [values.get(control.attribs.name ?? '') ?? '']]),
  );
  return form && requestOf(form, entries);
}

export function isPosted(cursor: PageCursor | undefined): cursor is PageCursor & { url: string; token: string } {
  return cursor?.by === 'page' && typeof cursor.token === 'string' && cursor.url !== undefined;
}

export function fetchPosted(visitor: Visitor, { url, token }: { url: string; token: string }): Promise<Snapshot> {
  const sealed = JSON.parse(visitor.run.deps.credentials.vault.open(token, LABEL));
  const request: FormRequest = { ...sealed, body: inflateRawSync(Buffer.from(sealed.body, 'base64')) };
  return fetchReplyTo(visitor, request, parseFormAddress(url));
}
