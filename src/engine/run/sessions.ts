import { LRUCache } from 'lru-cache';
import type { SitegraphError } from '../../contracts/failure.js';
import { createSlots, type Slots } from '../../contracts/slots.js';
import type { Backoff } from '../knowledge/backoff.js';
import type { Verdict } from '../web/login/probe.js';

/** What this process has seen of one revision of a profile. Times are those of `performance.now()`. */
export interface SessionNotes {
  /** The last look at the site, and when it began. */
  verdict?: Verdict & { session: string; at: number };
  /** The last login that failed, and when it ended. One that sent the password and came to nothing waits. */
  failure?: { error: SitegraphError; at: number; backoff?: Backoff };
  /** A page that showed `signedIn` over plain HTTP. */
  proofUrl?: string;
  /** A session that the site has turned away. */
  dead?: string;
  /** A login that did not get its reach through, so that another would not either. */
  futile?: { session: string; backoff: Backoff };
}

export interface Sessions {
  /** By a profile's revision. */
  notes: LRUCache<string, SessionNotes>;
  /** One look at a site at a time, for each. */
  probes: Slots;
}

export function createSessions(): Sessions {
  return { notes: new LRUCache({ max: 10_000 }), probes: createSlots() };
}
