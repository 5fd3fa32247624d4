import { pipeline, Readable, type Transform } from 'node:stream';
import { setImmediate as breathe } from 'node:timers/promises';
import { createBrotliDecompress, createGunzip, createInflate, createInflateRaw, inflateRawSync } from 'node:zlib';
import { messageOf, SitegraphError } from '../../contracts/failure.js';
import { LIMITS } from '../../contracts/limits.js';

type Chunks = AsyncIterable<Uint8Array>;
type Decoder = (chunks: Chunks, maxBytes: number) => Chunks;

/** Node 20 has no zstd of its own. It is still read from a server that sends it unasked. */
export const ACCEPT_ENCODING = 'gzip, deflate, br';

const ZLIB = { chunkSize: 64 * 1024 };
const MAX_CODINGS = 4;

const DECODERS = new Map<string, Decoder>([
  ['gzip', gunzip],
  ['x-gzip', gunzip],
  // Servers disagree on whether deflate has zlib's wrapper, and browsers take both.
  [
    'deflate',
    (chunks) =>
      through(chunks, (first) => (((first[0] ?? 0) & 0x0f) === 8 ? createInflate(ZLIB) : createInflateRaw(ZLIB))),
  ],
  ['br', (chunks) => through(chunks, () => createBrotliDecompress(ZLIB))],
  ['zstd', unzstd],
]);

class Overflow extends Error {}

export interface Body {
  bytes: Uint8Array;
  /** False when reading stopped at the limit. */
  whole: boolean;
}

/** Decompresses as the bytes arrive, and stops as soon as any layer passes `maxBytes`. Unknown codings are ignored, as in browsers. */
export async function readBody(stream: Readable, contentEncoding: string | undefined, maxBytes: number): Promise<Body> {
  const decoders = decodersOf(contentEncoding);
  if (decoders.length === 0) return readPlain(stream, maxBytes);
  const decoded = decoders.reduceRight<Chunks>((chunks, decode) => decode(capped(chunks, maxBytes), maxBytes), stream);
  const parts: Uint8Array[] = [];
  try {
    for await (const chunk of capped(decoded, maxBytes)) parts.push(chunk);
    return { bytes: Buffer.concat(parts), whole: true };
  } catch (error) {
    if (error instanceof Overflow) return { bytes: Buffer.concat(parts), whole: false };
    throw error;
  }
}

/** The same with nothing kept, for a taker that sets its own limit. */
export function streamBody(stream: Readable, contentEncoding: string | undefined): Chunks {
  // Forgiving a sloppy gzip stream takes a copy of all of it.
  const strict: Decoder = (chunks) => through(chunks, () => createGunzip(ZLIB));
  return decodersOf(contentEncoding)
    .map((decode) => (decode === gunzip ? strict : decode))
    .reduceRight<Chunks>((chunks, decode) => decode(chunks, LIMITS.fileBytes), stream);
}

function decodersOf(contentEncoding = ''): Decoder[] {
  const decoders = contentEncoding.split(',').flatMap((name) => DECODERS.get(name.trim().toLowerCase()) ?? []);
  if (decoders.length > MAX_CODINGS) throw new Error(`its reply is compressed ${decoders.length} times over`);
  return decoders;
}

/** Whether a text is still compressed, in a way that is not known. Servers also put a charset in this header. */
export function isUndecoded(contentEncoding: string | undefined, text: string): boolean {
  const codings = contentEncoding?.toLowerCase().split(/ *, */) ?? [];
  return codings.some((name) => !DECODERS.has(name)) && /[^\t\n\r -\ufffc]/.test(text);
}

/** Events cost a good deal less than iteration does. */
function readPlain(stream: Readable, maxBytes: number): Promise<Body> {
  return new Promise((resolve, reject) => {
    const parts: Buffer[] = [];
    let size = 0;
    const finish = (): void => resolve({ bytes: Buffer.concat(parts), whole: size <= maxBytes });
    stream.on('error', reject).on('end', finish);
    stream.on('data', (chunk: Buffer) => {
      size += chunk.length;
      if (size <= maxBytes) parts.push(chunk);
      else finish();
    });
  });
}

async function* capped(chunks: Chunks, maxBytes: number): Chunks {
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > maxBytes) throw new Overflow();
    if (chunk.length > 0) yield chunk;
  }
}

/** An empty body stays empty: replies to HEAD and 304s name a coding too. */
async function* through(chunks: Chunks, create: (first: Uint8Array) => Transform): Chunks {
  const rest = chunks[Symbol.asyncIterator]();
  const first = await rest.next();
  if (first.done) return;
  const transform = create(first.value);
  transform.write(first.value);
  // An error on either side destroys `transform`, and so surfaces in the iteration.
  yield* pipeline(Readable.from({ [Symbol.asyncIterator]: () => rest }), transform, () => {});
}

const GZIP = { plainHeader: Buffer.of(0x1f, 0x8b, 8, 0), headerBytes: 10 } as const;

/** Caching plugins append comments to a finished gzip stream. Browsers ignore them, and a missing checksum too; zlib does not. */
async function* gunzip(chunks: Chunks, maxBytes: number): Chunks {
  const input: Uint8Array[] = [];
  let given = 0;
  async function* remembered(): Chunks {
    for await (const chunk of chunks) {
      input.push(chunk);
      yield chunk;
    }
  }
  try {
    for await (const chunk of through(remembered(), () => createGunzip(ZLIB))) {
      given += chunk.length;
      yield chunk;
    }
  } catch (error) {
    const all = Buffer.concat(input);
    const oneStream = all.lastIndexOf(GZIP.plainHeader) === 0;
    if (!/^(?:incorrect header check|unexpected end of file)$/.test(messageOf(error)) || !oneStream) throw error;
    yield inflateRawSync(all.subarray(GZIP.headerBytes), { maxOutputLength: maxBytes }).subarray(given);
  }
}

const ZSTD = {
  /** The library shifts its whole window after each block, so time goes with windows, not with output. */
  shiftedBytes: 4 * 1024 ** 3,
  /** Chromium's limit. */
  windowBytes: 8 * 1024 ** 2,
  sliceBytes: 4096,
} as const;

async function* unzstd(chunks: Chunks, maxBytes: number): Chunks {
  const { Decompress } = await import('fzstd');
  const blocks: Uint8Array[] = [];
  let [size, shifted, started] = [0, 0, false];
  const decompressor = new Decompress((block) => {
    // The library has no limit on the window that a frame asks for, and shows it nowhere else.
    const window = (decompressor as unknown as { s?: { w?: Uint8Array } }).s?.w?.length ?? 0;
    size += block.length;
    shifted += window;
    if (window > Math.max(maxBytes, ZSTD.windowBytes) || shifted > ZSTD.shiftedBytes)
      throw new SitegraphError('TOO_LARGE', 'The reply is compressed with a zstd window too large to unpack.');
    if (size > maxBytes) throw new Overflow();
    blocks.push(block);
  });
  for await (const chunk of chunks) {
    for (let at = 0; at < chunk.length; at += ZSTD.sliceBytes) {
      if (started) await breathe();
      started = true;
      try {
        decompressor.push(chunk.subarray(at, at + ZSTD.sliceBytes));
      } finally {
        yield* blocks.splice(0);
      }
    }
  }
  if (started) decompressor.push(new Uint8Array(), true);
  yield* blocks;
}
