import { z } from 'zod';
import { mediaTypeOf } from './media-type.js';
import type { Snapshot } from './snapshot.js';
import { percentDecoded } from './url-template.js';

/** A file as an input. It is given by content, so that no caller can have one of this machine's sent. */
export const Upload = z.strictObject({ name: z.string().min(1), type: z.string().nullish(), base64: z.base64() });
export type Upload = z.infer<typeof Upload>;

/** What the task `file` says of one address. */
export interface FileData {
  state: 'loaded';
  /** After redirects. */
  url: string;
  name: string | null;
  type: string | null;
  bytes: number;
  sha256: string;
  /** Only if it was asked for, and the file is no larger than `LIMITS.base64Bytes`. */
  base64?: string;
}

/** Where a file is, and with whose rights it is fetched. */
export const FileRef = z.object({
  url: z.string(),
  source: z.string().optional(),
  profile: z.string().optional(),
  /** For a screenshot: the run that took it. */
  run: z.string().optional(),
});
export type FileRef = z.infer<typeof FileRef>;

export interface Files {
  /** Streams the file to `path` on this machine. Throws NOT_FOUND when the site has none. */
  save(file: FileRef, path: string, signal?: AbortSignal): Promise<FileData>;
}

/** A page's screenshot is kept with its run under this number. Those of a run's steps count from 1. */
export const PAGE_SCREENSHOT = 0;

/** The name that the site gives a file, with no folder or control character in it, and its declared type. */
export function aboutFile({
  url,
  headers,
}: Pick<Snapshot, 'url' | 'headers'>): Pick<FileData, 'url' | 'name' | 'type'> {
  const disposition = headers['content-disposition'] ?? '';
  const extended = /filename\*\s*=\s*utf-8'[^']*'([^;\s]+)/i.exec(disposition)?.[1];
  const [, quoted, bare] = /filename\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^;]+))/i.exec(disposition) ?? [];
  const bytes = quoted?.replace(/\\(["\\])/g, '$1') ?? bare;
  // A header is read as Latin-1, and servers put UTF-8 in this one.
  const decoded = bytes && Buffer.from(bytes, 'latin1').toString();
  const stated = extended ? percentDecoded(extended) : decoded?.includes('\ufffd') ? bytes : decoded;
  const name = (stated || percentDecoded(new URL(url).pathname)).replace(/^.*[/\\]|\p{Cc}/gsu, '').trim();
  return { url, name: /^\.*$/.test(name) ? null : name, type: mediaTypeOf(headers['content-type']).type || null };
}
