import { Buffer, isAscii, isUtf8 } from 'node:buffer';
import { createRequire } from 'node:module';

/** Decoding is synchronous, and most pages are UTF-8, so the other encodings' tables are required on first use. */
const require = createRequire(import.meta.url);
const sniffer = (): typeof import('encoding-sniffer') => require('encoding-sniffer');

const UTF8_LABEL = /^utf-?8$/i;
/** Browsers look at 1,024 bytes first, but start again for a declaration further into the head. */
const DECLARATION_BYTES = 64 * 1024;

export interface Decoded {
  text: string;
  /** The encoding's standard name, in lower case. */
  encoding: string;
}

/** By byte-order mark, then the header's charset, then the markup's own declaration, then the bytes themselves. */
export function decodeText(bytes: Uint8Array, charset: string | undefined, isMarkup: boolean): Decoded {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  if ((UTF8_LABEL.test(charset ?? '') || (!charset && !isMarkup)) && isUtf8(buffer)) return utf8(buffer);
  const fallback = isUtf8(buffer) && !isAscii(buffer) ? 'utf-8' : 'windows-1252';
  const options = {
    transportLayerEncodingLabel: charset,
    defaultEncoding: fallback,
    maxBytes: isMarkup ? DECLARATION_BYTES : 3,
  };
  const encoding = sniffer().getEncoding(buffer, options).toLowerCase();
  return encoding === 'utf-8' ? utf8(buffer) : { encoding, text: sniffer().decodeBuffer(buffer, options) };
}

function utf8(buffer: Buffer): Decoded {
  const start = buffer[0] === 0xef && buffer[1] === 0xbb && buffer[2] === 0xbf ? 3 : 0;
  return { text: buffer.toString('utf8', start), encoding: 'utf-8' };
}
