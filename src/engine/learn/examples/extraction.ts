import { SitegraphError } from '../../../contracts/failure.js';
import type { Field } from '../../../contracts/field.js';
import { digest, isObject, type JsonObject } from '../../../contracts/json.js';
import type { ListRule } from '../../../contracts/list-rule.js';
import { type Reading, type Readings, valuesOf } from '../../../contracts/reading.js';
import { RECIPE_VERSION } from '../../../contracts/recipe.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { learnedList } from '../../induce/threaded.js';
import { extractionKey } from '../../knowledge/shelf.js';
import type { LearnedLayer } from '../../knowledge/stored-layer.js';
import type { Pages } from '../../reach/pages.js';
import { isUsable } from '../../reach/plan.js';
import { describeRows, readList } from '../../read/list/read-list.js';
import { readRecipe } from '../../read/recipe.js';
import type { Learned } from './learned.js';
import { learnRecord } from './record.js';

export interface PageExample {
  url: string;
  /** Its page, when the caller gave it. */
  snapshot?: Snapshot;
  values: JsonObject;
}

/** What a set of examples taught `page.extract`. */
export type Extraction = LearnedLayer;

/** What these examples teach, learned once however many pages ask. `page` spares the fetch of an example that is this page. */
export async function extractionFor(
  pages: Pages,
  fields: Field[],
  examples: PageExample[],
  page: Snapshot,
): Promise<Extraction> {
  const { run } = pages.visitor;
  const { layers } = run.deps.knowledge;
  const taught = examples.map(({ url, snapshot, values }) => [url, snapshot ? digest(snapshot.body) : null, values]);
  const lesson = digest([fields, taught, run.request.profile ?? null], 32);
  const key = extractionKey(lesson);
  // Examples that bring their own pages would teach nothing more a second time.
  const isFinal = examples.every(({ snapshot }) => snapshot);
  const kept = async (): Promise<Extraction | undefined> =>
    (await layers.history(key)).find(
      (layer): layer is Extraction => layer.cause === 'examples' && (isFinal || isUsable(layer, run)),
    );

  async function learnOnce(): Promise<Extraction> {
    const { recipe, lists, wantsBrowser } = await learn(pages, fields, examples, page);
    const whole = { ...recipe, version: RECIPE_VERSION, operation: 'extract', lesson } as const;
    const extraction: Extraction = { cause: 'examples', recipe: whole, lists, at: run.deps.clock() };
    if (!wantsBrowser || run.allows('BROWSER')) await layers.keepRecipe(key, extraction);
    return extraction;
  }
  return (await kept()) ?? run.holding(`extraction/${lesson}`, async () => (await kept()) ?? learnOnce());
}

async function learn(
  pages: Pages,
  fields: Field[],
  examples: PageExample[],
  page: Snapshot,
): Promise<Pick<Learned, 'recipe' | 'wantsBrowser'> & { lists: Record<string, ListRule> }> {
  const { run } = pages.visitor;
  pages.say('Learning from the examples.');
  pages.offer(page);
  const { recipe, doubts, wantsBrowser, pages: seen } = await learnRecord(pages, { fields, examples });
  for (const { field, message, hint } of doubts)
    run.warn({ code: 'UNVERIFIED', field, message: `${message} ${hint ?? ''}`.trim() });
  const lists: Record<string, ListRule> = {};
  for (const { name, type } of fields) {
    if (type.kind !== 'array' || type.of.kind !== 'object') continue;
    // A rule can always be found for just the first row, and nobody who asks for a list alone means that.
    const isOneRow = fields.length === 1 && examples.every(({ values }) => [values[name]].flat().length === 1);
    if (!isOneRow && !recipe.unlearned?.some(({ field }) => field === name)) continue;
    const shown = examples.flatMap(({ values }, index) => {
      const [snapshot, records] = [seen[index]?.snapshot, [values[name] ?? []].flat().filter(isObject)];
      return snapshot && records.length && seen.length === examples.length ? [{ snapshot, records }] : [];
    });
    const { rule, problems } = await learnedList({ fields: type.of.fields, examples: shown });
    if (rule && problems.every(({ kind }) => kind === 'ambiguous'))
      lists[name] = { rows: rule.rows, rules: rule.rules };
  }
  const unlearned = recipe.unlearned?.filter(({ field = '' }) => !Object.hasOwn(lists, field));
  return { recipe: { ...recipe, unlearned }, lists, wantsBrowser };
}

export function readExtraction({ recipe, lists = {} }: Extraction, fields: Field[], snapshot: Snapshot): Readings {
  const readings = readRecipe(recipe, fields, snapshot);
  for (const { name, type } of fields) {
    const rule = Object.hasOwn(lists, name) ? lists[name] : undefined;
    if (rule && type.kind === 'array' && type.of.kind === 'object')
      readings[name] = readAsList(rule, type.of.fields, snapshot);
  }
  return readings;
}

function readAsList(rule: ListRule, fields: Field[], snapshot: Snapshot): Reading {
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
