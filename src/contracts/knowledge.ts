import { z } from 'zod';
import type { Doubt } from './doubt.js';
import { SitegraphError } from './failure.js';
import type { Revision, RevisionStatus } from './revision.js';

/** A kind of request that a site's pages were seen to make. */
export const Endpoint = z.object({
  method: z.string(),
  /** With `{id}` for the segments that vary, and the names of the parameters without their values. */
  url: z.string(),
  /** The keys and types of its last JSON reply. */
  shape: z.json(),
  httpStatus: z.int(),
  seen: z.int(),
  lastSeenAt: z.number(),
});
export type Endpoint = z.infer<typeof Endpoint>;

export const SELECTOR_ACTIONS = ['read', 'click', 'fill', 'select'] as const;
export type SelectorAction = (typeof SELECTOR_ACTIONS)[number];

export interface SelectorHealth {
  selector: string;
  action: SelectorAction;
  successes: number;
  failures: number;
  fragile: boolean;
}

/** What may be shown of a stored adapter. */
export interface StoredAdapter {
  origin: string;
  profile?: string;
  name: string;
  description: string;
  code: string;
  /** SHA-256 of the code. */
  hash: string;
  approved: boolean;
}

/** One comparison of a cheap read with the browser's. */
export const Audit = z.object({
  operation: z.string(),
  url: z.string(),
  at: z.number(),
  /** The fields on which they differed. */
  differing: z.array(z.string()),
});
export type Audit = z.infer<typeof Audit>;

/** A site, as one profile or an anonymous visitor has seen it. */
export interface Site {
  origin: string;
  profile?: string;
}

export interface RevisionFilter {
  source?: string;
  origin?: string;
  status?: RevisionStatus;
}

/** What the gateway has found out about sites, and the decisions that are a person's to make. */
export interface Knowledge {
  endpoints(site: Site): Promise<Endpoint[]>;
  tokenNames(site: Site): Promise<string[]>;
  selectors(site: Site): Promise<SelectorHealth[]>;
  audits(site: Site): Promise<Audit[]>;
  adapters(site: Site): Promise<StoredAdapter[]>;
  allAdapters(): Promise<StoredAdapter[]>;
  /** Stores a person's own adapter, approved. */
  registerAdapter(adapter: Omit<StoredAdapter, 'hash' | 'approved'>): Promise<StoredAdapter>;
  approveAdapter(site: Site, name: string, hash: string): Promise<StoredAdapter>;
  removeAdapter(site: Site, name: string): Promise<boolean>;
  /** Newest first. */
  revisions(filter: RevisionFilter): Promise<Revision[]>;
  approveRevision(id: string): Promise<Revision>;
  rollBackRevision(id: string): Promise<Revision>;
  /** The open ones, the most telling first, and then those that were settled lately. */
  doubts(source?: string): Promise<Doubt[]>;
}

export function noSuchDoubt(id: string): SitegraphError {
  return new SitegraphError('NOT_FOUND', `There is no doubt "${id}".`, {
    hint: 'It may have been settled, or its source edited. List the open ones with: sitegraph doubts',
  });
}
