import { hash, timingSafeEqual } from 'node:crypto';
import { SitegraphError } from '../contracts/failure.js';
import type { Settings } from '../contracts/settings.js';

const LOOPBACK = /^(localhost|127(\.\d{1,3}){3}|\[?::1\]?)$/i;

/** A gateway holds logins and fetches what callers choose, so it is never open to the network without a key. */
export function checkExposure({ host, apiKey }: Pick<Settings, 'host' | 'apiKey'>): void {
  if (LOOPBACK.test(host) || apiKey) return;
  throw new SitegraphError('BAD_INPUT', `Listening on ${host} would let anyone on the network use the gateway.`, {
    hint: 'Set --api-key, or keep --host 127.0.0.1.',
  });
}

export function isAuthorized(authorization: unknown, apiKey: string | undefined): boolean {
  if (apiKey === undefined) return true;
  const [, given = ''] = /^Bearer\s+(.+)$/i.exec(String(authorization)) ?? [];
  return timingSafeEqual(hash('sha256', given, 'buffer'), hash('sha256', apiKey, 'buffer'));
}
