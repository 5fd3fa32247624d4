import type { Field } from '../../contracts/field.js';
import type { Json } from '../../contracts/json.js';
import type { Snapshot } from '../../contracts/snapshot.js';
import { templateNames } from '../../contracts/url-template.js';
import type { ExtractRequest } from '../agent/extract/index.js';
import { parseBySchema } from '../read/schema.js';
import type { Job } from '../run/job.js';

/** A record's own address and key are known before its page is read. A row's are not. */
export function fieldsToRead({ operation: { shape, kind, byKey } }: Job): Field[] {
  if (kind === 'list')
    return shape.fields.filter(({ name }) => name !== 'url' || shape.key === 'url' || shape.schemas.url);
  return shape.fields.filter(({ name }) => !(byKey && name === shape.key) && (name !== 'url' || shape.schemas.url));
}

/** The inputs that the job's first page already answers. */
export function inputsInAddress({ operation, input, load, url }: Job): string[] {
  const names = Object.keys(input);
  return (operation.byKey && url !== undefined) || load.url
    ? names
    : names.filter((name) => templateNames(operation.url ?? '').includes(name));
}

export function objectiveOf({ operation }: Job): string {
  const { objective, description, kind, shape, name } = operation;
  if (objective) return objective;
  if (kind === 'action') return description ?? name;
  return `Find ${kind === 'list' ? 'the list of' : 'the details of this'} ${shape.name}. ${description ?? shape.description ?? ''}`.trim();
}

function instructionOf(job: Job): string | undefined {
  // `page.extract` has the caller's own words, and no steps to take.
  if (!job.source.name) return job.operation.description;
  const inputs = Object.keys(job.input).length ? `\nThe inputs: ${JSON.stringify(job.input)}` : '';
  return `${objectiveOf(job)}${inputs}\nIf that takes a step which has not been taken on this page, the values are not here.`;
}

/** What a model is asked about a page. It is told the author's own rules, such as ranges, so that it can be corrected by them. */
export function questionOf(job: Job, snapshot: Snapshot, fields = fieldsToRead(job)): ExtractRequest {
  const check = (field: Field, value: Json): string | undefined => {
    const { breach } = parseBySchema(job.operation.shape, field, value);
    return breach && `${JSON.stringify(value).slice(0, 100)} breaks its schema (${breach}).`;
  };
  return { snapshot, fields, instruction: instructionOf(job), settings: job.source.values, check };
}
