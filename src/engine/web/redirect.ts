import { SitegraphError } from '../../contracts/failure.js';
import { staysWithin } from '../../contracts/profile.js';
import type { HeaderMap } from '../../contracts/snapshot.js';
import { isAmong } from './hosts.js';

/** One request of a chain of redirects. */
export interface Hop {
  url: URL;
  method: string;
  /** The caller's own. */
  headers: HeaderMap;
  body?: string | Uint8Array;
}

const REDIRECTS = new Set([301, 302, 303, 307, 308]);

/** Any other header could be a credential, whatever its name. */
const HARMLESS_HEADERS = new Set(['accept', 'accept-language', 'user-agent', 'content-type', 'range']);

/** The request that a reply sends us on to; undefined when the reply is final. */
export function nextHop(hop: Hop, reply: { status: number; headers: HeaderMap }, ownHosts: string[]): Hop | undefined {
  const {
    status,
    headers: { location },
  } = reply;
  if (!REDIRECTS.has(status) || !location) return undefined;
  const url = targetOf(location, hop.url);
  const becomesGet = status === 303 ? hop.method !== 'HEAD' : status <= 302 && hop.method === 'POST';
  const body = becomesGet ? undefined : hop.body;
  const leaves = !staysWithin(hop.url, url);
  if (leaves && body?.length && !isAmong(url, ownHosts)) {
    const message = `${hop.url.origin} asked for the request's body to be sent on to ${url.origin}.`;
    throw new SitegraphError('FORBIDDEN', message, {
      hint: `If that site should have it, add ${url.host} to the source's \`hosts\`.`,
    });
  }
  const kept = Object.entries(hop.headers).filter(
    ([name]) => (!leaves || HARMLESS_HEADERS.has(name)) && !(becomesGet && name.startsWith('content-')),
  );
  return { url, method: becomesGet ? 'GET' : hop.method, headers: Object.fromEntries(kept), body };
}

function targetOf(location: string, from: URL): URL {
  // Headers arrive as Latin-1, one character a byte; browsers pass such bytes on as they are.
  const escaped = location.replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`);
  if (!URL.canParse(escaped, from)) {
    throw new SitegraphError(
      'NETWORK',
      `${from.origin}${from.pathname} redirects to something that is not an address.`,
    );
  }
  const url = new URL(escaped, from);
  url.hash ||= from.hash;
  url.username = '';
  url.password = '';
  return url;
}
