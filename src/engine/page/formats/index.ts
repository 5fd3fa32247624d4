// Files that are not HTML, each written as simple HTML, so that every view and reader works on it.
import { escapeText } from 'entities/escape';
import { SitegraphError } from '../../../contracts/failure.js';
import { mediaTypeOf } from '../../../contracts/media-type.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { documentOf, isElement, memoize } from '../dom.js';
import { isCutShort } from '../html/xml.js';
import type { Written } from './sheet.js';

export type Format = 'csv' | 'docx' | 'xlsx' | 'feed';

const CSV_TYPE = /csv$|separated-values$|ms-excel$/;
const CSV_NAME = /\.[ct]sv(?:$|["';?#&\s])|[?&](?:format|output)=[ct]sv\b/i;
/** `PK\x03\x04` in base64. */
const ZIP = 'UEsDB';

const WRITERS: Record<Format, (snapshot: Snapshot) => Promise<Written>> = {
  csv: async (snapshot) => (await import('./csv.js')).csvAsHtml(snapshot),
  docx: async (snapshot) => (await import('./office.js')).wordAsHtml(snapshot),
  xlsx: async (snapshot) => (await import('./office.js')).workbookAsHtml(snapshot),
  feed: async (snapshot) => (await import('./feed.js')).feedAsHtml(snapshot),
};

export const formatOf = memoize(({ kind, body, url, headers }: Snapshot): Format | undefined => {
  if (kind === 'xml')
    return /<(?:rss|feed|rdf:RDF[^>]*purl\.org\/rss[^>]*)[\s>]/.test(body.slice(0, 4096)) ? 'feed' : undefined;
  if (kind === 'binary' && body.startsWith(ZIP)) {
    const bytes = Buffer.from(body, 'base64');
    return bytes.includes('xl/workbook.xml') ? 'xlsx' : bytes.includes('word/document') ? 'docx' : undefined;
  }
  if (kind !== 'text' && kind !== 'html') return undefined;
  const isNamed = CSV_NAME.test(url) || CSV_NAME.test(headers['content-disposition'] ?? '');
  // A script that sets no type sends its CSV as HTML.
  if (kind === 'html') return isNamed && !/<\/?[a-z!][^<>]*>/i.test(body.slice(0, 4096)) ? 'csv' : undefined;
  return isNamed || CSV_TYPE.test(mediaTypeOf(headers['content-type']).type) ? 'csv' : undefined;
});

/** Throws UNREADABLE or TOO_LARGE, naming the cause. */
export async function formatAsHtml(snapshot: Snapshot): Promise<Snapshot> {
  checkXml(snapshot);
  const format = formatOf(snapshot) as Format;
  const { html, title = '', warnings = [] } = await WRITERS[format](snapshot);
  const { encoding: _, ...rest } = snapshot;
  return {
    ...rest,
    kind: 'html',
    body: `<!doctype html>\n<title>${escapeText(title)}</title>\n${html}`,
    ...(format === 'csv' && { original: snapshot.body }),
    warnings: [...(snapshot.warnings ?? []), ...warnings],
  };
}

/** Throws for XML that stops before its end. */
export function checkXml(snapshot: Snapshot): void {
  if (snapshot.kind !== 'xml' || !isCutShort(snapshot.body, documentOf(snapshot))) return;
  const root = documentOf(snapshot).children.find(isElement)?.name;
  throw new SitegraphError('UNREADABLE', `The XML at ${snapshot.url} is truncated: it stops before </${root}>.`, {
    hint: 'Fetch it again with maxAgeSeconds: 0. If it is the same, the copy on the site is incomplete.',
  });
}
