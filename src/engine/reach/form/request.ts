import { failureOf, NeedsBrowser, SitegraphError } from '../../../contracts/failure.js';
import { type Filling, fillingOf, parseFormAddress } from '../../../contracts/form.js';
import type { JsonObject } from '../../../contracts/json.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import type { Source } from '../../../contracts/source.js';
import { fillTemplate } from '../../../contracts/url-template.js';
import { hasScripts } from '../../page/form/scripted.js';
import type { FormRequest } from '../../page/form/submission.js';
import { ownPage, type Visitor } from '../../run/job.js';
import { type Filled, onForm } from './on-page.js';

/** A read's form, with the page that has it. */
export interface Search {
  url: string;
  input: JsonObject;
  filling: Filling;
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
export async function fillStatic(
  { source, operation }: Visitor,
  page: Snapshot,
  filling: Filling,
): Promise<Filled & { request: FormRequest }> {
  try {
    const { request, obstacle, ...filled } = await onForm('filled', page, filling);
    // A form that writes by GET is far rarer than one whose script does the writing.
    const isSuspect = operation?.kind === 'action' && request?.method === 'GET' && hasScripts(page);
    if (!request || obstacle || isSuspect) throw needsScripts(page, obstacle);
    ownPage(request.url, source as Source);
    return { ...filled, request };
  } catch (error) {
    const failure = failureOf(error);
    throw failure.code === 'DRIFT' && hasScripts(page) ? new NeedsBrowser('DRIFT', failure.message, failure) : error;
  }
}

export function needsScripts({ url }: Snapshot, why = 'scripts send its form'): NeedsBrowser {
  return new NeedsBrowser('DRIFT', `${url} takes a browser, since ${why}.`, { hint: 'Allow maxTier: BROWSER.' });
}

/** Throws REJECTED for a search that the site found fault with, which would otherwise pass for one with no results. */
export async function checkSearch(results: Snapshot, form: Snapshot): Promise<void> {
  const complaint = await onForm('complaint', [results, form]);
  if (complaint !== undefined) throw rejection('The site turned the form down', complaint);
}

export function rejection(cause: string, words: string): SitegraphError {
  return new SitegraphError('REJECTED', words ? `${cause}: "${words}"` : `${cause}.`, {
    hint: 'Nothing was changed. Correct the input, and send it again.',
  });
}
