import { setImmediate as nextTurn } from 'node:timers/promises';
import type { z } from 'zod';
import { loadPages } from '../../../cache/pages.js';
import type { Cache, Scope } from '../../../contracts/cache.js';
import type { Locks } from '../../../contracts/coordination.js';
import { type CrawlEvent, CrawlInput } from '../../../contracts/crawl.js';
import { type Failure, parseInput, SitegraphError } from '../../../contracts/failure.js';
import { digest } from '../../../contracts/json.js';
import type { PageResult } from '../../../contracts/page.js';
import { checkCss } from '../../page/dom.js';
import { formatOf } from '../../page/formats/index.js';
import { sitemapOf } from '../../page/sitemap.js';
import type { FullDeps } from '../../run/deps.js';
import { type Bounds, boundsAround, crawlAddress, isAsset, isInside, matchesPattern, renewsToken } from './bounds.js';
import { CatchAll, goesRound } from './catch-all.js';
import { type Entry, Ledger } from './ledger.js';
import { type Report, reportOn, SITEMAP, skipped } from './report.js';

type Input = z.output<typeof CrawlInput>;

/** Pages to a run. A kill costs at most this many requests again. */
const BATCH = 12;
/** The next crawl's conditional requests need the cached pages, and may be a month away. */
const KEEP_MS = 35 * 86_400_000;
const NOT_INCLUDED = skipped('EXCLUDED', 'It matches none of the paths to include.');

/** Reports each address once. If the consumer stops, or the process does, the same input takes the crawl up again. */
export async function* crawl(
  cache: Cache,
  deps: FullDeps,
  scope: Scope,
  given: CrawlInput,
): AsyncGenerator<CrawlEvent> {
  const input = parseInput(CrawlInput, given, 'The crawl');
  const fault = [...input.only, ...input.without, input.waitFor ?? '*'].find(checkCss);
  if (fault !== undefined)
    throw new SitegraphError('BAD_INPUT', `The selector "${fault}" is not valid: ${checkCss(fault)}.`);
  if (input.subdomains && scope.profile) {
    throw new SitegraphError('BAD_INPUT', 'A profile is for one origin, so it cannot crawl subdomains.', {
      hint: 'Crawl each of them by itself.',
    });
  }
  // A crawl that reads other content is another crawl, or every page would count as changed.
  const { subdomains, addressesOnly, only, without, extractor } = input;
  const isPlain = !subdomains && !addressesOnly && !only.length && !without.length && extractor === 'SITEGRAPH';
  const way = isPlain ? [] : [subdomains, addressesOnly, only, without, extractor];
  const id = digest([crawlAddress(input.url), input.within ?? null, scope.profile ?? null, ...way]);
  const release = await acquire(deps.locks, `crawl ${id}`);
  try {
    const ledger = new Ledger(deps.store.records, id);
    await ledger.open(input.restart);
    yield* new Crawl(input, ledger, cache, scope).events();
  } finally {
    release();
  }
}

function acquire(locks: Locks, name: string): Promise<() => void> {
  return new Promise((resolve, reject) => {
    locks.hold(name, () => new Promise<void>((release) => resolve(release))).catch(reject);
  });
}

class Crawl {
  private readonly start: string;
  private readonly firstWithHash = new Map<string, string>();
  /** Pages that came by way of another address, and so need no request of their own. */
  private readonly arrived = new Map<string, PageResult>();

  private readonly catchAll = new CatchAll(async (url) => (await this.loadPages([url]))[0] as PageResult);

  constructor(
    private readonly input: Input,
    private readonly ledger: Ledger,
    private readonly cache: Cache,
    private readonly scope: Scope,
  ) {
    this.start = crawlAddress(input.url);
  }

  async *events(): AsyncGenerator<CrawlEvent> {
    const { ledger } = this;
    await ledger.discover(this.start, 0);
    const bounds = ledger.bounds ?? (await this.findBounds());
    if (!ledger.mapped) await this.readSitemaps(bounds);
    for (let batch = await ledger.take(BATCH); batch.length; batch = await ledger.take(BATCH))
      yield* this.visit(batch, bounds);
    await ledger.note({ finished: true });
  }

  /** A first page that redirects, to HTTPS or to the current version of a manual, takes the crawl with it. */
  private async findBounds(): Promise<Bounds> {
    const { start, input } = this;
    const [page] = (await this.loadPages([start])) as [PageResult];
    if (page.state === 'failed' && stopsCrawl(page.failure)) throw SitegraphError.from(page.failure);
    this.arrived.set(start, page);
    const final = page.state === 'loaded' ? page.snapshot.url : start;
    const fromSitemap = isSitemap(page, start);
    // A sitemap or a feed lists pages from all over the site, wherever it lies itself.
    const isIndex = fromSitemap || (page.state === 'loaded' && formatOf(page.snapshot) === 'feed');
    const within = input.within ?? (isIndex ? '/' : undefined);
    const asked = { ...boundsAround(start, within), origin: new URL(final).origin };
    const bounds = { ...(isInside(asked, final) ? asked : boundsAround(final, within)), subdomains: input.subdomains };
    await this.ledger.note({ bounds, fromSitemap });
    return bounds;
  }

  private loadPages(urls: string[]): Promise<PageResult[]> {
    const { render, waitFor } = this.input;
    return loadPages(this.cache, this.scope, urls, { render, waitFor, keepMs: KEEP_MS });
  }

