import DataLoader from 'dataloader';
import { SitegraphError } from '../contracts/failure.js';
import { type FileData, FileRef } from '../contracts/file.js';
import { LIMITS } from '../contracts/limits.js';
import type { Loaded } from '../contracts/load.js';
import { readCursor, type Signer, writeCursor } from './cursor.js';
import { detailOf } from './outcome.js';
import type { Branch } from './scope.js';

/** The most files in one run. */
const BATCH_SIZE = 25;

interface Want {
  url: string;
  withContent: boolean;
}

/** The parent value of a File's fields. It is loaded when more than its address is asked for. */
export class FileNode {
  constructor(
    private readonly branch: Branch,
    readonly ref: Omit<FileRef, 'profile'>,
    private readonly known?: FileData,
  ) {}

  /** Undefined when the site has no such file. */
  async load(withContent = false): Promise<FileData | undefined> {
    const { branch, ref, known } = this;
    const file = known ?? (await loaderOf(branch, ref).load({ url: ref.url, withContent }));
    if (file.state === 'failed') throw SitegraphError.from(file.failure);
    return file.state === 'loaded' ? file : undefined;
  }

  async get<Name extends keyof FileData>(name: Name): Promise<FileData[Name]> {
    const file = await this.load(name === 'base64');
    if (!file) throw new SitegraphError('NOT_FOUND', `There is no file at ${this.ref.url}.`);
    if (name !== 'base64' || file.base64 !== undefined) return file[name];
    throw new SitegraphError('TOO_LARGE', `${file.url} is larger than ${LIMITS.base64Bytes / 2 ** 20} MB.`, {
      hint: 'Select download in place of base64.',
    });
  }

  /** Signed, so that a key which may not choose addresses cannot make one up. It grants nothing by itself. */
  get download(): string {
    const { profile, context } = this.branch;
    return `/api/files/${writeCursor({ ...this.ref, profile }, signerOf(context.services.cursorKey))}`;
  }
}

function signerOf(key: string): Signer {
  return { key, list: 'files' };
}

export function fileNamedBy(token: string, key: string): FileRef {
  try {
    return FileRef.parse(readCursor(token, signerOf(key)));
  } catch {
    throw new SitegraphError('NOT_FOUND', 'There is no such download.', { hint: "Use a File's download, whole." });
  }
}

function loaderOf(branch: Branch, { source, url }: FileRef): DataLoader<Want, Loaded<FileData>, string> {
  async function loadAll(wants: readonly Want[]): Promise<Loaded<FileData>[]> {
    const urls = [...new Set(wants.map((want) => want.url))];
    const withContent = new Set(wants.flatMap((want) => (want.withContent ? want.url : [])));
    const batches = Array.from({ length: Math.ceil(urls.length / BATCH_SIZE) }, async (_, index) => {
      const loads = urls
        .slice(index * BATCH_SIZE, (index + 1) * BATCH_SIZE)
        .map((each) => ({ url: each, input: {}, fields: withContent.has(each) ? ['base64'] : [] }));
      return detailOf<Loaded<FileData>[]>(await branch.submit({ task: 'file', source, url: loads[0]?.url, loads }));
    });
    const files = (await Promise.all(batches)).flat();
    const byUrl = new Map(urls.map((each, index) => [each, files[index] as Loaded<FileData>]));
    return wants.map((want) => byUrl.get(want.url) as Loaded<FileData>);
  }
  const cacheKeyFn = (want: Want): string => `${want.withContent} ${want.url}`;
  return branch.once(`files ${source ?? new URL(url).origin}`, () => new DataLoader(loadAll, { cacheKeyFn }));
}
