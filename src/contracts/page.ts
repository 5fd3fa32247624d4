import type { Failure, Warning } from './failure.js';
import type { Loaded } from './load.js';
import type { Snapshot } from './snapshot.js';
import type { StructuredViews } from './structured.js';

export interface ContentOptions {
  /** Leave out menus, banners, adverts and the like. The default. */
  main?: boolean;
  /** CSS. Give all of what these match, and nothing else. */
  only?: string[];
  /** CSS. Leave out what these match. */
  without?: string[];
  extractor?: Extractor;
}

export const EXTRACTORS = ['SITEGRAPH', 'READABILITY'] as const;
export type Extractor = (typeof EXTRACTORS)[number];

/** How a caller wants a page to be reached. */
export interface Rendering {
  /** True for the browser always, false for never. Otherwise it starts for a page that is not whole without it. */
  render?: boolean;
  /** CSS. The page is rendered, and waited for until this matches. */
  waitFor?: string;
}

export interface Link {
  url: string;
  text: string;
  /** In lower case, such as `next` and `nofollow`. */
  rel: string[];
}

/** A heading and what follows it up to the next heading: a piece of a page to index or to quote. */
export interface Section {
  /** The headings above it, outermost first, ending with its own. Empty for text before the first heading. */
  path: string[];
  /** The fragment that leads a browser to it, with no `#`. Null where the page has none. */
  anchor: string | null;
  markdown: string;
  /** Of `markdown`. */
  hash: string;
}

/** The views of a Snapshot of any kind. Each throws UNREADABLE or TOO_LARGE only if the fault touches that view. */
export interface PageViews extends StructuredViews {
  title(snapshot: Snapshot): Promise<string | undefined>;
  markdown(snapshot: Snapshot, options?: ContentOptions): Promise<string>;
  text(snapshot: Snapshot, options?: ContentOptions): Promise<string>;
  /** A PDF has one for each page. */
  sections(snapshot: Snapshot, options?: ContentOptions): Promise<Section[]>;
  links(snapshot: Snapshot): Promise<Link[]>;
  pageCount(snapshot: Snapshot): Promise<number | undefined>;
  /** What the readers of HTML can read: a PDF as simple HTML, and any other text as it is. */
  readable(snapshot: Snapshot): Promise<Snapshot>;
  /** What the text of the page leaves out. */
  omissions(snapshot: Snapshot): Promise<Warning[]>;
}

/** Any page, as the `page` task reached it. */
export interface PageData {
  state: 'loaded';
  snapshot: Snapshot;
  /** When the site last confirmed it. Later than the Snapshot's time after a "not modified". */
  fetchedAt: number;
  /** The page is an empty shell, and this kept the browser from filling it. */
  unrendered?: Failure;
  /** The site is down, and this is what was last read. */
  stale?: boolean;
  runId?: string;
}

export interface SearchHit {
  url: string;
  title: string;
  snippet: string | null;
  /** `searxng`, or the engine whose page gave it. */
  engine: string;
}

export interface SearchResult {
  hits: SearchHit[];
  warnings: Warning[];
}

export type PageResult = Loaded<PageData>;
