import { type JsonObject, stableJson } from '../../../contracts/json.js';
import { valuesOf } from '../../../contracts/reading.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { matchTemplate } from '../../../contracts/url-template.js';
import { apiStateOf } from '../../knowledge/api-state.js';
import { noteEndpoints } from '../../knowledge/endpoints.js';
import { siteOf } from '../../knowledge/site.js';
import { keepTokens } from '../../knowledge/tokens.js';
import type { Rung } from '../../ladder/rungs/rung.js';
import { holderOf, inputsOfJob } from '../../reach/api/replay.js';
import { isStaged } from '../../reach/stages/cast.js';
import type { Job } from '../../run/job.js';

const MOST_VISITS = 4;

/** The browser's rung, with each visit's traffic noted, and tried as a cheaper way to the same values. */
export function observed(rung: Rung): Rung {
  return {
    ...rung,
    async record(job, fields) {
      const attempt = await rung.record(job, fields);
      if (attempt.state === 'read') await afterVisit(job, [valuesOf(attempt.readings)]);
      return attempt;
    },
    async list(job) {
      const attempt = await rung.list(job);
      if (attempt.state === 'read')
        await afterVisit(job, job.load.cursor ? [] : attempt.rows.map(valuesOf), !attempt.next);
      return attempt;
    },
  };
}

async function afterVisit(job: Job, records: JsonObject[], isWhole?: boolean): Promise<void> {
  const { policy } = job.run;
  // A caller who counts fetches or time has not asked to pay for later callers.
  const isRationed = policy.maxFetches !== undefined || policy.maxMs !== undefined;
  if (job.snapshot && (await observe(job, job.snapshot, records, isWhole)) && !isRationed)
    await (await import('./discover.js')).discover(job);
}

/** Notes a rendered page's endpoints and tokens, and keeps it for discovery. Says whether it did. */
export async function observe(
  job: Job,
  { traffic, url }: Snapshot,
  records: JsonObject[],
  isWhole?: boolean,
): Promise<boolean> {
  const { run, source, operation } = job;
  if (!traffic?.length) return false;
  const inputs = records.length ? inputsOfJob(job) : {};
  noteEndpoints(
    run.deps,
    siteOf(run, source.origin),
    traffic,
    operation.byKey && operation.shape.key === 'url' ? [inputs['url.stem'] ?? ''] : Object.values(inputs),
  );
  await keepTokens(run.deps, holderOf(job), traffic).catch(run.deps.report);
  // The author's own adapter is the way to the API, and a staged page's requests may depend on the steps before them.
  const hasValues = records.some((record) => Object.values(record).some((value) => value !== null));
  if (
    !hasValues ||
    operation.api ||
    operation.batch ||
    run.request.learn === false ||
    run.request.task === 'audit' ||
    (await isStaged(job))
  )
    return false;
  const state = apiStateOf(job);
  const others = state.visits.filter((visit) => stableJson(visit.inputs) !== stableJson(inputs));
  state.visits = [
    { url: job.url ?? url, inputs, records: records.map((record) => byKey(job, record)), traffic, isWhole },
    ...others,
  ].slice(0, MOST_VISITS);
  return true;
}

/** A page's row links to its record, where an API's names the key. The template makes either of the other. */
function byKey({ operation: { shape } }: Job, record: JsonObject): JsonObject {
  const { key, template, schemas, fields } = shape;
  const { url, ...rest } = record;
  const text =
    key && template && !schemas.url && typeof url === 'string' ? matchTemplate(template, url)?.[key] : undefined;
  if (!key || text === undefined) return record;
  return { [key]: fields.find(({ name }) => name === key)?.type.kind === 'string' ? text : Number(text), ...rest };
}
