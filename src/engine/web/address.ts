import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';

export type AddressKind = 'public' | 'loopback' | 'private';

const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3');
const NAT64 = ipaddr.parseCIDR('64:ff9b::/96');
/** Azure serves its machines' configuration from this address, which lies in public space. */
const PLATFORM_ADDRESSES = new Set(['168.63.129.16']);

/** Public means routable on the internet. Whatever is special, reserved or not an address at all is private. */
export function classifyAddress(address: string): AddressKind {
  const bare = unbracket(address);
  if (!ipaddr.isValid(bare)) return 'private';
  const parsed = ipaddr.process(bare);
  if (parsed.range() === 'loopback') return 'loopback';
  if (parsed instanceof ipaddr.IPv6) {
    // On an IPv6-only network, every IPv4 site is reached through this prefix.
    if (parsed.match(NAT64))
      return classifyAddress(parsed.toByteArray().slice(12).join('.')) === 'public' ? 'public' : 'private';
    if (!parsed.match(GLOBAL_IPV6)) return 'private';
  }
  return parsed.range() === 'unicast' && !PLATFORM_ADDRESSES.has(parsed.toString()) ? 'public' : 'private';
}

/** What a URL's hostname says by itself. Undefined for a name that must be resolved first. */
export function classifyHostname(hostname: string): AddressKind | undefined {
  if (isIP(unbracket(hostname))) return classifyAddress(hostname);
  return /(^|\.)localhost\.?$/.test(hostname) ? 'loopback' : undefined;
}

export function unbracket(hostname: string): string {
  return hostname.startsWith('[') ? hostname.slice(1, -1) : hostname;
}

/** A test for addresses within a range such as `10.0.0.0/8`. Undefined when the text is no range. */
export function rangeTest(range: string): ((address: string) => boolean) | undefined {
  if (!ipaddr.isValidCIDR(range)) return undefined;
  const [base, bits] = ipaddr.parseCIDR(range);
  return (address) => {
    const bare = unbracket(address);
    if (!isIP(bare)) return false;
    const parsed = ipaddr.process(bare);
    return parsed.kind() === base.kind() && parsed.match(base, bits);
  };
}
