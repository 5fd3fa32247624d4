import type { Dataset, DatasetReads, DatasetRow } from './dataset.js';
import type { Json } from './json.js';

/** A row as it stands in the store. */
export interface KeptRow extends DatasetRow {
  id: string;
  /** Of its latest change, and of the one that added it. */
  seq: number;
  place: number;
  /** The number of the last sync that saw it. */
  seen: number;
  /** A digest of what its list showed of it. */
  mark: string;
  group: string;
  isWhole: boolean;
}

export interface RowUpdate {
  row: DatasetRow;
  old?: KeptRow;
  isChanged: boolean;
  mark: string;
  /** All of its values were read. */
  isWhole: boolean;
}

/** A group is the rows of one source under one profile. Each method keeps the dataset's `seq` and `count` right. */
export interface RowWriter {
  get(keys: Json[]): Promise<(KeptRow | undefined)[]>;
  /** Stores the rows as seen, each with its change if it has one. */
  put(group: string, seen: number, rows: RowUpdate[]): Promise<void>;
  /** Notes the rows with these marks as seen. */
  touch(marks: string[], seen: number): Promise<void>;
  /** Removes some of the rows that no sync has seen from `since` on, in order of id, and gives their ids. */
  removeUnseen(group: string, since: number, after: string, limit: number): Promise<string[]>;
}

export interface DatasetStore extends DatasetReads {
  create(dataset: Dataset): Promise<void>;
  /**
   * One transaction, in which no other process changes the dataset. `work` may change the document that it is given,
   * and may use the store through `rows` alone. Undefined if the dataset has been removed.
   */
  update<Result>(
    dataset: Pick<Dataset, 'name' | 'id'>,
    work: (current: Dataset, rows: RowWriter) => Result | Promise<Result>,
  ): Promise<Result | undefined>;
  remove(dataset: Dataset): Promise<void>;
  /** The rows that have one of these marks. */
  marked(dataset: Dataset, marks: string[]): Promise<{ mark: string; seen: number; isWhole: boolean }[]>;
  /** How many rows each group has, by the sync that last saw them. */
  census(dataset: Dataset): Promise<{ group: string; seen: number; count: number }[]>;
  /** Deletes the history from before this time, and makes the rest ready to be asked. */
  tidy(dataset: Dataset, before: number): Promise<void>;
}
