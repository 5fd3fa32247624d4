import { Buffer, isAscii, isUtf8, transcode } from 'node:buffer';
import { createRequire } from 'node:module';
import type { Snapshot } from '../../contracts/snapshot.js';

/** Decoding is synchronous, and most pages are UTF-8, so the other encodings' tables are required on first use. */
const require = createRequire(import.meta.url);

/** Browsers look at 1,024 bytes first, but start again for a declaration further into the head. */
const DECLARATION_BYTES = 64 * 1024;
const BOM_BYTES = 3;
/** No page can declare this: it is read as windows-1252. So it shows that the sniffer found nothing. */
const UNDECLARED = 'x-user-defined';

/** The encodings in use on the web, by jschardet's names, each with its WHATWG label. */
const GUESSABLE: Record<string, string> = {
  ...Object.fromEntries('utf-8 koi8-r euc-jp iso-2022-jp gb18030 big5'.split(' ').map((name) => [name, name])),
  ...Object.fromEntries([...'01234567'].map((digit) => [`windows-125${digit}`, `windows-125${digit}`])),
  cp932: 'shift_jis',
  cp949: 'euc-kr',
  cp874: 'windows-874',
};
const LEAST_CONFIDENCE = 0.1;
/** A few accents fit any Latin code page, so as in browsers the language chooses, and windows-1252 is what is left. */
const LATIN: [language: RegExp, encoding: string][] = [
  [/<html[^>]*\slang=["']?(?:pl|cs|sk|hu|sl|hr|ro|bs)\b/i, 'windows-1250'],
  [/<html[^>]*\slang=["']?(?:tr|az)\b/i, 'windows-1254'],
  [/<html[^>]*\slang=["']?(?:lt|lv|et)\b/i, 'windows-1257'],
];
const SAMPLE_BYTES = 2 ** 20;
const LONG_ASCII = /([\t-~]{8})[\t-~]{16,}([\t-~]{8})/g;

type Decoded = Pick<Snapshot, 'body' | 'encoding'>;

/** By byte-order mark, then the header's charset, then the markup's own declaration, then the bytes themselves. */
export function decodeText(buffer: Buffer, charset: string | undefined, isMarkup: boolean): Decoded {
  if (isPlainlyUtf8(buffer, charset)) return { body: utf8(buffer) };
  const { getEncoding, decodeBuffer }: typeof import('encoding-sniffer') = require('encoding-sniffer');
  // A tag that is never closed declares nothing.
  const maxBytes = Math.max(BOM_BYTES, isMarkup ? buffer.lastIndexOf('>', DECLARATION_BYTES) + 1 : 0);
  const declared = getEncoding(buffer, { transportLayerEncodingLabel: charset, defaultEncoding: UNDECLARED, maxBytes });
  const encoding = declared === UNDECLARED ? guessEncoding(buffer) : declared.toLowerCase();
  if (encoding === 'utf-8') return { body: utf8(buffer) };
  return { body: decodeBuffer(buffer, { userEncoding: encoding }), ...(!encoding.startsWith('utf') && { encoding }) };
}

/** Bytes as text. `charset` may be any that mail uses, such as `cp850`; with none, or an unknown one, the bytes decide. */
export function decodeBytes(bytes: Uint8Array, charset = ''): string {
  const iconv: typeof import('iconv-lite') = require('iconv-lite');
  const buffer = Buffer.from(bytes);
  // On the web, and in most mail, these names stand for windows-1252.
  const name = charset.replace(/^(?:iso-?8859-1|latin1|(?:us-)?ascii)$/i, 'windows-1252');
  return iconv.encodingExists(name) ? iconv.decode(buffer, name) : decodeText(buffer, charset || undefined, false).body;
}

/** Text as a form sends it. A character that the encoding lacks becomes a character reference, as in browsers. */
export function encodeText(text: string, encoding = 'utf-8'): Buffer {
  if (/^utf/i.test(encoding)) return Buffer.from(text);
  const iconv: typeof import('iconv-lite') = require('iconv-lite');
  if (!iconv.encodingExists(encoding)) return Buffer.from(text);
  const name = encoding.replace(/^iso-?8859-1$/i, 'windows-1252');
  const kept = (sign: string): string =>
    iconv.decode(iconv.encode(sign, name), name) === sign ? sign : `&#${sign.codePointAt(0)};`;
  return iconv.encode(text.replace(/\P{ASCII}/gu, kept), name);
}

function guessEncoding(buffer: Buffer): string {
  // A few stray bytes leave it UTF-8.
  const wide = buffer.toString('utf8', 0, SAMPLE_BYTES).replace(/\p{ASCII}+/gu, '');
  if (wide && wide.replace(/[^\ufffd]/g, '').length * 3 <= wide.length) return 'utf-8';
  const { detect }: typeof import('jschardet') = require('jschardet');
  // Markup and scripts are plain ASCII, and would drown the text.
  const text = isAscii(buffer)
    ? buffer
    : Buffer.from(buffer.toString('latin1', 0, SAMPLE_BYTES).replace(LONG_ASCII, '$1 $2'), 'latin1');
  const { encoding, confidence } = detect(text, { detectEncodings: Object.keys(GUESSABLE) });
  const guess = confidence >= LEAST_CONFIDENCE ? GUESSABLE[encoding?.toLowerCase() ?? ''] : undefined;
  if (guess && !/^windows-125[0247]$/.test(guess)) return guess;
  return LATIN.find(([language]) => language.test(buffer.toString('latin1', 0, 1024)))?.[1] ?? guess ?? 'windows-1252';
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
