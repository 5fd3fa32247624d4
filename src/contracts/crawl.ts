import { z } from 'zod';
import type { Warning } from './failure.js';
import { EXTRACTORS, type Section } from './page.js';

const Patterns = z.array(z.string().regex(/^[/*]/, 'Expected a path that starts with / or *')).default([]);

export const CrawlInput = z.strictObject({
  url: z.url({ protocol: /^https?$/, error: 'Expected an address that starts with http:// or https://' }),
  /** The path to stay in. By default, the folder of `url`. */
  within: z.string().startsWith('/').optional(),
  /** Paths to leave out. Each is matched from the start of the path, and `*` is any text. */
  exclude: Patterns,
  /** Paths to keep to, in the same form. */
  include: Patterns,
  /** Go on to the host's subdomains too. */
  subdomains: z.boolean().default(false),
  /** Find the pages, and read none of them. */
  addressesOnly: z.boolean().default(false),
  render: z.boolean().optional(),
  waitFor: z.string().optional(),
  only: z.array(z.string()).default([]),
  without: z.array(z.string()).default([]),
  extractor: z.enum(EXTRACTORS).default('SITEGRAPH'),
  /** The most pages to request. */
  limit: z.int().min(1).max(1_000_000).default(10_000),
  /** The most links to follow from `url` or from a page in a sitemap. */
  depth: z.int().min(0).optional(),
  /** Begin anew, though the last crawl did not finish. */
  restart: z.boolean().default(false),
});
export type CrawlInput = z.input<typeof CrawlInput>;

export const CRAWL_STATUSES = ['fetched', 'skipped', 'failed'] as const;
export const CRAWL_CHANGES = ['added', 'changed', 'unchanged', 'removed'] as const;
export type CrawlStatus = (typeof CRAWL_STATUSES)[number];
export type CrawlChange = (typeof CRAWL_CHANGES)[number];

/** Of the whole crawl so far, what was done before a resumption included. */
export type CrawlTotals = Record<CrawlStatus | CrawlChange | 'queued', number>;

/** What became of one address. */
export interface CrawlEvent {
  url: string;
  status: CrawlStatus;
  /** Against the last crawl. Absent when we cannot tell, as for a page that failed. */
  change?: CrawlChange;
  title?: string;
  markdown?: string;
  /** Of the title and the Markdown. */
  hash?: string;
  sections?: Section[];
  /** An earlier address of this crawl with the same content. */
  duplicateOf?: string;
  /** Why it was skipped, or how it failed. */
  reason?: { code: string; message: string };
  warnings?: Warning[];
  totals: CrawlTotals;
}
