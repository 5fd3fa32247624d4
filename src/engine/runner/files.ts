import { type Failure, SitegraphError } from '../../contracts/failure.js';
import type { FileData, Files } from '../../contracts/file.js';
import type { Loaded } from '../../contracts/load.js';
import type { FullDeps } from '../run/deps.js';
import { runScrape } from './run-scrape.js';

/** These runs pass the queue by, since another machine could not write to this one's disk. */
export function createFiles(deps: FullDeps, closing: AbortSignal): Files {
  return {
    async save({ url, source, profile }, path, signal) {
      const loads = [{ url, input: {}, fields: [] }];
      const request = { task: 'file', url, source, profile, loads, attachment: { path } };
      const { detail, failure } = await runScrape(request, deps, AbortSignal.any([closing, signal ?? []].flat()));
      const [file] = (detail ?? []) as Loaded<FileData>[];
      if (file?.state === 'loaded') return file;
      if (file?.state === 'missing') throw new SitegraphError('NOT_FOUND', `There is no file at ${url}.`);
      throw SitegraphError.from(failure as Failure);
    },
  };
}
