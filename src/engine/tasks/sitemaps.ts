import { z } from 'zod';
import { failureOf, parseInput, SitegraphError } from '../../contracts/failure.js';
import { LIMITS } from '../../contracts/limits.js';
import { type Sitemap, sitemapOf } from '../page/sitemap.js';
import { accessFor } from '../reach/session.js';
import { fetchSnapshot } from '../reach/visit.js';
import type { Visitor } from '../run/job.js';
import type { Run } from '../run/run.js';
import { parseRobots } from '../web/robots.js';
import { failureOfReply } from '../web/status.js';
import { isInside } from './crawl/bounds.js';
import type { TaskResult } from './task.js';

const SitemapsInput = z.object({
  origin: z.url(),
  folder: z.string(),
  subdomains: z.boolean().optional(),
  /** The one sitemap to read, with those that it names. */
  start: z.url().nullish(),
});

const MOST_FILES = 200;
const MOST_PAGES = 1_000_000;

/** Lists the pages within a crawl's bounds that the site's sitemaps name. One that cannot be read is a warning. */
export async function runSitemaps(run: Run): Promise<TaskResult> {
  const bounds = parseInput(SitemapsInput, run.request.input, 'The bounds of the crawl');
  const { origin, folder, start } = bounds;
  const visitor = { run, access: await accessFor(run, { url: origin }) };
  const declared = start ? [start] : await declaredIn(visitor, origin);
  const guesses = [`${origin}${folder}sitemap.xml`, `${origin}/sitemap.xml`].filter(
    (url) => !start && !declared.includes(url),
  );
  const files = new Set([...declared, ...guesses]);
  const pages = new Set<string>();
  let read = 0;
  for (const url of files) {
    if (read++ === MOST_FILES || pages.size >= MOST_PAGES) {
      run.warn({ code: 'TRUNCATED', message: `Only the first ${read - 1} of ${files.size} sitemaps were read.` });
      break;
    }
    const sitemap = await readSitemap(visitor, url, guesses.includes(url));
    for (const inner of sitemap?.sitemaps ?? []) files.add(inner);
    for (const page of sitemap?.pages ?? []) if (isInside(bounds, page)) pages.add(page);
  }
  return { output: { pages: pages.size }, detail: [...pages], tier: 'HTML' };
}

async function declaredIn(visitor: Visitor, origin: string): Promise<string[]> {
  // With --ignore-robots the crawl goes on though robots.txt is down; without, its pages will say so.
  const robots = await fetchSnapshot(visitor, { url: `${origin}/robots.txt` }, 'HTML').catch(() => undefined);
  const { sitemaps } = await parseRobots(origin, robots?.status === 200 ? robots.body : '');
  return sitemaps.flatMap((address) => URL.parse(address, origin)?.href ?? []);
}

async function readSitemap(visitor: Visitor, url: string, isGuess: boolean): Promise<Sitemap | undefined> {
  try {
    const snapshot = await fetchSnapshot(visitor, { url, maxBytes: LIMITS.sitemapBytes }, 'HTML');
    const failure = failureOfReply(snapshot);
    if (failure) throw SitegraphError.from(failure);
    const sitemap = sitemapOf(snapshot);
    if (!sitemap) throw new SitegraphError('NOT_FOUND', `${url} is not a sitemap.`);
    return sitemap;
  } catch (error) {
    const { code, message } = failureOf(error);
    if (code === 'BUDGET' || code === 'CANCELLED') throw error;
    const isAbsent = isGuess && (code === 'NOT_FOUND' || code === 'ROBOTS' || code === 'FORBIDDEN');
    if (!isAbsent)
      visitor.run.warn({
        code: 'SITEMAP_UNREAD',
        message: `A sitemap was not read, so pages may be missed. ${message}`,
      });
    return undefined;
  }
}
