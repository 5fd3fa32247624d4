import { z } from 'zod';
import { CRAWL_CHANGES, CRAWL_STATUSES, type CrawlTotals } from '../../../contracts/crawl.js';
import { digest } from '../../../contracts/json.js';
import type { Records } from '../../../contracts/store.js';
import { type Collection, collection } from '../../../store/collection.js';
import type { Bounds } from './bounds.js';

/** A pass is one crawl from start to finish, however often it is resumed. */
const Pass = z.object({
  number: z.int(),
  finished: z.boolean(),
  /** Known once the first page has answered, since it may redirect. */
  bounds: z.object({ origin: z.string(), folder: z.string(), subdomains: z.boolean().optional() }).optional(),
  /** The crawl began at a sitemap, and reads no other. */
  fromSitemap: z.boolean().optional(),
  mapped: z.boolean(),
});
type Pass = z.infer<typeof Pass>;

const Entry = z.object({
  url: z.string(),
  /** The last pass that came upon it. */
  pass: z.int(),
  depth: z.int(),
  status: z.enum(['queued', ...CRAWL_STATUSES]),
  change: z.enum(CRAWL_CHANGES).optional(),
  /** Whether it counts towards the limit. */
  requested: z.boolean().optional(),
  /** Of the content that was last reported. It outlives failures, and ends with a removal. */
  hash: z.string().optional(),
});
export type Entry = z.infer<typeof Entry>;

const READ_AT_ONCE = 1000;

/** Every address of one crawl and what became of it. It is stored as it changes, so a killed crawl loses nothing. */
export class Ledger {
  readonly totals: CrawlTotals = {
    queued: 0,
    fetched: 0,
    skipped: 0,
    failed: 0,
    added: 0,
    changed: 0,
    unchanged: 0,
    removed: 0,
  };
  requested = 0;
  private pass: Pass = { number: 0, finished: true, mapped: false };
  private readonly entries = new Map<string, Entry>();
  private readonly queue = new Set<string>();
  /** Pages of the last pass that this one has not come upon yet. */
  private readonly unseen = new Set<string>();
  private readonly passes: Collection<Pass>;
  private readonly stored: Collection<Entry>;

  constructor(
    records: Records,
    private readonly id: string,
  ) {
    this.passes = collection(records, { name: 'crawls', schema: Pass });
    this.stored = collection(records, { name: 'crawl-urls', schema: Entry });
  }

  /** Takes up the unfinished pass, or begins the next. */
  async open(restart: boolean): Promise<void> {
    const last = (await this.passes.get(this.id)) ?? this.pass;
    this.pass = last;
    if (last.finished || restart)
      await this.note({ number: last.number + 1, finished: false, mapped: false, bounds: undefined });
    const entries = await this.readAll();
    for (const entry of entries.sort((a, b) => a.depth - b.depth)) {
      if (entry.pass === this.pass.number) this.count(entry);
      else if (entry.hash) {
        this.entries.set(entry.url, entry);
        this.unseen.add(entry.url);
      } else await this.stored.delete(this.keyOf(entry.url));
    }
    this.totals.queued = this.queue.size + this.unseen.size;
  }

  get bounds(): Bounds | undefined {
    return this.pass.bounds;
  }

  get mapped(): boolean {
    return this.pass.mapped;
  }

  get fromSitemap(): boolean {
    return this.pass.fromSitemap === true;
  }

  async note(change: Partial<Pass>): Promise<void> {
    this.pass = { ...this.pass, ...change };
    await this.passes.put(this.id, this.pass);
  }

  isSettled(url: string): boolean {
    const entry = this.entries.get(url);
    return entry?.pass === this.pass.number && entry.status !== 'queued';
  }

  /** Queues an address, unless this pass has it already. */
  async discover(url: string, depth: number): Promise<void> {
    const known = this.entries.get(url);
    if (known?.pass === this.pass.number) return;
    await this.write({ url, depth, pass: this.pass.number, status: 'queued', hash: known?.hash });
  }

  /** The next addresses. The pages that nothing leads to any more come last: only their own answer can remove them. */
  async take(count: number): Promise<Entry[]> {
    if (!this.queue.size)
      for (const url of [...this.unseen]) await this.discover(url, this.entries.get(url)?.depth ?? 0);
    const taken: Entry[] = [];
    for (const url of this.queue) if (taken.push(this.entries.get(url) as Entry) === count) break;
    return taken;
  }

  /** The totals as they will be once `entry` is written. */
  totalsWith({ status, change }: Entry): CrawlTotals {
    const totals = { ...this.totals, queued: this.totals.queued - 1 };
    totals[status] += 1;
    if (change) totals[change] += 1;
    return totals;
  }

  async write(entry: Entry): Promise<void> {
    await this.stored.put(this.keyOf(entry.url), entry);
    this.count(entry);
  }

  private count(entry: Entry): void {
    const { url, status, change, requested } = entry;
    this.entries.set(url, entry);
    this.unseen.delete(url);
    if (status === 'queued') this.queue.add(url);
    else {
      this.queue.delete(url);
      this.totals[status] += 1;
    }
    if (change) this.totals[change] += 1;
    if (requested) this.requested += 1;
    this.totals.queued = this.queue.size + this.unseen.size;
  }

  private async readAll(): Promise<Entry[]> {
    const entries: Entry[] = [];
    for (let after: string | undefined; ; ) {
      const page = await this.stored.list({ prefix: `${this.id}:`, after, limit: READ_AT_ONCE });
      entries.push(...page.map(({ value }) => value));
      if (page.length < READ_AT_ONCE) return entries;
      after = page.at(-1)?.key;
    }
  }

  private keyOf(url: string): string {
    return `${this.id}:${digest(url, 32)}`;
  }
}
