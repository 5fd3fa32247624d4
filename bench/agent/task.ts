type Input = Record<string, string>;

export interface Task {
  name: string;
  url: string;
  objective: string;
  /** The fields of a read. A write has none. */
  output?: object;
  /** Two first inputs and five further ones. The data is changed before the last. */
  inputs: Input[];
  change(input: Input): unknown;
  /** For a read: its right answer now, from the application's own data. */
  answer?(input: Input): unknown;
  /** For a write: a line for each fact that it could add, and the one line that this input should add. */
  facts?(): Promise<string[]> | string[];
  adds?(input: Input): Promise<string> | string;
}

export interface Application {
  login: { url: string; signedIn: string };
  tasks: Task[];
}

/** What the lab says of a running site, and the folder that it keeps the site in. */
export interface Lab {
  base: string;
  folder: string;
  login: { username: string; password: string };
}

export const WORDS = ['loom', 'sundial', 'abacus', 'kite', 'easel', 'compass', 'teapot'];
