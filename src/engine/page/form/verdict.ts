import { isObject, type Json, parsedJson } from '../../../contracts/json.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { apiMessageOf } from '../api-message.js';
import { pageText, textOf } from '../text.js';
import { formsOn, isButton, labelsOf, type PageForm, typeOf } from './controls.js';
import { type Notice, newNotices, toneOf, wordsOf } from './notices.js';

/** All that was seen of one write. */
export interface Sending {
  /** The form on the page as it was before. */
  form: PageForm;
  typed: string[];
  /** The reply to the write itself, which may be a redirect. None if the page sent nothing. */
  reply?: { status: number; body?: string; byScript?: boolean };
  after: Snapshot;
  /** Whether the page after it newly shows the action's required outputs, or none of them. */
  outputs?: 'shown' | 'absent';
}

/** `rejected` promises that nothing changed, so it needs more than one sign. `words` are the site's own. */
export type Verdict = { state: 'done' } | { state: 'rejected' | 'unknown'; cause: string; words: string };

const DONE: Verdict = { state: 'done' };
const MOST_WORDS = 600;
/** A page with no more text than this is one message. */
const SHORT_PAGE = 400;
/** A form that comes back may have gained or lost a few rows. */
const SAME_CONTROLS = 0.7;

export function verdictOf(sending: Sending): Verdict {
  const { form, typed, reply, after } = sending;
  const notices = newNotices(after, form.snapshot, typed);
  const json = parsedJson(reply?.body);
  const words = (): string =>
    wordsOf(notices) || apiMessageOf(reply?.body ?? '') || newLines(pageText(after), form.snapshot).join(' ');
  const verdict = (state: 'rejected' | 'unknown', cause: string): Verdict => ({
    state,
    cause,
    words: words().slice(0, MOST_WORDS),
  });
  const status = reply?.status ?? 0;
  if (status >= 500 || status === 408) return verdict('unknown', `The site answered ${status}`);
  if (status >= 400) return verdict('rejected', `The site answered ${status}`);
  if (after.status >= 300) return verdict('unknown', `The page after it answered ${after.status}`);
  if (isRefusal(json)) return verdict('rejected', 'The site turned the form down');
  return byPage(sending, notices);
}

function byPage({ form, typed, reply, after, outputs }: Sending, notices: Notice[]): Verdict {
  const back = sameFormOn(after, form);
  const lines = back?.element ? newLines(textOf(back.element), form.snapshot) : [];
  const inForm = lines.map((text): Notice => ({ text, tone: toneOf(text, typed), isAlert: true }));
  const isRedirected = (reply?.status ?? 0) >= 300;
  // After a redirect, a form that differs is more likely to show what was saved.
  const said =
    notices.length || isRedirected || outputs === 'shown' ? notices : inForm.filter(({ tone }) => tone !== 'none');
  const has = (tone: Notice['tone']): boolean => said.some((notice) => notice.tone === tone);
  const marked = back ? invalidIn(back).filter((name) => !invalidIn(form).includes(name)) : [];
  const isRefused = marked.length > 0 || said.some(({ tone, isAlert }) => tone === 'refusal' && isAlert);
  const words = (wordsOf(said) || marked.map((name) => `${name} is not valid.`).join(' ')).slice(0, MOST_WORDS);
  const rejected: Verdict = { state: 'rejected', cause: 'The site turned the form down', words };
  const unknown = (cause: string, quote = words): Verdict => ({ state: 'unknown', cause, words: quote });

  if (isRefused && back)
    return has('success') || has('mixed') ? unknown('The site both took and faulted it') : rejected;
  if (has('success') || (outputs === 'shown' && !isRefused)) return DONE;
  if (isRefused) return unknown('The page after it shows an error');
  if (!reply) return unknown('The page sent nothing that could be seen');
  const text = newLines(pageText(after), form.snapshot).join(' ');
  const tone = text.length <= SHORT_PAGE ? toneOf(text, typed) : 'none';
  if (!back) return tone === 'refusal' ? unknown('The page after it reads like an error', text) : DONE;
  if (has('mixed')) return unknown('The site both took and faulted it');
  const hasAlert = said.some(({ isAlert }) => isAlert);
  if (tone === 'success' || ((isRedirected || reply.byScript) && !(hasAlert && outputs === 'absent'))) return DONE;
  if (!isRedirected && outputs === 'absent' && (hasAlert || tone === 'refusal'))
    return { ...rejected, words: words || text };
  return unknown('The form came back with no sign of success or of an error', words || text.slice(0, MOST_WORDS));
}

function isRefusal(reply: Json | undefined): boolean {
  if (!isObject(reply) || reply.ok === true || reply.success === true) return false;
  const isFilled = (value: Json | undefined): boolean =>
    Boolean(value) && (typeof value !== 'object' || Object.values(value ?? {}).some(isFilled));
  const hasError = isFilled(reply.error) || isFilled(reply.errors);
  return reply.ok === false || reply.success === false || (hasError && !isFilled(reply.data));
}

function newLines(text: string, before: Snapshot): string[] {
  const old = new Set(pageText(before).split('\n'));
  return text.split('\n').filter((line) => line && !old.has(line));
}

function namesIn({ controls, snapshot }: PageForm): string[] {
  const fields = controls.filter((control) => !isButton(control) && typeOf(control) !== 'hidden');
  return (fields.length ? fields : controls).map(
    (control) => control.attribs.name ?? labelsOf(control, snapshot)[0] ?? textOf(control),
  );
}

function sameFormOn(after: Snapshot, form: PageForm): PageForm | undefined {
  const wanted = namesIn(form);
  return formsOn(after).find((other) => {
    const names = new Set(namesIn(other));
    return wanted.length > 0 && wanted.filter((name) => names.has(name)).length >= wanted.length * SAME_CONTROLS;
  });
}

function invalidIn({ controls, snapshot }: PageForm): string[] {
  return controls
    .filter(({ attribs }) => attribs['aria-invalid'] === 'true')
    .map((control) => labelsOf(control, snapshot)[0] ?? control.attribs.name ?? 'A field');
}
