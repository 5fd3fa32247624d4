import { createHash } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { z } from 'zod';
import { failureOf, SitegraphError } from '../../contracts/failure.js';
import { aboutFile, type FileData, PAGE_SCREENSHOT } from '../../contracts/file.js';
import { LIMITS } from '../../contracts/limits.js';
import type { Load, Loaded } from '../../contracts/load.js';
import { mediaTypeOf } from '../../contracts/media-type.js';
import { failuresIn } from '../../contracts/reading.js';
import { sourceNamed } from '../../contracts/source.js';
import type { WebRequest } from '../../contracts/web.js';
import { createScreenshots } from '../../store/evidence.js';
import { snapshotOf } from '../page/decode.js';
import { accessFor, signedIn } from '../reach/session.js';
import { checkReply, visitPage } from '../reach/visit.js';
import type { Visitor } from '../run/job.js';
import type { Run } from '../run/run.js';
import { awaited } from './page.js';
import type { TaskResult } from './task.js';

type Content = Pick<FileData, 'bytes' | 'sha256' | 'base64'>;
type Chunks = Iterable<Uint8Array> | AsyncIterable<Uint8Array>;

/** Only this process can give it, since no caller sets an attachment. */
const Destination = z.object({ path: z.string() }).optional();

/** Measures a batch of files. One whose load selects `base64` is kept, and any other only passes through. */
export async function runFile(run: Run): Promise<TaskResult> {
  const { source: name, url = '', loads = [], attachment } = run.request;
  const source = name === undefined ? undefined : sourceNamed(run.deps.catalog, name);
  const visitor = { run, source, access: await accessFor(run, source ?? { url }) };
  const path = Destination.parse(attachment)?.path;
  const files = await Promise.all(
    loads.map((load) =>
      signedIn({ ...visitor, url: load.url }, (who) => fetchFile(who, load, path)).catch((error): Loaded<FileData> => {
        const failure = failureOf(error);
        if (failure.code === 'NOT_FOUND') return { state: 'missing', fetchedAt: run.deps.clock() };
        return { state: 'failed', failure };
      }),
    ),
  );
  const failures = failuresIn(files);
  const output = files.map(({ state }, index) => ({ url: loads[index]?.url ?? url, state }));
  return { detail: files, failures, ...(failures.length < files.length && { output, tier: 'HTML' }) };
}

async function fetchFile(visitor: Visitor, { url = '', fields }: Load, path?: string): Promise<FileData> {
  const { run, access } = visitor;
  const take = (chunks: Chunks): Promise<Content> => measure(chunks, url, fields.includes('base64'), path);
  let streamed: Content | undefined;
  // An error or a page is read whole and checked, since a site may answer for a private file with its login.
  const stream: WebRequest['stream'] = (status, headers) => {
    const { type } = mediaTypeOf(headers['content-type']);
    if (status >= 300 || /html/.test(type)) return undefined;
    if (Number(headers['content-length']) > LIMITS.fileBytes) throw tooLarge(url);
    return async (chunks) => {
      streamed = await take(chunks);
    };
  };
  const started = performance.now();
  const request = { url, headers: { accept: '*/*' }, timeoutMs: LIMITS.fileMs, stream };
  const reply = await run.send('fetch', { ...request, access, signal: run.signal });
  run.logVisit(reply, 'HTML', started);
  if (!streamed) await checkReply(visitor, snapshotOf(reply));
  return { state: 'loaded', ...aboutFile(reply), ...(streamed ?? (await take([reply.bytes]))) };
}

async function measure(chunks: Chunks, url: string, isKept: boolean, path?: string): Promise<Content> {
  const hash = createHash('sha256');
  let kept: Uint8Array[] | undefined = isKept ? [] : undefined;
  let bytes = 0;
  async function* counted(): AsyncIterable<Uint8Array> {
    for await (const chunk of chunks) {
      bytes += chunk.length;
      if (bytes > LIMITS.fileBytes) throw tooLarge(url);
      if (bytes > LIMITS.base64Bytes) kept = undefined;
      hash.update(chunk);
      kept?.push(chunk);
      yield chunk;
    }
  }
  await pipeline(counted, path ? createWriteStream(path) : new Writable({ write: (_, __, done) => done() }));
  return { bytes, sha256: hash.digest('hex'), base64: kept && Buffer.concat(kept).toString('base64') };
}

function tooLarge(url: string): SitegraphError {
  return new SitegraphError('TOO_LARGE', `${url} is larger than ${LIMITS.fileBytes / 2 ** 20} MB.`, {
    hint: 'Fetch it with another program.',
  });
}

const Shot = z.object({ full: z.boolean(), waitFor: z.string().optional() });

/** Takes a PNG of a page, and keeps it with the run. */
export async function runScreenshot(run: Run): Promise<TaskResult> {
  const { url = '', input } = run.request;
  const { full, waitFor } = Shot.parse(input);
  run.require('BROWSER', 'A screenshot');
  const image = await signedIn({ run, url, access: await accessFor(run, { url }) }, (who) =>
    visitPage(who, url, {
      withImages: true,
      async use(opened, tab) {
        if (waitFor) await awaited(who, tab, opened, waitFor);
        if (full && (await tab.reveal())) await tab.settle();
        return tab.screenshot({ full });
      },
    }),
  );
  const content = await measure([image], url, true);
  await createScreenshots(run.deps.store.records).put(run.id, PAGE_SCREENSHOT, content.base64 ?? '');
  const file: FileData = { state: 'loaded', url, name: 'screenshot.png', type: 'image/png', ...content };
  return { output: { url, bytes: file.bytes }, detail: file, tier: 'BROWSER' };
}
