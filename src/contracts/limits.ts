const MB = 1024 * 1024;

/** Past one of these, the answer is a quick refusal. docs/limits.md lists them for users. */
export const LIMITS = {
  rowsPerQuery: 1000,
  replyBytes: 32 * MB,
  redirects: 10,
  /** From the request to the last byte of the reply. */
  fetchMs: 30_000,
  runMs: 600_000,
  /** The longest Retry-After that is waited out, unless the caller's maxMs allows more. */
  retryAfterMs: 30_000,
  htmlDepth: 2000,
  pdfBytes: 32 * MB,
  pdfPages: 1000,
} as const;
