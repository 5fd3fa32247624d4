import { z } from 'zod';
import { digest } from '../../contracts/digest.js';
import { FAILURES, type Failure, failureOf, parseInput } from '../../contracts/failure.js';
import type { Field } from '../../contracts/field.js';
import { type Json, JsonSchema } from '../../contracts/json.js';
import { type Wanted, wantedBy } from '../../contracts/json-schema.js';
import { type Extracted, PageExample } from '../../contracts/learning.js';
import type { FieldResult, FieldResults, Readings } from '../../contracts/reading.js';
import { ruledFields } from '../../contracts/recipe.js';
import { provenanceOf } from '../../contracts/run-provenance.js';
import { htmlSnapshot, type Snapshot } from '../../contracts/snapshot.js';
import { costliest, type Tier } from '../../contracts/tier.js';
import { matchSchema } from '../induce/match-schema.js';
import { extractionFor, readExtraction, valuesIn } from '../learn/examples/extraction.js';
import { tryRendered } from '../learn/examples/learned.js';
import type { TaughtReadings } from '../learn/model/read-taught.js';
import { callersPages, type Pages } from '../reach/pages.js';
import type { Run } from '../run/run.js';
import type { TaskResult } from './index.js';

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
  const { snapshot } = request;
  const wanted = wantedBy(request.schema);
  const results: FieldResults = {};
  const accept = (readings: Readings, page: Snapshot, tier: Tier = page.rendered ? 'BROWSER' : 'HTML'): void => {
    const from = { tier, url: page.url, fetchedAt: page.fetchedAt, runId: run.id };
    for (const field of wanted.fields) {
      const [reading, old] = [readings[field.name], results[field.name]];
      if (reading && (!old || old.state === 'failed')) results[field.name] = toResult(field, reading, from, wanted);
    }
  };

  if (request.examples?.length) await readByExamples(await callersPages(run, snapshot.url), request, wanted, accept);
  // A field that the examples speak of is theirs alone: a like name on the page may mean something else.
  accept(
    matchSchema(
      wanted.fields.filter(({ name }) => !results[name]),
      { snapshot },
    ),
    snapshot,
  );

  const open = wanted.fields.map(({ name }) => name).filter((name) => isOpen(results[name]));
  try {
    const { recalled, answered } = await readByModel(run, request, wanted, open);
    accept(recalled, snapshot);
    accept(answered, snapshot, 'MODEL');
  } catch (error) {
    run.signal.throwIfAborted();
    accept(Object.fromEntries(open.map((name) => [name, { state: 'failed', failure: failureOf(error) }])), snapshot);
  }

  const fields = Object.fromEntries(
    wanted.fields.map((field) => [field.name, results[field.name] ?? unread(run, field)]),
  );
  return conclude(run, fields, wanted);
}

async function readByExamples(
  pages: Pages,
  request: Request,
  { fields, bare }: Wanted,
  accept: (readings: Readings, page: Snapshot) => void,
): Promise<void> {
  const { snapshot, supplied } = request;
  const examples = (request.examples ?? []).map(({ url, html, data }, index) => ({
    url,
    snapshot:
      typeof html === 'string' ? htmlSnapshot(url, html) : supplied && url === snapshot.url ? snapshot : undefined,
    values: valuesIn(data, fields, bare, index),
  }));
  const extraction = await extractionFor(pages, fields, examples, snapshot);
  const { reach, rendered } = extraction.recipe;
  // A caller's own HTML is all there is to see.
  const readings = readExtraction(
    extraction,
    fields,
    supplied && (rendered || reach.tier === 'BROWSER') ? { ...snapshot, rendered: true } : snapshot,
  );
  accept(readings, snapshot);
  const late = ruledFields(extraction.recipe).filter((name) => !readings[name]);
  if (!late.length) return;
  const { result, obstacle } = await tryRendered(() => pages.get(snapshot.url, true));
  if (result) accept(readExtraction(extraction, fields, result), result);
  else
    accept(Object.fromEntries(late.map((name) => [name, { state: 'failed', failure: obstacle as Failure }])), snapshot);
}

function isOpen(result: FieldResult | undefined): boolean {
  return !result || (result.state === 'failed' && FAILURES[result.failure.code].climb);
}

/** The model's answers are induced too, so that it is asked about only the first few of a site's like pages. */
async function readByModel(
  run: Run,
  { snapshot, supplied, instruction }: Request,
  { fields, breach }: Wanted,
  open: string[],
): Promise<TaughtReadings> {
  if (!open.length) return { recalled: {}, answered: {} };
  const { readTaught } = await import('../learn/model/read-taught.js');
  const key = digest([new URL(snapshot.url).origin, run.request.profile, fields, instruction, supplied]);
  return readTaught(run, { key, fields, instruction: instruction ?? undefined }, snapshot, {
    wanted: open,
    check: breach,
  });
}

function toResult(
  field: Field,
  reading: Readings[string],
  origin: Extract<FieldResult, { state: 'absent' }>['from'],
  wanted: Wanted,
): FieldResult {
  const failed = (failure: Failure): FieldResult => ({ state: 'failed', failure: { ...failure, field: field.name } });
  if (reading.state === 'failed') return failed(reading.failure);
  const from = { ...origin, locator: reading.locator, evidence: reading.evidence };
  if (reading.state === 'absent') {
    if (field.type.kind === 'array') return toResult(field, { ...reading, state: 'found', value: [] }, origin, wanted);
    const hint = 'If some pages have none, take it out of "required".';
    return field.optional
      ? { state: 'absent', from }
      : failed({ code: 'DRIFT', message: `${origin.url} has no ${field.name}.`, hint });
  }
  const { value, inferred, warning } = reading;
  const breach = wanted.breach(field, value);
  if (breach)
    return failed({
      code: 'DRIFT',
      message: `${field.name} reads ${JSON.stringify(value).slice(0, 100)}, which breaks its schema (${breach}).`,
    });
  return { state: 'found', value, from: { ...from, inferred }, warning };
}

function unread(run: Run, { name, inferred }: Field): FieldResult {
  const cause = inferred ? `Only a model can judge ${name}` : `No example, structured data or label gives ${name}`;
  const failure: Failure = run.deps.model
    ? { code: 'BUDGET', message: `${cause}, and the policy allows no model.`, hint: 'Raise maxTier.' }
    : {
        code: 'NO_MODEL',
        message: `${cause}, and no model is named.`,
        hint: 'Give an example that has it, or name a model with --model.',
      };
  return { state: 'failed', failure: { ...failure, field: name } };
}

function conclude(run: Run, fields: FieldResults, { bare }: Wanted): TaskResult {
  const results = Object.entries(fields);
  const record = Object.fromEntries(
    results.map(([name, result]) => [name, result.state === 'found' ? result.value : null]),
  );
  const data: Json = bare ? (record[bare] ?? null) : record;
  const tiers = results.flatMap(([, result]) => (result.state === 'failed' ? [] : result.from.tier));
  for (const [, result] of results) if (result.state === 'found' && result.warning) run.warn(result.warning);
  return {
    output: tiers.length ? data : undefined,
    detail: { data, fields } satisfies Extracted,
    tier: costliest(tiers),
    provenance: provenanceOf(fields),
    failures: results.flatMap(([, result]) => (result.state === 'failed' ? result.failure : [])),
  };
}
