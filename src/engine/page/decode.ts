import { Buffer } from 'node:buffer';
import { parsedJson } from '../../contracts/json.js';
import { mediaTypeOf } from '../../contracts/media-type.js';
import type { Snapshot } from '../../contracts/snapshot.js';
import type { WebReply } from '../../contracts/web.js';
import { decodeText } from './encoding.js';

const HEAD_BYTES = 1024;
const TEXT_TYPE = /^text\/|[/+](?:json|xml)$|javascript|ndjson|yaml|x-www-form-urlencoded/;
/** Formats whose first bytes could pass for text. */
const SIGNATURES = ['\x89PNG', 'GIF87a', 'GIF89a', '\xff\xd8\xff', 'PK\x03\x04', '\x1f\x8b', 'wOFF', 'wOF2', '\x7fELF'];
// biome-ignore lint/suspicious/noControlCharactersInRegex: text has none of these
const CONTROL = /[\x00-\x08\x0b\x0e-\x1a\x1c-\x1f]/g;
const WIDE_TEXT = /^(?:\xff\xfe|\xfe\xff)/;
const PROLOG = /^(?:\s|<\?[^>]*>|<!--.*?-->)*/s;
const HTML_DOCUMENT = /^<(?:!doctype html|html|head|body)[\s>]/i;
const HTML_FRAGMENT =
  /^<(?:title|meta|link|script|style|div|p|h[1-6]|table|ul|ol|li|a|b|br|span|main|article|section|form)[\s>/]/i;

/** A reply as text of a known kind. Servers often declare the wrong type, so the content has a say. */
export function snapshotOf({ url, status, headers, bytes, fetchedAt }: WebReply): Snapshot {
  return { url, status, headers, ...contentOf(bytes, headers['content-type'] ?? ''), rendered: false, fetchedAt };
}

function contentOf(bytes: Uint8Array, contentType: string): Pick<Snapshot, 'kind' | 'body' | 'encoding'> {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const { type, charset } = mediaTypeOf(contentType);
  const head = buffer.toString('latin1', 0, HEAD_BYTES);
  if (isPdf(head, type)) return { kind: 'pdf', body: buffer.toString('base64') };
  if (isBinary(head, type, charset)) return { kind: 'binary', body: buffer.toString('base64') };
  const text = decodeText(buffer, charset, /html|xml/.test(type) || /^\s*</.test(head));
  return { kind: kindOf(text.body, type), ...text };
}

/** Readers allow some bytes before the signature. A text that merely mentions it is not a PDF. */
function isPdf(head: string, type: string): boolean {
  const at = head.search(/%PDF-\d/);
  return at >= 0 && (/^(?:\xef\xbb\xbf)?\s*$/.test(head.slice(0, at)) || !(TEXT_TYPE.test(type) || /^\s*</.test(head)));
}

function isBinary(head: string, type: string, charset: string | undefined): boolean {
  if (SIGNATURES.some((signature) => head.startsWith(signature))) return true;
  if (WIDE_TEXT.test(head) || /^(?:utf-?16|ucs-2|unicode)/i.test(charset ?? '') || /^\0?<\0/.test(head)) return false;
  const controls = head.match(CONTROL)?.length ?? 0;
  return controls > (TEXT_TYPE.test(type) ? 8 + head.length / 32 : 0);
}

function kindOf(text: string, type: string): Snapshot['kind'] {
  const start = text.slice(0, 4 * HEAD_BYTES);
  const declaredJson = /[/+]json$/.test(type);
  // A broken reply that claims to be JSON is still JSON, so that its reader reports the fault.
  if (/^\s*[[{]/.test(start) && (declaredJson || parsedJson(text) !== undefined)) return 'json';
  const markup = start.replace(PROLOG, '');
  if (HTML_DOCUMENT.test(markup)) return 'html';
  if (declaredJson)
    return parsedJson(text) !== undefined || !text.trim() ? 'json' : HTML_FRAGMENT.test(markup) ? 'html' : 'text';
  if (/^<(?:rss|feed|rdf:RDF|urlset|sitemapindex)[\s>]/.test(markup)) return 'xml';
  if (type.includes('html')) return 'html';
  if (/[/+]xml$/.test(type) || /^\s*<\?xml/.test(start)) return 'xml';
  return !type.startsWith('text/') && HTML_FRAGMENT.test(markup) ? 'html' : 'text';
}
