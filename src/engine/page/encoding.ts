import { type Buffer, isAscii, isUtf8, transcode } from 'node:buffer';
import { createRequire } from 'node:module';
import { guessEncoding } from './encoding-guess.js';

/** Decoding is synchronous, and most pages are UTF-8, so the other encodings' tables are required on first use. */
const require = createRequire(import.meta.url);
const sniffer = (): typeof import('encoding-sniffer') => require('encoding-sniffer');

/** Browsers look at 1,024 bytes first, but start again for a declaration further into the head. */
const DECLARATION_BYTES = 64 * 1024;
const BOM_BYTES = 3;
/** No page can declare this: it is read as windows-1252. So it shows that the sniffer found nothing. */
const UNDECLARED = 'x-user-defined';

/** By byte-order mark, then the header's charset, then the markup's own declaration, then the bytes themselves. */
export function decodeText(buffer: Buffer, charset: string | undefined, isMarkup: boolean): string {
  if (isPlainlyUtf8(buffer, charset)) return utf8(buffer);
  const { getEncoding, decodeBuffer } = sniffer();
  const decode = (bytes: Buffer, userEncoding: string): string => decodeBuffer(bytes, { userEncoding });
  // A tag that is never closed declares nothing.
  const maxBytes = Math.max(BOM_BYTES, isMarkup ? buffer.lastIndexOf('>', DECLARATION_BYTES) + 1 : 0);
  const declared = getEncoding(buffer, { transportLayerEncodingLabel: charset, defaultEncoding: UNDECLARED, maxBytes });
  const encoding = declared === UNDECLARED ? guessEncoding(buffer, decode) : declared.toLowerCase();
  return encoding === 'utf-8' ? utf8(buffer) : decode(buffer, encoding);
}

function isPlainlyUtf8(buffer: Buffer, charset: string | undefined): boolean {
  if (!isUtf8(buffer)) return false;
  if (charset) return /^utf-?8$/i.test(charset);
  // UTF-16 and ISO-2022-JP are valid ASCII too.
  if (isAscii(buffer)) return !buffer.includes(0) && !buffer.includes(0x1b);
  const head = buffer.toString('latin1', 0, 1024);
  return /^\s*[[{]/.test(head) || /^utf-?8$/i.test(/charset=["']?([\w-]+)/i.exec(head)?.[1] ?? '');
}

function utf8(buffer: Buffer): string {
  const hasMark = buffer[0] === 0xef && buffer[1] === 0xbb && buffer[2] === 0xbf;
  const bytes = buffer.subarray(hasMark ? BOM_BYTES : 0);
  // Past the first character that is not ASCII, V8's own decoder is several times slower than this way round.
  return isAscii(bytes) || !isUtf8(bytes) ? bytes.toString() : transcode(bytes, 'utf8', 'utf16le').toString('utf16le');
}
