import { describeIssues } from '../../contracts/failure.js';
import { type Field, itemType } from '../../contracts/field.js';
import type { Json } from '../../contracts/json.js';
import type { Snapshot } from '../../contracts/snapshot.js';
import { templateNames } from '../../contracts/url-template.js';
import { type Teaching, teachingsOf } from '../knowledge/teachings.js';
import type { Topic } from '../learn/model/recall.js';
import type { Job } from '../run/job.js';

/** How the page was reached. Rules hold only for the view that they were learned on. */
export type View = 'static' | 'rendered' | 'staged';

/** Their schemas take another form than ours, as a Date is to its text. */
const UNCHECKED = ['datetime', 'link', 'object'];
const staged = new WeakSet<Snapshot>();

export function markStaged(snapshot: Snapshot): Snapshot {
  staged.add(snapshot);
  return snapshot;
}

export function viewOf(snapshot: Snapshot): View {
  return staged.has(snapshot) ? 'staged' : snapshot.rendered ? 'rendered' : 'static';
}

export function topicOf(job: Job, view: View): Topic {
  const { source, operation } = job;
  return {
    key: `${source.name}/${operation.name}/${operation.contract}/${view}`,
    fields: fieldsToRead(job),
    instruction: instructionOf(job),
    settings: source.values,
  };
}

export function teachingOf(job: Job, view: View): Promise<Teaching | undefined> {
  return teachingsOf(job.run.deps).get(topicOf(job, view).key);
}

/** A record's own address and key are known before its page is read. A row's are not. */
function fieldsToRead({ operation: { shape, kind, byKey } }: Job): Field[] {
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

function instructionOf(job: Job): string {
  const inputs = Object.keys(job.input).length ? `\nThe inputs: ${JSON.stringify(job.input)}` : '';
  return `${objectiveOf(job)}${inputs}\nIf that takes a step which has not been taken on this page, the values are not here.`;
}

/** The author's own rules, such as ranges, so that the model can be corrected by them. */
export function checkOf({ operation }: Job): (field: Field, value: Json) => string | undefined {
  return ({ name, type }, value) => {
    if (name === 'url' || UNCHECKED.includes(itemType(type).kind)) return undefined;
    const error = operation.shape.schemas[name]?.safeParse(value).error;
    return error && `${JSON.stringify(value).slice(0, 100)} breaks its schema (${describeIssues(error)}).`;
  };
}
