import type { Warning } from './failure.js';

/** Header names are in lower case. */
export type HeaderMap = Record<string, string>;

/** One request that a page's scripts made, and its reply. It can hold secrets: redact it before it is stored. */
export interface Exchange {
  method: string;
  url: string;
  requestHeaders: HeaderMap;
  requestBody?: string;
  status: number;
  responseHeaders: HeaderMap;
  /** Text replies only, under a size limit. */
  responseBody?: string;
}

/** What a visit saw, as plain JSON. Never change one: its parsed views are remembered by its identity. */
export interface Snapshot {
  /** After redirects. */
  url: string;
  status: number;
  headers: HeaderMap;
  /** Recognised by content as well as by the declared type. */
  kind: 'html' | 'json' | 'xml' | 'text' | 'pdf' | 'binary';
  /** Decoded text; base64 for `pdf` and `binary`. Rendered HTML has its open shadow roots and frames inlined. */
  body: string;
  /** The encoding that the page came in, unless that is Unicode. Its links' queries are sent in it. */
  encoding?: string;
  /** The text that `body` was made from, for a CSV file that is read as a table. */
  original?: string;
  /** Taken from a browser. */
  rendered: boolean;
  /** The browser still showed a spinner, a skeleton or the word. */
  saysLoading?: boolean;
  /** Stages or an agent led to it, so its address alone would show another page. */
  staged?: boolean;
  /** Epoch milliseconds. */
  fetchedAt: number;
  traffic?: Exchange[];
  /** What the visit could not see, such as a frame that did not load. */
  warnings?: Warning[];
}

/** A Snapshot of HTML that the caller already has. */
export function htmlSnapshot(url: string, html: string, fetchedAt: number = Date.now()): Snapshot {
  return { url, status: 200, headers: {}, kind: 'html', body: html, rendered: false, fetchedAt };
}
