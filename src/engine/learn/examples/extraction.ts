import { digest } from '../../../contracts/digest.js';
import { SitegraphError } from '../../../contracts/failure.js';
import type { Field } from '../../../contracts/field.js';
import { isObject, type JsonObject } from '../../../contracts/json.js';
import type { Reading, Readings } from '../../../contracts/reading.js';
import { valuesOf } from '../../../contracts/reading.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { induceList } from '../../induce/list/induce-list.js';
import { type Extraction, extractionsOf } from '../../knowledge/kept-extractions.js';
import type { Pages } from '../../reach/pages.js';
import { describeRows, readList } from '../../read/list/read-list.js';
import { readRecipe } from '../../read/recipe.js';
import { learnRecord } from './record.js';

export interface PageExample {
  url: string;
  /** Its page, when the caller gave it. */
  snapshot?: Snapshot;
  values: JsonObject;
}

/** Examples that failed on a fetched page are tried again after this long. */
const RETRY_MS = 600_000;

/** What these examples teach, learned once however many pages ask. `page` spares the fetch of an example that is this page. */
export async function extractionFor(
  pages: Pages,
  fields: Field[],
  examples: PageExample[],
  page: Snapshot,
): Promise<Extraction> {
  const { run } = pages.visitor;
  const extractions = extractionsOf(run.deps);
  const taught = examples.map(({ url, snapshot, values }) => [url, snapshot ? digest(snapshot.body) : null, values]);
  const key = digest([fields, taught, run.request.profile ?? null], 32);
  const isUsable = (kept: Extraction | undefined): kept is Extraction =>
    kept !== undefined &&
    (!kept.recipe.unlearned?.length ||
      examples.every(({ snapshot }) => snapshot) ||
      kept.at > run.deps.clock() - RETRY_MS);
  const ready = extractions.inMemory(key);
  if (isUsable(ready)) return extractions.use(key, ready);
  return run.deps.locks.hold(`extraction/${key}`, async () => {
    let extraction = await extractions.get(key);
    if (!isUsable(extraction)) {
      const { wantsBrowser, ...learned } = await learn(pages, fields, examples, page);
      extraction = learned;
      if (wantsBrowser && !run.allows('BROWSER')) return extraction;
      await extractions.add(key, extraction);
    }
    return extractions.use(key, extraction);
  });
}

async function learn(
  pages: Pages,
  fields: Field[],
  examples: PageExample[],
  page: Snapshot,
): Promise<Extraction & { wantsBrowser?: boolean }> {
  const { run } = pages.visitor;
  pages.say('Learning from the examples.');
  pages.offer(page);
  const { recipe, doubts, wantsBrowser, pages: seen } = await learnRecord(pages, { fields, examples });
  for (const { field, message, hint } of doubts)
    run.warn({ code: 'UNVERIFIED', field, message: `${message} ${hint ?? ''}`.trim() });
  const lists: Extraction['lists'] = {};
  for (const { name, type } of fields) {
    if (type.kind !== 'array' || type.of.kind !== 'object') continue;
    // A rule can always be found for just the first row, and nobody who asks for a list alone means that.
    const isOneRow = fields.length === 1 && examples.every(({ values }) => [values[name]].flat().length === 1);
    if (!isOneRow && !recipe.unlearned?.some(({ field }) => field === name)) continue;
    const shown = examples.flatMap(({ values }, index) => {
      const [snapshot, records] = [seen[index]?.snapshot, [values[name] ?? []].flat().filter(isObject)];
      return snapshot && records.length && seen.length === examples.length ? [{ snapshot, records }] : [];
    });
    const { rule, problems } = induceList({ fields: type.of.fields, examples: shown });
    if (rule && problems.every(({ kind }) => kind === 'ambiguous'))
      lists[name] = { rows: rule.rows, rules: rule.rules };
  }
  const unlearned = recipe.unlearned?.filter(({ field = '' }) => !Object.hasOwn(lists, field));
  return { recipe: { ...recipe, unlearned }, lists, at: run.deps.clock(), wantsBrowser };
}

export function readExtraction({ recipe, lists }: Extraction, fields: Field[], snapshot: Snapshot): Readings {
  const readings = readRecipe(recipe, fields, snapshot);
  for (const { name, type } of fields) {
    const rule = Object.hasOwn(lists, name) ? lists[name] : undefined;
    if (rule && type.kind === 'array' && type.of.kind === 'object')
      readings[name] = readAsList(rule, type.of.fields, snapshot);
  }
  return readings;
}

function readAsList(rule: Extraction['lists'][string], fields: Field[], snapshot: Snapshot): Reading {
  const list = readList(rule, fields, snapshot);
  if (list.state === 'failed') return list;
  const unshown = fields.find(({ name }) => !Object.hasOwn(rule.rules.fields, name));
  if (unshown)
    return {
      state: 'failed',
      failure: { code: 'NOT_LEARNED', message: `No example row shows ${unshown.name}.`, hint: 'Add it to one.' },
    };
  const failed = list.rows.flatMap(Object.values).find(({ state }) => state === 'failed');
  return failed ?? { state: 'found', value: list.rows.map(valuesOf), locator: `each ${describeRows(rule.rows)}` };
}

/** An example's data as a record. Throws BAD_INPUT for data that the schema has no place for. */
export function valuesIn(data: unknown, fields: Field[], bare: string | undefined, index: number): JsonObject {
  const values = bare ? { [bare]: data } : data;
  const fault = (cause: string): SitegraphError =>
    new SitegraphError('BAD_INPUT', `The data of example ${index + 1} ${cause}.`, {
      hint: `Give values for ${fields.map(({ name }) => name).join(', ')}.`,
    });
  if (!isObject(values)) throw fault('is not an object');
  const strangers = Object.keys(values).filter((name) => !fields.some((field) => field.name === name));
  if (strangers.length && strangers.length === Object.keys(values).length)
    throw fault(`has only ${strangers.join(', ')}, which the schema lacks`);
  return values;
}