  private async readSitemaps(bounds: Bounds): Promise<void> {
    const input = {
      ...bounds,
      subdomains: bounds.subdomains === true,
      start: this.ledger.fromSitemap ? this.start : null,
    };
    const outcome = await this.scope.submit({ task: 'sitemaps', url: bounds.origin, input });
    if (outcome.failure) throw SitegraphError.from(outcome.failure);
    for (const url of outcome.detail as string[]) await this.ledger.discover(crawlAddress(url), 0);
    await this.ledger.note({ mapped: true });
  }

  private async *visit(batch: Entry[], bounds: Bounds): AsyncGenerator<CrawlEvent> {
    const wanted: Entry[] = [];
    for (const entry of batch) {
      const refusal = this.refusal(entry);
      if (refusal) yield* this.account(entry, refusal, bounds);
      else if (this.ledger.requested + wanted.length < this.input.limit) wanted.push(entry);
    }
    const results = await this.load(wanted);
    const stops = results.flatMap((result) =>
      result.state === 'failed' && stopsCrawl(result.failure) ? [result.failure] : [],
    );
    for (const [index, entry] of wanted.entries()) {
      const result = results[index] as PageResult;
      // It stays queued: the run's time ran out before its turn, or the crawl is about to stop.
      if (result.state === 'failed' && stopsCrawl(result.failure)) continue;
      let report = await reportOn(entry, result, bounds, { input: this.input, catchAll: this.catchAll });
      // The first page is read for its links, whatever its path.
      if (report.status === 'fetched' && !this.isIncluded(entry.url)) report = { ...NOT_INCLUDED, links: report.links };
      if (report.movedTo && !this.ledger.isSettled(report.movedTo)) this.arrived.set(report.movedTo, result);
      const requested = report.reason?.code !== 'ROBOTS' && !report.movedTo;
      yield* this.account({ ...entry, requested }, report, bounds);
    }
    if (stops[0] && stops.length === wanted.length) throw SitegraphError.from(stops[0]);
  }

  private async load(entries: Entry[]): Promise<PageResult[]> {
    const urls = entries.map(({ url }) => url).filter((url) => !this.arrived.has(url));
    const loaded = await this.loadPages(urls);
    // The cache writes on the next turn. A page reported before that, and then a kill, would lose its validators.
    await nextTurn();
    return entries.map(({ url }) => {
      const result = this.arrived.get(url) ?? (loaded[urls.indexOf(url)] as PageResult);
      this.arrived.delete(url);
      return result;
    });
  }

  private isIncluded(url: string): boolean {
    const { include } = this.input;
    return !include.length || include.some((pattern) => matchesPattern(url, pattern));
  }

  /** Why an address is not worth a request. */
  private refusal({ url, depth }: Entry): Report | undefined {
    const { exclude, limit, depth: deepest = Number.POSITIVE_INFINITY } = this.input;
    const pattern = url !== this.start && exclude.find((each) => matchesPattern(url, each));
    if (pattern) return skipped('EXCLUDED', `It matches the exclusion ${pattern}.`);
    if (url === this.start && this.ledger.fromSitemap) return SITEMAP;
    if (url !== this.start && !this.isIncluded(url) && !this.arrived.has(url)) return NOT_INCLUDED;
    if (url !== this.start && goesRound(url)) return skipped('LOOP', 'Its path repeats itself.');
    if (isAsset(url)) return skipped('NOT_A_PAGE', 'Its name is that of an image, an archive or the like.');
    if (depth > deepest) return skipped('DEPTH', `It is more than ${deepest} links deep.`);
    return this.ledger.requested >= limit ? skipped('LIMIT', `The limit of ${limit} pages was reached.`) : undefined;
  }

  /** Its links are stored first and its own outcome last, so that a kill can repeat a report but never lose one. */
  private async *account(
    entry: Entry,
    { links = [], movedTo, ...report }: Report,
    bounds: Bounds,
  ): AsyncGenerator<CrawlEvent> {
    const { ledger, firstWithHash } = this;
    if (movedTo) await ledger.discover(movedTo, entry.depth);
    const { status, change, hash } = report;
    const duplicateOf = hash && firstWithHash.get(hash);
    for (const link of new Set(links.map(crawlAddress))) {
      const isAgain = duplicateOf && renewsToken(duplicateOf, entry.url, link);
      if (isInside(bounds, link) && !isAgain) await ledger.discover(link, entry.depth + 1);
    }
    if (hash && !duplicateOf) firstWithHash.set(hash, entry.url);
    const settled = { ...entry, status, change, hash: change === 'removed' ? undefined : (hash ?? entry.hash) };
    yield { url: entry.url, ...report, ...(duplicateOf && { duplicateOf }), totals: ledger.totalsWith(settled) };
    await ledger.write(settled);
  }
}

/** A sitemap may be larger than a page may. */
function isSitemap(page: PageResult, url: string): boolean {
  if (page.state === 'failed')
    return /\.xml(?:\.gz)?$/.test(new URL(url).pathname) && page.failure.code === 'TOO_LARGE';
  if (page.state !== 'loaded') return false;
  const { snapshot } = page;
  return snapshot.kind !== 'html' && sitemapOf(snapshot) !== undefined;
}

/** These say nothing of the page, only that we may not go on. */
function stopsCrawl({ code }: Failure): boolean {
  return code === 'BUDGET' || code === 'CANCELLED';
}
