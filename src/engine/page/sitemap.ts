import { Buffer } from 'node:buffer';
import { gunzipSync } from 'node:zlib';
import { decodeXML } from 'entities';
import { SitegraphError } from '../../contracts/failure.js';
import { LIMITS } from '../../contracts/limits.js';
import type { Snapshot } from '../../contracts/snapshot.js';

export interface Sitemap {
  pages: string[];
  /** Further sitemaps, when this one is an index. */
  sitemaps: string[];
}

const ROOT = /<(\w+:)?(urlset|sitemapindex)[\s>]/;

/** The addresses in a sitemap: XML or a plain list, gzipped or not. Undefined for anything else, such as an app's shell. */
export function sitemapOf(snapshot: Snapshot): Sitemap | undefined {
  // gzip's signature, in base64.
  if (snapshot.kind === 'binary' && !snapshot.body.startsWith('H4s')) return undefined;
  const text = snapshot.kind === 'binary' ? unzipped(snapshot) : snapshot.body;
  const root = ROOT.exec(text.slice(0, 4096));
  const whole = (addresses: string[]): string[] =>
    addresses.flatMap((address) => URL.parse(address, snapshot.url)?.href ?? []).filter((url) => /^https?:/.test(url));
  if (!root) {
    const lines = text.trim().split(/\s*[\r\n]\s*/);
    return /^https?:\/\//.test(lines[0] ?? '') ? { pages: whole(lines), sitemaps: [] } : undefined;
  }
  // Only the root's own prefix, since <image:loc> and <video:loc> are not pages.
  const location = new RegExp(`<${root[1] ?? ''}loc>\\s*(?:<!\\[CDATA\\[([^\\]]*)\\]\\]>|([^<]*))`, 'g');
  const found = [...text.matchAll(location)].map(([, raw, escaped = '']) => (raw ?? decodeXML(escaped)).trim());
  const addresses = whole(found.filter(Boolean));
  return root[2] === 'urlset' ? { pages: addresses, sitemaps: [] } : { pages: [], sitemaps: addresses };
}

function unzipped({ body, url }: Snapshot): string {
  try {
    return gunzipSync(Buffer.from(body, 'base64'), { maxOutputLength: LIMITS.sitemapBytes }).toString();
  } catch {
    throw new SitegraphError('UNREADABLE', `${url} is damaged, or unpacks to more than 50 MB.`);
  }
}
