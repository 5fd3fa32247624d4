import { type Failure, SitegraphError } from '../../../contracts/failure.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import type { MatchContext } from '../../../contracts/stage.js';
import { folderNameOf, type LoadedStage } from '../../../sources/load-stages.js';
import { type Job, nameOf } from '../../run/job.js';
import { firstLine } from '../../web/browser/errors.js';

const SEE_THE_PAGE = 'See the page with: sitegraph snapshot RUN';

export function noStage(job: Job, { url }: Snapshot, { history, site }: MatchContext, lacking: string[]): Failure {
  const folder = job.source.folder?.split(/[\\/]/).at(-1) ?? folderNameOf(site.url);
  const after = history.length > 1 ? ` after "${history.at(-1)}"` : '';
  return {
    code: 'NO_STAGE',
    message: `No stage matches ${url}${after}, and ${nameOf(job)} still lacks ${lacking.join(', ')}.`,
    hint: `Add one to sites/${folder}/ with for: '${job.operation.name}', or make one with sitegraph record. ${SEE_THE_PAGE}`,
  };
}

export function manyStages({ url }: Snapshot, stages: LoadedStage[]): Failure {
  return {
    code: 'MANY_STAGES',
    message: `${stages.length} stages match ${url}: ${stages.map(({ title, file }) => `"${title}" (${file})`).join(', ')}.`,
    hint: `Narrow their match or their for, so that one is left. ${SEE_THE_PAGE}`,
  };
}

export function noProgress({ title, file, success }: LoadedStage, { url }: Snapshot): Failure {
  const aim = typeof success === 'string' ? ` It should lead to this: ${success}` : '';
  return {
    code: 'NO_STAGE',
    message: `The stage "${title}" (${file}) makes no progress on ${url}.${aim}`,
    hint: `Make it change the page or set the missing outputs, or narrow its match. ${SEE_THE_PAGE}`,
  };
}

/** Runs a site's code. What it throws is most often a page that is no longer as the code expects. */
export async function blaming<Result>(what: string, code: () => Result): Promise<Awaited<Result>> {
  try {
    return await code();
  } catch (error) {
    if (error instanceof SitegraphError && error.code !== 'DRIFT') throw error;
    const awaited = /waiting for (.+)/.exec(String(error).replace(/\p{Cc}\[\d+m/gu, ''))?.[1];
    const message = `${what} failed: ${firstLine(error)}${awaited ? `, waiting for ${awaited}` : ''}.`;
    throw new SitegraphError('DRIFT', message, { hint: SEE_THE_PAGE });
  }
}
