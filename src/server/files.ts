import { createReadStream } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import type { OutgoingHttpHeaders } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { failureOf, SitegraphError } from '../contracts/failure.js';
import { type FileData, PAGE_SCREENSHOT } from '../contracts/file.js';
import { covers } from '../contracts/grant.js';
import { fileNamedBy } from '../resolvers/files.js';
import { type Call, sendFailure, statusOf, whenClosed } from './http.js';

/** Types that no browser runs. Any other is served as plain bytes. */
const INERT =
  /^(image\/(png|jpeg|gif|webp|avif)|(audio|video)\/[\w.-]+|text\/(plain|csv)|application\/(pdf|zip|json))$/;

/**
 * The file goes by way of the disk. So a fault is known before the first byte is sent, and a slow caller holds up
 * neither the site nor the profile.
 */
export async function getFile({
  context: { services, grant },
  response,
  parameters: [token = ''],
}: Call): Promise<void> {
  const ref = fileNamedBy(token, services.cursorKey);
  if (grant && !covers(grant, ref))
    throw new SitegraphError('FORBIDDEN', `The key "${grant.name}" may not use this file's source or profile.`);
  if (ref.run !== undefined) {
    const image = await services.screenshots.get(ref.run, PAGE_SCREENSHOT);
    if (!image) throw new SitegraphError('NOT_FOUND', 'This screenshot is no longer kept.', { hint: 'Take another.' });
    const bytes = Buffer.from(image, 'base64');
    response.writeHead(200, headersOf({ name: 'screenshot.png', type: 'image/png', bytes: bytes.length })).end(bytes);
    return;
  }
  const left = new AbortController();
  whenClosed(response, () => left.abort(new SitegraphError('CANCELLED', 'The caller has gone.')));
  const folder = await mkdtemp(join(tmpdir(), 'sitegraph-file-'));
  const path = join(folder, 'file');
  try {
    response.writeHead(200, headersOf(await services.files.save(ref, path, left.signal)));
    await pipeline(createReadStream(path), response);
  } catch (error) {
    if (response.headersSent) throw error;
    sendFailure(response, failureOf(error), statusOf(failureOf(error).code, 502));
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** A site's file must never become a page of the gateway's origin, where its scripts would have the caller's key. */
function headersOf({ name, type, bytes }: Pick<FileData, 'name' | 'type' | 'bytes'>): OutgoingHttpHeaders {
  const escaped = encodeURIComponent(name ?? 'file').replace(
    /['()*]/g,
    (sign) => `%${sign.charCodeAt(0).toString(16)}`,
  );
  return {
    'content-type': type && INERT.test(type) ? type : 'application/octet-stream',
    'content-length': bytes,
    'content-disposition': `attachment; filename*=UTF-8''${escaped}`,
    'content-security-policy': "default-src 'none'; sandbox",
    'x-content-type-options': 'nosniff',
    'cache-control': 'private, no-store',
  };
}
