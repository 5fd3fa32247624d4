/** The parts of a list that are not fields. No field can have these names. */
export const PARTS = { rows: '*rows', paging: '*paging' } as const;

/**
 * Every sign that a site has changed, and whether the reading may be served when no repair comes of it: never,
 * once remembered pages have shown that the site is as it was, or always.
 */
export const SIGNS = {
  /** Nothing could be read. */
  failed: 'always',
  /** An optional value is gone, and there is new markup that could hold it. */
  vanished: 'if unchanged',
  /** An optional value is gone from a page that had it, and nothing has come in its place. */
  removed: 'always',
  mislabelled: 'never',
  /** Two fields have each other's values. */
  swapped: 'if unchanged',
  /** A selector matches in another part of the page. */
  displaced: 'always',
  /** Learned rules answered by vote, on a template that is not theirs. */
  redesigned: 'always',
} as const;

export interface Sign {
  kind: keyof typeof SIGNS;
  why: string;
}

/** By field or part. */
export type Signs = Map<string, Sign>;
