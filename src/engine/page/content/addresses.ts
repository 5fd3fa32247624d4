import type { Element } from '../dom.js';

const SCHEMES = new Set(['http:', 'https:', 'mailto:', 'tel:', 'ftp:']);
/** Where lazy loaders keep the real address, while `src` holds a placeholder. */
const IMAGE_ATTRIBUTES = ['data-src', 'data-lazy-src', 'data-original', 'src'];

/** The whole address, unless it is broken or is one that nobody should be handed, such as `javascript:`. */
export function absolute(reference: string, baseUrl: string): string | undefined {
  const url = URL.parse(reference, baseUrl);
  return url && SCHEMES.has(url.protocol) ? url.href : undefined;
}

/** Undefined for tracking pixels, for avatars, and for images that have no address. */
export function imageAddressOf({ attribs }: Element): string | undefined {
  if (/^[01]$/.test(attribs.width ?? '') || /^[01]$/.test(attribs.height ?? '')) return undefined;
  if (/\b(?:gr)?avatar\b/i.test(attribs.class ?? '')) return undefined;
  for (const name of IMAGE_ATTRIBUTES) {
    const address = attribs[name]?.trim();
    if (address && !address.startsWith('data:')) return address;
  }
  const first = (attribs['data-srcset'] ?? attribs.srcset)?.trim().split(/,?\s+/)[0];
  return first && !first.startsWith('data:') ? first : undefined;
}
