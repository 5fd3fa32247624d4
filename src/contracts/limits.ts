const MB = 1024 * 1024;

/** Past one of these, the answer is a quick refusal. docs/limits.md lists them for users. */
export const LIMITS = {
  requestBytes: 32 * MB,
  queryTokens: 50_000,
  /** Of brackets, in selections and in values alike. */
  queryNesting: 200,
  queryDepth: 30,
  /** With fragments spread. */
  queryFields: 3000,
  /** The most values that a query could give, by its lists' `first`. */
  queryValues: 1_000_000,
  rowsPerQuery: 1000,
  /** Of a list within a row, when lists are read to their ends. */
  innerRows: 10_000,
  /** In a dataset's rows, with nested objects laid flat. */
  datasetColumns: 500,
  /** In one filter of `stored`. */
  filterValues: 10_000,
  /** In one search of the runs. */
  searchWords: 10,
  searchCharacters: 2000,
  queuedRuns: 10_000,
  /** Of the runs in one reply. */
  outputCharacters: 32 * MB,
  subscriptions: 1000,
  /** To send a request, or to take any of a reply. */
  slowCallerMs: 60_000,
  replyBytes: 32 * MB,
  /** A file is streamed, so it may be far larger than a page. */
  fileBytes: 1024 * MB,
  fileMs: 300_000,
  base64Bytes: 32 * MB,
  /** The height of a whole page's screenshot. */
  screenshotPixels: 16_000,
  redirects: 10,
  /** From the request to the last byte of the reply. */
  fetchMs: 30_000,
  runMs: 600_000,
  /** The longest Retry-After that is waited out, unless the caller's maxMs allows more. */
  retryAfterMs: 30_000,
  htmlDepth: 2000,
  /** For each view of a page that is read in another thread. */
  heavyPageMs: 60_000,
  heavyPageHeapMb: 1024,
  /** For a caller's pattern on one value. */
  patternMs: 500,
  /** Of a correction or an answer to a doubt, as JSON. */
  answerCharacters: 100_000,
  pdfBytes: 32 * MB,
  pdfPages: 1000,
  pdfMs: 30_000,
  /** Of a CSV file, or of all a workbook's sheets. */
  sheetCells: 500_000,
  /** The XML in a Word or Excel file, unpacked. */
  officeBytes: 64 * MB,
  /** The protocol's own. */
  sitemapBytes: 50 * MB,
} as const;
