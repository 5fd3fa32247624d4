import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import { LRUCache } from 'lru-cache';
import type { Pacer } from '../../contracts/coordination.js';
import { SitegraphError } from '../../contracts/failure.js';
import type { Access, Pacing } from '../../contracts/web.js';
import { classifyAddress, classifyHostname } from './address.js';
import { hostList, isAmong } from './hosts.js';
import { createPace, type Pace } from './pace.js';

export interface GateSettings extends Pacing {
  /** Nothing else may be reached. These may be private. */
  onlyHosts?: string[];
  /** Private hosts that a caller's URL may reach. */
  allowPrivate?: string[];
  ignoreRobots?: boolean;
  /** An `http:` or `https:` proxy through which all traffic leaves, with its credentials if it needs any. */
  proxy?: string;
  /** Hosts that are reached without `proxy`. */
  noProxy?: string[];
  pacer: Pacer;
  /** The system's resolver unless given. */
  resolve?: (hostname: string) => Promise<LookupAddress[]>;
}

/** Leave to connect to one address. */
export interface Passage {
  url: URL;
  /** Someone entitled to named this host, so it may resolve to a private address. */
  trusted: boolean;
  proxy?: URL;
}

/** What a server needs of a client, beyond the standard. Browsers do all of these. */
export interface Quirks {
  /** Its replies break HTTP's syntax. */
  sloppy?: boolean;
  /** It speaks HTTP/2 alone. */
  http2?: boolean;
  /** The trusted roots, with the intermediate certificates that it does not send. */
  ca?: string[];
}

/** Decides where traffic may go, and when. HTTP and the browser's proxy both ask it. */
export interface Gate extends Pace {
  readonly ignoreRobots: boolean;
  /** By origin, for the few servers that have any. */
  readonly quirks: LRUCache<string, Quirks>;
  /** Judges all that can be judged without a lookup. Throws FORBIDDEN. */
  check(url: URL, access: Access): Passage;
  /** The addresses of a name that may be connected to. Connect to these, and never resolve the name again. */
  resolve(hostname: string, trusted: boolean): Promise<LookupAddress[]>;
}

export function createGate(settings: GateSettings): Gate {
  const only = settings.onlyHosts && hostList(settings.onlyHosts);
  const allowedPrivate = hostList(settings.allowPrivate ?? []);
  const direct = hostList(settings.noProxy ?? []);
  const proxy = settings.proxy ? parseProxy(settings.proxy) : undefined;
  const resolveName = settings.resolve ?? ((hostname) => lookup(hostname, { all: true }));

  return {
    ...createPace(settings, settings.pacer),
    ignoreRobots: settings.ignoreRobots ?? false,
    quirks: new LRUCache({ max: 1000, ttl: 3_600_000 }),

    check(url, access) {
      if (url.protocol !== 'http:' && url.protocol !== 'https:') {
        throw forbidden(`A ${url.protocol} address cannot be fetched.`, 'Give an http: or https: address.');
      }
      if (only && !only.has(url)) {
        throw forbidden(
          `${url.host} is not among the hosts that this gateway may reach.`,
          `Add ${url.hostname} to --only-hosts.`,
        );
      }
      const own = isAmong(url, access.hosts);
      if (access.confined && !own) {
        throw forbidden(`${url.host} is not one of this source's hosts.`, "Add it to the source's `hosts`.");
      }
      const trusted = own || only !== undefined || allowedPrivate.has(url);
      if (!trusted && (classifyHostname(url.hostname) ?? 'public') !== 'public') throw privateHost(url.hostname);
      return { url, trusted, proxy: direct.has(url) ? undefined : proxy };
    },

    async resolve(hostname, trusted) {
      const addresses = await resolveName(hostname);
      if (trusted) return addresses;
      const allowed = addresses.filter(
        ({ address }) => classifyAddress(address) === 'public' || allowedPrivate.covers(address),
      );
      if (allowed.length === 0) throw privateHost(hostname);
      return allowed;
    },
  };
}

/** Throws FORBIDDEN for a caller's address that could never be reached. A name that does not resolve just now passes. */
export async function checkAddress(gate: Gate, address: string): Promise<void> {
  const { url, trusted } = gate.check(parseUrl(address), { hosts: [], robots: false });
  if (trusted || classifyHostname(url.hostname)) return;
  await gate.resolve(url.hostname, false).catch((error) => {
    if (error instanceof SitegraphError) throw error;
  });
}

/** Throws BAD_INPUT for text that is no absolute address. */
export function parseUrl(address: string): URL {
  try {
    return new URL(address);
  } catch {
    throw new SitegraphError('BAD_INPUT', `"${address.slice(0, 200)}" is not an address.`, {
      hint: 'Give a whole address, such as https://example.com/page.',
    });
  }
}

function forbidden(message: string, hint: string): SitegraphError {
  return new SitegraphError('FORBIDDEN', message, { hint });
}

function privateHost(hostname: string): SitegraphError {
  return forbidden(
    `${hostname} is on a private network.`,
    `To let callers reach it, pass --allow-private ${hostname}.`,
  );
}

export function parseProxy(address: string): URL {
  const whole = address.includes('://') ? address : `http://${address}`;
  if (/^https?:/i.test(whole) && URL.canParse(whole)) return new URL(whole);
  // The address may hold a password, so the message leaves it out.
  throw new SitegraphError('BAD_INPUT', 'The outbound proxy is not an http: or https: address.', {
    hint: 'Write it as http://host:port or http://user:password@host:port.',
  });
}
