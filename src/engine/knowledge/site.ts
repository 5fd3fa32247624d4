import type { Site } from '../../contracts/knowledge.js';
import type { Run } from '../run/run.js';

export function siteOf(run: Run, address: string): Site {
  return { origin: address, profile: run.request.profile };
}

const origins = new Map<string, string>();
const MOST_ORIGINS = 1000;

/** The key under which a site's knowledge is stored. Any address on the site will do for its origin. */
export function siteKey({ origin: address, profile }: Site): string {
  if (!origins.has(address)) {
    if (origins.size >= MOST_ORIGINS) origins.clear();
    origins.set(address, new URL(address).origin);
  }
  return `${origins.get(address)} ${encodeURIComponent(profile ?? '')} `;
}
