import { z } from 'zod';
import { parseInput, SitegraphError } from '../../../contracts/failure.js';
import type { Preview } from '../../../contracts/learning.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { callersPages, type Pages } from '../../reach/pages.js';
import type { Run } from '../../run/run.js';
import type { TaskResult } from '../task.js';
import { withParts } from './inert.js';
import { onPage } from './on-page.js';
import { Parts } from './parts.js';
import { hidesStyles, renderWithStyles } from './script-styles.js';

const SIBLINGS = 3;

const Request = z.object({
  snapshot: z.custom<Snapshot>((value) => typeof (value as Snapshot | undefined)?.body === 'string'),
  /** The caller brought the page, so nothing is fetched. */
  supplied: z.boolean(),
  rendered: z.boolean(),
});

/** Makes a page safe to show, and finds others like it. */
export async function runPreview(run: Run): Promise<TaskResult> {
  const { snapshot: given, supplied, rendered } = parseInput(Request, run.request.attachment, 'The preview');
  if (rendered && supplied) throw new SitegraphError('BAD_INPUT', 'A page given as html cannot be rendered.');
  const pages = await callersPages(run, given.url);
  const needsTab = (rendered && !given.rendered) || hidesStyles(given);
  const snapshot = needsTab ? await renderWithStyles(pages, given.url) : given;
  const preview = await previewOf(snapshot, supplied ? undefined : pages);
  const { siblings, missing } = preview;
  return {
    output: { url: snapshot.url, siblings, missing },
    detail: preview,
    tier: snapshot.rendered ? 'BROWSER' : 'HTML',
  };
}

/** With no `pages`, nothing is fetched. */
export async function previewOf(snapshot: Snapshot, pages?: Pages, seeksSiblings = true): Promise<Preview> {
  const parts = new Parts(pages?.visitor, snapshot.url);
  const [siblings, html, nextPage] = await Promise.all([
    siblingsOf(snapshot, seeksSiblings ? pages : undefined),
    onPage('pieces', snapshot).then((pieces) => withParts(pieces, parts)),
    onPage('nextPage', snapshot),
  ]);
  return { html, rendered: snapshot.rendered, missing: parts.missing, siblings, nextPage };
}

/** A record's page often links to none of its kind, and then the folder above it or the front page does. */
async function siblingsOf(snapshot: Snapshot, pages?: Pages): Promise<string[]> {
  const own = snapshot.url;
  const found = new Set(await onPage('linksLike', snapshot, own));
  const above = new URL(own.replace(/[?#].*/, '').endsWith('/') ? '..' : '.', own).href;
  for (const url of new Set([above, new URL('/', own).href])) {
    if (found.size >= SIBLINGS || url === own) break;
    const page = await pages?.ifAny(() => pages.get(url));
    for (const link of page ? await onPage('linksLike', page, own) : []) found.add(link);
  }
  return [...found].slice(0, SIBLINGS);
}
