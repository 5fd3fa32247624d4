import { filterEntries, mapValues } from '../contracts/json.js';
import type { ListData, Load, RecordData } from '../contracts/load.js';
import type { FieldResult, FieldResults, Provenance } from '../contracts/reading.js';
import { lookupOf, mayRead, type Operation, type Source } from '../contracts/source.js';
import { costsMore } from '../contracts/tier.js';

/** What differs between caching records and caching pages of lists. */
export interface EntryKind<Data> {
  /** Whether the entry has all that the load asks for, each part `fresh`. */
  answers(entry: Data, load: Load, fresh: (fetchedAt: number) => boolean): boolean;
  /** The load, less what the entry already answers. */
  narrow(entry: Data, load: Load, fresh: (fetchedAt: number) => boolean): Load;
  /** The new data, with what is still good of the old. */
  merge(old: Data, data: Data, fresh: (fetchedAt: number) => boolean): Data;
  /** What may be stored: failures are not. */
  storable(data: Data): Data | undefined;
  /** The entry, with each value's provenance changed. */
  restamp(entry: Data, change: (from: Provenance) => Provenance): Data;
}

type Known = Exclude<FieldResult, { state: 'failed' }>;

function isKnown(result: FieldResult | undefined): result is Known {
  return result !== undefined && result.state !== 'failed';
}

function keep(results: FieldResults, test: (result: Known) => boolean): FieldResults {
  return filterEntries(results, (result) => isKnown(result) && test(result));
}

function restampAll(results: FieldResults, change: (from: Provenance) => Provenance): FieldResults {
  return mapValues(results, (result) => (isKnown(result) ? { ...result, from: change(result.from) } : result));
}

function has({ fields }: RecordData, name: string, fresh: (fetchedAt: number) => boolean): boolean {
  const result = fields[name];
  return isKnown(result) && fresh(result.from.fetchedAt);
}

/** Each field has its own age, since a later query can add what an earlier one did not need. */
export const RECORD_ENTRIES: EntryKind<RecordData> = {
  answers: (entry, load, fresh) => fresh(entry.fetchedAt) && load.fields.every((name) => has(entry, name, fresh)),

  narrow(entry, load, fresh) {
    const fields = load.fields.filter((name) => !has(entry, name, fresh));
    const tiers = fields.map((name) => (isKnown(entry.fields[name]) ? entry.fields[name].from.tier : undefined));
    const fromApi = Object.values(keep(entry.fields, ({ from }) => from.tier === 'API' && fresh(from.fetchedAt)));
    return {
      ...load,
      fields,
      // "Not modified" vouches for the static page, and for nothing that came another way.
      validators: tiers.every((tier) => tier === 'HTML') ? entry.validators : undefined,
      pastApi: (fromApi.length > 0 && fields.length > 0 && !tiers.includes('API')) || undefined,
    };
  },

  merge(old, data, fresh) {
    // The new validators must not vouch for values from an older version of the page.
    const fields = keep(old.fields, ({ from }) => !data.validators || from.tier !== 'HTML');
    for (const [name, result] of Object.entries(data.fields)) {
      const kept = has({ ...old, fields }, name, fresh) && (fields[name] as Known);
      if (!kept || (isKnown(result) && !costsMore(result.from.tier, kept.from.tier))) fields[name] = result;
    }
    return { ...data, fields };
  },

  storable(data) {
    const fields = keep(data.fields, () => true);
    return Object.keys(fields).length ? { ...data, fields } : undefined;
  },

  restamp: (entry, change) => ({ ...entry, fields: restampAll(entry.fields, change) }),
};

export function listEntries(source: Source, list: Operation): EntryKind<ListData> {
  const lookup = lookupOf(source, list.shape);

  /** No row has this field, though another reading of the list could give it, and the rows' own pages could not. */
  function lacks({ rows }: ListData, name: string): boolean {
    if (!rows.length || (lookup && mayRead(lookup, name))) return false;
    return rows.every((row) => row[name]?.state === 'failed' || (!row[name] && name in list.read));
  }

  const answers: EntryKind<ListData>['answers'] = (entry, load, fresh) =>
    fresh(entry.fetchedAt) && !load.fields.some((name) => lacks(entry, name));

  return {
    answers,
    narrow: (entry, load) => ({ ...load, validators: answers(entry, load, () => true) ? entry.validators : undefined }),
    merge: (_, data) => data,
    storable: (data) => data,
    restamp: (entry, change) => ({ ...entry, rows: entry.rows.map((row) => restampAll(row, change)) }),
  };
}
