import { type GraphQLResolveInfo, responsePathAsArray } from 'graphql';
import type { Failure, Warning } from '../contracts/failure.js';
import type { Json } from '../contracts/json.js';
import type { Policy } from '../contracts/run.js';

/** How a document is executed when its lists are read to their ends. A list's field then only hands over its reader. */
export interface Whole {
  take(info: GraphQLResolveInfo, list: WholeList): void;
  /** The rows are kept, so a null that a query would give with a warning must fail. */
  isKept?: boolean;
  /** The policy to use in place of the document's. */
  policy?(asked: Policy): Policy;
  lane?: string;
  /** Hears of each value that is given with a warning, where the reply has each warning once. */
  warned?(path: (string | number)[], warning: Warning): void;
}

export interface WholeList {
  /** Gives the rows after a position, a page at a time. Throws if it fails before the first. */
  read(after: Json | undefined, take: (rows: Listed[]) => Promise<void>): Promise<Ending>;
}

/** A row that a list has given, before any of its selection is resolved. */
export interface Listed {
  /** The parent value of its fields. */
  node: unknown;
  /** Its entity's key. */
  key?: Json;
  /** All that the list shows of it. */
  shown(): Json;
  /** Holds only until `take` resolves. */
  position?(): Json;
}

export interface Ending {
  failures: Failure[];
  warnings: Warning[];
  /** Why the list may have rows that were not given, though nothing failed. */
  doubt?: string;
}

export function isWithinRow({ path }: GraphQLResolveInfo): boolean {
  return responsePathAsArray(path).some((step) => typeof step === 'number');
}
