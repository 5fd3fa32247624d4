import type { Page } from 'playwright-core';
import type { NextPage } from './reading.js';
import type { Exchange, Snapshot } from './snapshot.js';
import type { PageState, Step, StepResult, StepScope, Target } from './steps.js';
import type { Access, Http } from './web.js';

export interface TabOptions {
  access: Access;
  signal: AbortSignal;
  /** A new context that no other run shares or inherits. It starts from the profile, which keeps what changes. */
  isolated?: boolean;
  /** For an isolated tab: while this holds, no request that could be a write reaches the site twice. */
  isWriting?(): boolean;
  /** Images and fonts are loaded, which takes a Chromium of its own. */
  withImages?: boolean;
  /** Scripts write dates and numbers by these. They are en-US and UTC unless given, whatever the machine's are. */
  locale?: string;
  timezone?: string;
}

/** Where an element stands among its like. Each target finds this very element now. */
export interface Place {
  /** Its own words. */
  text: string;
  /** Where it leads, if it is a link. */
  href?: string;
  /** It takes a value or opens a menu. */
  isField: boolean;
  /** It is in the site's navigation, header or footer. */
  isNavigation: boolean;
  /** Its name without the counts in it. */
  steady?: Target;
  row?: {
    /** How many rows have such an element. */
    count: number;
    /** The row has several values beside it. */
    hasValues: boolean;
    /** Every other row's element has the same words, as an Edit button does. */
    isShared: boolean;
    /** As that of the first row; or of the first that shows an input, if its row does. */
    first?: Target;
    /** As that of the one row that shows an input. */
    byInput?: Target;
  };
}

/** One browser page, lent to a run. */
export interface Tab {
  /** A page that has been driven through this is not lent again, so listeners and routes need no cleaning up. */
  readonly page: Page;
  /** What the page's scripts have fetched since the tab was lent. */
  readonly traffic: readonly Exchange[];
  /** Resolves for any status, once the document is parsed. Throws as `Http.fetch` does. */
  goto(url: string): Promise<void>;
  /** The page as it is now. */
  snapshot(): Promise<Snapshot>;
  /**
   * The first Snapshot that `ready` accepts while nothing is loading, or the last one once the page has gone quiet.
   * A page that never finishes loading gets the warning STILL_LOADING.
   */
  settle(ready?: Ready): Promise<Snapshot>;
  /** Scrolls by less than a screen, or clicks, and waits for the effect. False when the list can go no further. */
  advance(next: Exclude<NextPage, { kind: 'url' }>, rowsCss?: string): Promise<boolean>;
  /** Scrolls down the page and back, for parts that load only once seen. False if the page has none that could. */
  reveal(): Promise<boolean>;
  /** The visible text and controls with element refs, and no password's value. */
  outline(): Promise<string>;
  /**
   * A durable target for a ref of the last outline. Where the element is told from its like by an input's value, the
   * target holds that input's placeholder. Throws DRIFT at once for a ref that is gone.
   */
  targetOf(ref: string, inputs?: StepScope['inputs']): Promise<Target>;
  /** For a ref that `targetOf` has just found. A tab without it knows of no lists. */
  placeOf?(ref: string, inputs: StepScope['inputs']): Promise<Place>;
  /**
   * Does one step and waits for the page to take it in. Throws DRIFT unless its target is exactly one element, and
   * FORBIDDEN for a secret of the tab's profile anywhere but in a field of that profile's origin.
   */
  perform(step: Step, scope: StepScope): Promise<StepResult>;
  /** Whether the page is in this state now. It does not wait. */
  shows(state: PageState, inputs: StepScope['inputs']): Promise<boolean>;
  /** A small JPEG of the window, or with `png` a true picture. Password fields and the profile's secrets are covered. */
  screenshot(png?: { full: boolean }): Promise<Uint8Array>;
  /** Goes over to another window that the page has opened. They count from 0, the tab's first, in order of opening. */
  switchTo(index: number): Promise<void>;
  /** The addresses of those windows. */
  windows(): string[];
}

export interface Browser {
  /** Lends a tab of the profile's context until `use` settles. Throws NO_BROWSER when there is no Chromium. */
  withTab<Result>(options: TabOptions, use: (tab: Tab) => Promise<Result>): Promise<Result>;
}

/** The only way out. All of it passes one gate. */
export interface Web extends Http, Browser {}

/** Whether a page shows what is waited for. */
export type Ready = (snapshot: Snapshot) => boolean | Promise<boolean>;
