import { type JsonObject, stableJson } from '../../../contracts/json.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { matchTemplate } from '../../../contracts/url-template.js';
import { inputsOfJob } from '../../reach/api/replay.js';
import type { Plan } from '../../reach/plan.js';
import type { Job } from '../../run/job.js';

const MOST_VISITS = 4;

/** Keeps a rendered page for discovery. Says whether it did. */
export function observe(
  { job, memory, isStaged }: Plan,
  { traffic, url }: Snapshot,
  records: JsonObject[],
  isWhole?: boolean,
): boolean {
  const { run, operation } = job;
  if (!traffic?.length) return false;
  const inputs = records.length ? inputsOfJob(job) : {};
  // The author's own adapter is the way to the API, and a staged page's requests may depend on the steps before them.
  const hasValues = records.some((record) => Object.values(record).some((value) => value !== null));
  if (!hasValues || operation.api || operation.batch || run.request.learn === false || isStaged) return false;
  const state = memory.api;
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
