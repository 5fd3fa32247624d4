import { type Failure, named } from './failure.js';
import { mapValues } from './json.js';
import type { ListData, RecordData } from './load.js';
import { quoted } from './quoted.js';
import type { FieldResult, FieldResults } from './reading.js';

/** Rounded down, so that nothing short of certainty reads as 100%. */
export function percent(chance: number): string {
  return `${Math.floor(chance * 100 + 1e-9)}%`;
}

/** The result, or its failure if it is a learned one with less confidence than the caller accepts. */
export function heldToConfidence(result: FieldResult, field: string, least = 0): FieldResult {
  if (result.state === 'failed' || (result.from.confidence ?? 1) >= least) return result;
  const { url, confidence = 1 } = result.from;
  const value = quoted(result.state === 'found' ? result.value : null);
  const message = `it reads ${value} on ${url} with a confidence of ${percent(confidence)}, and the policy asks for ${least}.`;
  const hint = "Give this page's right values to the mutation correct, or lower minConfidence.";
  return { state: 'failed', failure: { code: 'DRIFT', field, message, hint } };
}

/** The same for a record or a page of a list. `path` names the operation. A row whose key fails is left out. */
export function onlyConfident<Data extends RecordData | ListData>(
  data: Data,
  { path, key = '' }: { path: string; key?: string },
  least: number,
): Data {
  const held = (results: FieldResults): FieldResults =>
    mapValues(results, (given, field) => {
      const result = heldToConfidence(given, field, least);
      return result.state === 'failed' ? { ...result, failure: named(path, result.failure) } : result;
    });
  if ('fields' in data) return { ...data, fields: held(data.fields) };
  const rows = data.rows.map(held);
  const unkeyed = rows.flatMap((row): Failure[] => (row[key]?.state === 'failed' ? [row[key].failure] : []));
  return { ...data, rows: rows.filter((row) => row[key]?.state !== 'failed'), skipped: [...data.skipped, ...unkeyed] };
}
