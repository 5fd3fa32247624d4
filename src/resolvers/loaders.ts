import DataLoader from 'dataloader';
import type { Json, JsonObject } from '../contracts/json.js';
import type { Load, Loaded, RecordData } from '../contracts/load.js';
import type { Operation, Source } from '../contracts/source.js';
import type { Branch } from './scope.js';

/** The most records in one run, and so in one call of a `batch` adapter. */
const BATCH_SIZE = 100;

export interface Want {
  key: Json;
  fields: string[];
  url?: string;
  /** What is already known of the record. It is asked for only if the record is loaded. */
  row?(): JsonObject;
}

/** Gathers the fields that one tick asks of an entity's records, so that each record loads once, and all in one run. */
export function loaderFor(
  branch: Branch,
  source: Source,
  lookup: Operation,
): DataLoader<Want, Loaded<RecordData>, string> {
  return branch.once(
    `loader ${source.name} ${lookup.name}`,
    () =>
      new DataLoader((wants) => loadAll(branch, source, lookup, wants), {
        cacheKeyFn: ({ key, fields }) => `${fields.join()} ${key}`,
      }),
  );
}

async function loadAll(
  branch: Branch,
  source: Source,
  lookup: Operation,
  wants: readonly Want[],
): Promise<Loaded<RecordData>[]> {
  const byKey = new Map<string, Load>();
  for (const { key, fields, url, row } of wants) {
    const load = byKey.get(String(key)) ?? {
      input: { [lookup.shape.key as string]: key },
      fields: [],
      url,
      row: row?.(),
    };
    load.fields.push(...fields.filter((name) => !load.fields.includes(name)));
    byKey.set(String(key), load);
  }
  const scope = await scopeFor(branch, source);
  const loads = [...byKey.values()];
  const batches = Array.from({ length: Math.ceil(loads.length / BATCH_SIZE) }, (_, index) =>
    branch.context.services.reads.records(
      scope,
      source,
      lookup,
      loads.slice(index * BATCH_SIZE, (index + 1) * BATCH_SIZE),
    ),
  );
  const loaded = (await Promise.all(batches)).flat();
  const answers = new Map([...byKey.keys()].map((key, index) => [key, loaded[index] as Loaded<RecordData>]));
  return wants.map(({ key }) => answers.get(String(key)) as Loaded<RecordData>);
}

/** A link may lead to a site for which the branch's profile holds nothing. That site is read as a stranger reads it. */
export async function scopeFor(branch: Branch, source: Source): Promise<Branch> {
  if (branch.profile === undefined || branch.once('source', () => source) === source) return branch;
  const profiles = await branch.once('profiles', () => branch.context.services.profiles.list());
  const holds = profiles.find(({ id }) => id === branch.profile)?.origins.includes(new URL(source.origin).origin);
  return holds ? branch : branch.anonymous();
}
