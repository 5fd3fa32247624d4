import type { Corpora, Predictions, Scores } from './corpora.js';

/** What a set is given to work with. */
export interface Run {
  corpora: Corpora;
  /**
   * Whether this family is to be read: an open one unless the sealed ones were asked for, and in a quick run only a
   * sample. If so, the judge now answers with forests that never saw it.
   */
  enter(family: string): boolean;
  /** Prints a miss and its reason, if misses were asked for. Those of sealed families never are. */
  miss(line: string): void;
  /** The `data` of a GraphQL query, from a gateway that has no sources and may reach loopback alone. */
  query<Data>(document: string, variables?: Record<string, unknown>): Promise<Data>;
  /** Prints a line under the set's scores. */
  note(line: string): void;
}

/** A file in sets/ exports one of these as its default, or an array of them. */
export interface EvalSet {
  /** The set's folder among the corpora, and its name on the command line. */
  name: string;
  /** Predictions by case id, for the corpora's own scorer. */
  predict(run: Run): Promise<Predictions>;
  /** Replaces that scorer, for a set that it does not know. */
  score?(predictions: Predictions, run: Run): Scores;
}
