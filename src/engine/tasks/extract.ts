import { z } from 'zod';
import { parseInput, SitegraphError } from '../../contracts/failure.js';
import { byName, digest, JsonSchema, mapValues } from '../../contracts/json.js';
import { type Wanted, wantedBy } from '../../contracts/json-schema.js';
import { type Extracted, PageExample } from '../../contracts/learning.js';
import type { RecordData } from '../../contracts/load.js';
import type { FieldResult } from '../../contracts/reading.js';
import { htmlSnapshot, type Snapshot } from '../../contracts/snapshot.js';
import { bareSource } from '../../contracts/workflow.js';
import { readRecord } from '../ladder/read-record.js';
import { givenPageLadder, type Taught } from '../ladder/rungs/given-page.js';
import { extractionFor, valuesIn } from '../learn/examples/extraction.js';
import { callersPages } from '../reach/pages.js';
import { createJob } from '../run/job.js';
import type { Run } from '../run/run.js';
import { adHocOperation } from './ad-hoc.js';
import { resultOf, type TaskResult } from './task.js';

const MOST_EXAMPLES = 20;

const Request = z.object({
  snapshot: z.custom<Snapshot>((value) => typeof (value as Snapshot | undefined)?.body === 'string'),
  /** The caller brought the page, so it cannot be rendered. */
  supplied: z.boolean(),
  schema: JsonSchema,
  instruction: z.string().nullish(),
  examples: z.array(PageExample).max(MOST_EXAMPLES).nullish(),
});
type Request = z.infer<typeof Request>;

/** Reads a page into a caller's schema: by what the examples teach, by the page's structured data and labels, then by a model. */
export async function runExtract(run: Run): Promise<TaskResult> {
  const request = parseInput(Request, run.request.attachment, 'The extraction');
  const { snapshot, supplied, instruction } = request;
  const wanted = wantedBy(request.schema);
  const { origin } = new URL(snapshot.url);
  const contract = digest([origin, run.request.profile, wanted.fields, instruction, supplied]);
  const job = createJob({
    run,
    source: bareSource('', origin),
    operation: { ...adHocOperation('extract', contract, wanted), description: instruction ?? undefined },
    load: { input: {}, fields: wanted.fields.map(({ name }) => name) },
    url: snapshot.url,
    // The page is in hand. What more is fetched goes through `taught.pages`, under the caller's profile.
    access: { hosts: [], robots: true },
  });
  const taught = request.examples?.length ? await learnExamples(run, request, wanted) : undefined;
  const outcome = await readRecord(job, givenPageLadder(snapshot, supplied, taught));
  run.signal.throwIfAborted();
  if (outcome.state === 'failed') throw SitegraphError.from(outcome.failure);
  const fields = byName(wanted.fields, ({ name }) => (outcome as RecordData).fields[name] as FieldResult);
  for (const result of Object.values(fields)) if (result.state === 'found' && result.warning) run.warn(result.warning);
  const record = mapValues(fields, (result) => (result.state === 'found' ? result.value : null));
  const data = wanted.bare ? (record[wanted.bare] ?? null) : record;
  const result = resultOf([fields]);
  return { ...result, output: result.tier && data, detail: { data, fields } satisfies Extracted };
}

async function learnExamples(
  run: Run,
  { snapshot, supplied, examples: given }: Request,
  { fields, bare }: Wanted,
): Promise<Taught> {
  const examples = (given ?? []).map(({ url, html, data }, index) => ({
    url,
    snapshot:
      typeof html === 'string' ? htmlSnapshot(url, html) : supplied && url === snapshot.url ? snapshot : undefined,
    values: valuesIn(data, fields, bare, index),
  }));
  const pages = await callersPages(run, snapshot.url);
  return { pages, extraction: await extractionFor(pages, fields, examples, snapshot) };
}
