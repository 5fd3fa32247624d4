import { heldToConfidence } from '../../contracts/confidence.js';
import { type Failure, named } from '../../contracts/failure.js';
import { type Field, itemType } from '../../contracts/field.js';
import type { Json } from '../../contracts/json.js';
import {
  type FieldResult,
  type FieldResults,
  type LinkedValues,
  type Provenance,
  type Reading,
  type Readings,
  valuesOf,
} from '../../contracts/reading.js';
import { fillTemplate, matchTemplate } from '../../contracts/url-template.js';
import { asKey, breachFailure, parseBySchema } from '../read/schema.js';
import { readSupplied } from '../read/supplied.js';
import { type Job, nameOf } from '../run/job.js';

/** Where and when an attempt read. */
export type ReadAt = Pick<Provenance, 'tier' | 'url' | 'fetchedAt'>;

/** Readings as results: held to the author's schemas, and stamped with where they came from. */
export function toResults(job: Job, readings: Readings, { tier, url, fetchedAt }: ReadAt): FieldResults {
  const { id: runId, request, policy } = job.run;
  // A query's loads go to the cache, which serves callers with other policies too.
  const least = request.loads ? undefined : policy.minConfidence;
  const results: FieldResults = {};
  for (const field of job.operation.shape.fields) {
    const reading = readings[field.name];
    if (!reading) continue;
    const result = heldToConfidence(toResult(job, field, reading, { tier, url, fetchedAt, runId }), field.name, least);
    results[field.name] = result.state === 'failed' ? failedField(job, field.name, result.failure) : result;
  }
  return results;
}

function toResult(job: Job, field: Field, reading: Reading, origin: Provenance): FieldResult {
  if (reading.state === 'failed') return { state: 'failed', failure: reading.failure };
  // Spelled out, since a spread here took a twentieth of the time of a long list.
  const { tier, url, fetchedAt, runId } = origin;
  const from = {
    tier,
    url,
    fetchedAt,
    runId,
    locator: reading.locator,
    evidence: reading.evidence,
    confidence: reading.confidence,
  };
  const schema = job.operation.shape.schemas[field.name];
  if (reading.state === 'absent') {
    if (field.optional) {
      const fallback = schema?.safeParse(undefined).data as Json | undefined;
      return fallback === undefined || fallback === null
        ? { state: 'absent', from }
        : { state: 'found', value: fallback, from };
    }
    if (field.type.kind === 'array') return toResult(job, field, { ...reading, state: 'found', value: [] }, origin);
    const message = `${origin.url} has no value for it.`;
    const hint = 'If some records have none, make the field optional.';
    return failedField(job, field.name, { code: 'DRIFT', message, hint });
  }

  const { value, breach } = parseBySchema(job.operation.shape, field, reading.value);
  if (breach) return failedField(job, field.name, breachFailure(value, origin.url, breach));
  return {
    state: 'found',
    value,
    from: reading.inferred ? { ...from, inferred: true } : from,
    warning: reading.warning,
    ...(reading.embedded && { linked: linkedValues(job, field, reading.embedded, origin) }),
  };
}

/** Linked records are read as their own entity's. What does not pass is left to that entity's lookup. */
function linkedValues(job: Job, { type }: Field, records: Record<string, unknown>[], origin: ReadAt): LinkedValues {
  const link = itemType(type);
  const [owner, name = ''] = link.kind === 'link' ? link.entity.split('.') : [];
  const { source } = job;
  // Another source's values may differ by profile, and only its own code can vouch for them.
  const operation = owner === source.name ? source.operations[name] : undefined;
  if (!operation) return {};
  const { fields, key = 'url' } = operation.shape;
  const context = { ...source.values, baseUrl: `${source.origin}/`, now: origin.fetchedAt };
  return Object.fromEntries(
    records.flatMap((record) => {
      const readings = readSupplied(record, fields, context, 'api');
      // One level is kept, since records may link to each other in a ring.
      for (const reading of Object.values(readings)) if (reading.state === 'found') reading.embedded = undefined;
      const values = valuesOf(toResults({ ...job, operation }, readings, origin));
      return values[key] === undefined ? [] : [[String(values[key]), values]];
    }),
  );
}

export function failedField(job: Job, field: string, failure: Failure): FieldResult {
  // `page.extract` gives each failure's field beside its message.
  return { state: 'failed', failure: named(job.source.name && nameOf(job), { ...failure, field }) };
}

/** Fills in a record's key from its address, and its address from its key, where one is known and the other is not. */
export function completeIdentity({ operation: { shape } }: Job, results: FieldResults): void {
  const { key, template, fields, schemas } = shape;
  const keyField = fields.find(({ name }) => name === key);
  if (!key || !keyField || !template) return;
  const [byKey, byUrl] = [results[key], results.url];
  if (byKey?.state === 'found' && !byUrl && !schemas.url) {
    results.url = { ...byKey, value: fillTemplate(template, { [key]: byKey.value }) };
  } else if (byUrl?.state === 'found' && byKey?.state !== 'found') {
    const value = asKey(keyField, matchTemplate(template, String(byUrl.value))?.[key]);
    if (value !== undefined) results[key] = { ...byUrl, value };
  }
}
