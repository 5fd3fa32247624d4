import type { CrawlEvent } from '../../../contracts/crawl.js';
import { explain, type Failure, failureOf } from '../../../contracts/failure.js';
import { digest } from '../../../contracts/json.js';
import type { PageData, PageResult } from '../../../contracts/page.js';
import { pageViews } from '../../views/page-views.js';
import { type Bounds, crawlAddress, isInside } from './bounds.js';
import type { Entry } from './ledger.js';

/** What to say of one address, and where it leads. */
export type Report = Omit<CrawlEvent, 'url' | 'totals'> & { links?: string[]; movedTo?: string };

export function skipped(code: string, message: string): Report {
  return { status: 'skipped', reason: { code, message } };
}

/** Only the site's own word, a 404, a 410 or a move within bounds, removes a page. A failure says nothing of it. */
export async function reportOn({ url, hash }: Entry, result: PageResult, bounds: Bounds): Promise<Report> {
  if (result.state === 'failed') return failed(result.failure);
  if (result.state === 'missing') {
    if (hash) return { ...skipped('NOT_FOUND', 'The site no longer has this page.'), change: 'removed' };
    return { status: 'failed', reason: { code: 'NOT_FOUND', message: 'The site has no such page.' } };
  }
  const final = crawlAddress(result.snapshot.url);
  if (final !== url) {
    const report = skipped('REDIRECT', `It leads to ${final}.`);
    // A redirect out of bounds is as likely to be a login or a maintenance page as a move.
    return isInside(bounds, final) ? { ...report, movedTo: final, change: hash ? 'removed' : undefined } : report;
  }
  if (result.snapshot.kind === 'binary') return skipped('NOT_A_PAGE', 'It is a binary file.');
  return await read(result, hash).catch((error) => failed(failureOf(error)));
}

function failed(failure: Failure): Report {
  return {
    status: failure.code === 'ROBOTS' ? 'skipped' : 'failed',
    reason: { code: failure.code, message: explain(failure) },
  };
}

async function read({ snapshot, unrendered }: PageData, lastHash: string | undefined): Promise<Report> {
  const links = (await pageViews.links(snapshot)).map(({ url }) => url);
  if (unrendered) return { ...failed(unrendered), links };
  const title = await pageViews.title(snapshot);
  const sections = await pageViews.sections(snapshot);
  const markdown = sections.map((section) => section.markdown).join('\n\n');
  const hash = digest([title ?? '', markdown]);
  const change = lastHash === undefined ? 'added' : lastHash === hash ? 'unchanged' : 'changed';
  const warnings = [...(snapshot.warnings ?? []), ...(await pageViews.omissions(snapshot))];
  return {
    status: 'fetched',
    change,
    title,
    markdown,
    hash,
    sections,
    links,
    ...(warnings.length > 0 && { warnings }),
  };
}
