import type { Page } from 'playwright-core';
import type { NextPage } from './reading.js';
import type { Exchange, Snapshot } from './snapshot.js';

/** One browser page, lent to a run. */
export interface Tab {
  readonly page: Page;
  /** What the page's scripts have fetched since the tab was lent. */
  readonly traffic: readonly Exchange[];
  /** Resolves for any status, once the document is parsed. Throws as `Http.fetch` does. */
  goto(url: string): Promise<void>;
  /** The page as it is now. */
  snapshot(): Promise<Snapshot>;
  /** The first Snapshot that `ready` accepts, or the last one once the page has gone quiet. */
  settle(ready?: (snapshot: Snapshot) => boolean): Promise<Snapshot>;
  /** Scrolls by less than a screen, or clicks, and waits for the effect. False when the list can go no further. */
  advance(next: Exclude<NextPage, { kind: 'url' }>, rowsCss?: string): Promise<boolean>;
  /** The visible text and controls with element refs, and no password's value. */
  outline(): Promise<string>;
}
