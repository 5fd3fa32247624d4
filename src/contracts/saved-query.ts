export interface SavedQuery {
  name: string;
  document: string;
}

export interface SavedQueries {
  get(name: string): Promise<SavedQuery | undefined>;
  put(query: SavedQuery): Promise<void>;
  /** In order of name. */
  list(): Promise<SavedQuery[]>;
  remove(name: string): Promise<boolean>;
}
