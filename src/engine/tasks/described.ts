import { SitegraphError } from '../../contracts/failure.js';
import type { Field } from '../../contracts/field.js';
import { filterEntries, type JsonObject } from '../../contracts/json.js';
import type { Snapshot } from '../../contracts/snapshot.js';
import { extractRecord, extractRows } from '../agent/extract/index.js';
import { planFields } from '../agent/plan-fields.js';
import { modelAccessOf } from '../assist/model-access.js';
import type { SourcePlan } from '../induce/draft/plan.js';
import { verifiedValues } from '../learn/model/record-rules.js';
import type { Run } from '../run/run.js';

const EXAMPLE_ROWS = 3;

/** A source for a page, from a sentence. The model names the fields and gives the examples, so the source needs none. */
export async function planDescribed(run: Run, snapshot: Snapshot, sentence: string): Promise<SourcePlan> {
  const access = modelAccessOf(run, '--describe');
  const { name: type, isList, fields: planned } = await planFields(access, snapshot, sentence);
  const request = { snapshot, fields: planned, instruction: sentence };
  const { rows, incomplete } = isList
    ? await extractRows(access, request)
    : { rows: [await extractRecord(access, request)], incomplete: undefined };
  const records = rows.map(verifiedValues);
  const has = (record: JsonObject, { name }: Field): boolean => [record[name] ?? []].flat().length > 0;
  const fields = planned.filter((field) => records.some((record) => has(record, field)));
  if (!fields.length) {
    const failure = incomplete ?? Object.values(rows[0] ?? {}).find((reading) => reading.state === 'failed')?.failure;
    throw SitegraphError.from(
      failure ?? {
        code: 'NOT_LEARNED',
        message: `The model found none of that on ${snapshot.url}.`,
        hint: 'Describe what the page shows.',
      },
    );
  }
  for (const { name } of planned.filter((field) => !fields.includes(field))) {
    run.emit({ type: 'Progress', message: `${name} is left out, since it is not on the page.` });
  }
  const showing = fields.map((field) => records.find((record) => has(record, field)));
  const examples = records
    .filter((record, index) => index < EXAMPLE_ROWS || showing.includes(record))
    .map((record) => filterEntries(record, (_, name) => fields.some((field) => field.name === name)));
  const { url } = snapshot;
  return {
    type,
    fields: fields.map((field) => ({
      ...field,
      optional: field.optional || records.some((record) => record[field.name] === null),
    })),
    ...(isList ? { list: { url, items: examples } } : { record: { url, values: examples[0] ?? {} } }),
    failures: [],
  };
}
