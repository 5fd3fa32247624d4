import { isIPv6 } from 'node:net';
import { entryOf } from '../../contracts/entry-of.js';
import { SitegraphError } from '../../contracts/failure.js';
import { rangeTest } from './address.js';

export interface HostList {
  has(url: URL): boolean;
  /** Whether one of the list's ranges holds an address that a name resolved to. */
  covers(address: string): boolean;
}

export function portOf(url: URL): number {
  return Number(url.port) || (url.protocol === 'https:' ? 443 : 80);
}

/** Entries are `host`, `host:port`, `*.domain`, an origin, or a range such as `10.0.0.0/8`. */
export function hostList(entries: readonly string[]): HostList {
  const written = entries.map((entry) => entry.trim()).filter(Boolean);
  const ranges = written.flatMap((entry) => rangeTest(entry) ?? []);
  const names = written.filter((entry) => !rangeTest(entry)).map(hostTest);
  const covers = (address: string): boolean => ranges.some((holds) => holds(address));
  return { covers, has: (url) => names.some((matches) => matches(url)) || covers(url.hostname) };
}

const lists = new WeakMap<readonly string[], HostList>();

/** Whether the address is on one of a source's own hosts. */
export function isAmong(url: URL, hosts: readonly string[]): boolean {
  return entryOf(lists, hosts, () => hostList(hosts)).has(url);
}

function hostTest(entry: string): (url: URL) => boolean {
  if (entry === '*') return () => true;
  const wildcard = entry.startsWith('*.');
  const authority = isIPv6(entry) ? `[${entry}]` : entry.replace(/^\*\.|^https?:\/\//i, '').replace(/\/$/, '');
  if (/[/?#@*]/.test(authority) || !URL.canParse(`http://${authority}`)) {
    throw new SitegraphError('BAD_INPUT', `"${entry}" is not a host.`, {
      hint: 'Write a host as example.com, example.com:8080, *.example.com or 10.0.0.0/8.',
    });
  }
  // The URL parser gives every spelling of a name or an address one form.
  const name = withoutRootDot(new URL(`http://${authority}`).hostname);
  const port = Number(/:(\d+)$/.exec(authority)?.[1]);
  return (url) => {
    const hostname = withoutRootDot(url.hostname);
    return (wildcard ? hostname.endsWith(`.${name}`) : hostname === name) && (!port || port === portOf(url));
  };
}

function withoutRootDot(hostname: string): string {
  return hostname.endsWith('.') ? hostname.slice(0, -1) : hostname;
}
