import type { Grant } from '../contracts/grant.js';
import { filterEntries } from '../contracts/json.js';
import type { Services } from '../contracts/services.js';
import { grantedServices } from './granted.js';
import { Reply } from './reply.js';
import type { Whole } from './whole.js';

/** What every resolver of one operation is given. */
export interface Context {
  services: Services;
  reply: Reply;
  /** The limits of the caller's key, if it has any. */
  grant?: Grant;
  /** The caller is this gateway's own console, on this machine. Nobody else may write to `sites/`. */
  isLocalConsole?: boolean;
  /** Set when the document's lists are read to their ends. */
  whole?: Whole;
}

export function createContext(services: Services, grant?: Grant): Context {
  return { services: grant ? grantedServices(services, grant) : services, reply: new Reply(), grant };
}

/** Arguments less those that the caller left out or set to null, which GraphQL lets mean the same. */
export function given<Args extends object>(args: Args): { [Name in keyof Args]?: NonNullable<Args[Name]> } {
  return filterEntries(args as Record<string, unknown>, (value) => value !== null && value !== undefined) as never;
}
