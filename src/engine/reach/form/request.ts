import { failureOf, NeedsBrowser, SitegraphError } from '../../../contracts/failure.js';
import { type Filling, fillingOf, parseFormAddress } from '../../../contracts/form.js';
import type { JsonObject } from '../../../contracts/json.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import type { Source } from '../../../contracts/source.js';
import { fillTemplate } from '../../../contracts/url-template.js';
import type { PageForm } from '../../page/form/controls.js';
import { buttonOf, entriesFor, findForm } from '../../page/form/fill.js';
import { faultsInput, newNotices, wordsOf } from '../../page/form/notices.js';
import { hasScripts, whyScripted } from '../../page/form/scripted.js';
import { type Entries, type FormRequest, requestOf } from '../../page/form/submission.js';
import { ownPage, type Visitor } from '../../run/job.js';

/** A read's form, with the page that has it. */
export interface Search {
  url: string;
  input: JsonObject;
  filling: Filling;
}

export interface Filled {
  form: PageForm;
  entries: Entries;
  request: FormRequest;
}

/**
 * The form that must be sent to see this address, if any. An address can choose only the input: the form and its page
 * are the operation's own.
 */
export function searchAt({ operation }: Visitor, url: string): Search | undefined {
  const { input: given, page } = parseFormAddress(url);
  if (page && operation?.kind === 'list')
    throw new SitegraphError(
      'NOT_FOUND',
      `Page ${page} of ${operation.name} can be reached only from the one before it.`,
    );
  if (!given || !operation?.form || !operation.url || operation.kind === 'action') return undefined;
  // An example leaves out the inputs that have defaults.
  const input = operation.inputSchema.safeParse(given).data ?? given;
  return { url: fillTemplate(operation.url, input), input: given, filling: fillingOf(operation.form, input) };
}

/** The request that a static page's form makes. Throws NeedsBrowser where a browser would have to send it. */
export function fillStatic({ source, operation }: Visitor, page: Snapshot, filling: Filling): Filled {
  try {
    const form = findForm(page, filling);
    const entries: Entries = new Map(
      Object.entries(filling.values).flatMap(([key, value]) => [...entriesFor(form, key, value)]),
    );
    const button = buttonOf(form, entries, filling.submit);
    const request = requestOf(form, entries, button);
    const obstacle = whyScripted(form, entries, button);
    // A form that writes by GET is far rarer than one whose script does the writing.
    const isSuspect = operation?.kind === 'action' && request?.method === 'GET' && hasScripts(page);
    if (!request || obstacle || isSuspect) throw needsScripts(page, obstacle);
    ownPage(request.url, source as Source);
    return { form, entries, request };
  } catch (error) {
    const failure = failureOf(error);
    throw failure.code === 'DRIFT' && hasScripts(page) ? new NeedsBrowser('DRIFT', failure.message, failure) : error;
  }
}

export function needsScripts({ url }: Snapshot, why = 'scripts send its form'): NeedsBrowser {
  return new NeedsBrowser('DRIFT', `${url} takes a browser, since ${why}.`, { hint: 'Allow maxTier: BROWSER.' });
}

/** Throws REJECTED for a search that the site found fault with, which would otherwise pass for one with no results. */
export function checkSearch(results: Snapshot, form: Snapshot): void {
  const isRefused = results.status === 400 || results.status === 422;
  const complaints = newNotices(results, form).filter(
    (notice) => notice.isAlert && notice.tone === 'refusal' && (isRefused || faultsInput(notice)),
  );
  if (complaints.length) throw rejection('The site turned the form down', wordsOf(complaints));
}

export function rejection(cause: string, words: string): SitegraphError {
  return new SitegraphError('REJECTED', words ? `${cause}: "${words}"` : `${cause}.`, {
    hint: 'Nothing was changed. Correct the input, and send it again.',
  });
}
