import type { z } from 'zod';
import type { CrawlEvent, CrawlInput } from '../../../contracts/crawl.js';
import { explain, type Failure, failureOf } from '../../../contracts/failure.js';
import { digest } from '../../../contracts/json.js';
import type { PageData, PageResult, Section } from '../../../contracts/page.js';
import { formatOf } from '../../page/formats/index.js';
import { sitemapOf } from '../../page/sitemap.js';
import { pageViews } from '../../views/page-views.js';
import { type Bounds, crawlAddress, isInside } from './bounds.js';
import type { CatchAll } from './catch-all.js';
import type { Entry } from './ledger.js';

/** What to say of one address, and where it leads. */
export type Report = Omit<CrawlEvent, 'url' | 'totals'> & { links?: string[]; movedTo?: string };

export interface Reading {
  input: z.output<typeof CrawlInput>;
  catchAll: CatchAll;
}

export const SITEMAP = skipped('SITEMAP', 'It is a sitemap, whose pages are crawled.');

export function skipped(code: string, message: string): Report {
  return { status: 'skipped', reason: { code, message } };
}

/** Only the site's own word, a 404, a 410 or a move within bounds, removes a page. A failure says nothing of it. */
export async function reportOn(
  { url, hash }: Entry,
  result: PageResult,
  bounds: Bounds,
  reading: Reading,
): Promise<Report> {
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
  if (result.snapshot.kind === 'binary' && !formatOf(result.snapshot))
    return skipped('NOT_A_PAGE', 'It is a binary file.');
  return await read(result, hash, reading).catch((error) => failed(failureOf(error)));
}

function failed(failure: Failure): Report {
  return {
    status: failure.code === 'ROBOTS' ? 'skipped' : 'failed',
    reason: { code: failure.code, message: explain(failure) },
  };
}

async function read(
  { snapshot, unrendered }: PageData,
  lastHash: string | undefined,
  { input, catchAll }: Reading,
): Promise<Report> {
  const sitemap = snapshot.kind === 'xml' ? sitemapOf(snapshot) : undefined;
  if (sitemap) return { ...SITEMAP, links: [...sitemap.sitemaps, ...sitemap.pages] };
  const links = (await pageViews.links(snapshot)).map(({ url }) => url);
  if (unrendered) return { ...failed(unrendered), links };
  if (await catchAll.gave(snapshot, links))
    return failed({ code: 'NOT_FOUND', message: 'The site gives this page for any address.' });
  const title = await pageViews.title(snapshot);
  if (input.addressesOnly) return { status: 'fetched', title, links };
  const { only, without, extractor } = input;
  let sections: Section[];
  try {
    sections = await pageViews.sections(snapshot, { only, without, extractor });
  } catch (error) {
    // A page with nothing that `only` names may still lead to others.
    return { ...failed(failureOf(error)), links };
  }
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
