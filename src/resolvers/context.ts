import type { Services } from '../contracts/services.js';
import { Reply } from './reply.js';

/** What every resolver of one operation is given. */
export interface Context {
  services: Services;
  reply: Reply;
}

export function createContext(services: Services): Context {
  return { services, reply: new Reply() };
}

/** Arguments less those that the caller left out or set to null, which GraphQL lets mean the same. */
export function given<Args extends object>(args: Args): { [Name in keyof Args]?: NonNullable<Args[Name]> } {
  return Object.fromEntries(Object.entries(args).filter(([, value]) => value !== null && value !== undefined)) as never;
}
