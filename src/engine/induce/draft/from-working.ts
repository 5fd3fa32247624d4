import type { Field, ValueType } from '../../../contracts/field.js';
import { Money } from '../../../contracts/field.js';
import type { Form } from '../../../contracts/form.js';
import { isObject, type Json, type JsonObject } from '../../../contracts/json.js';
import type { DraftShape } from '../../../contracts/learning.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import {
  type DraftField,
  type DraftForm,
  examplesOn,
  ROW_ADDRESS,
  type WorkingDraft,
} from '../../../contracts/working-draft.js';
import { type SourcePlan, shownField, withAddresses } from './plan.js';

/** A record's values and the page that shows them. */
interface Seen {
  values: JsonObject;
  snapshot: Snapshot;
}

/** A working draft as a plan. `snapshots` has the page of each example, by its address. */
export function planFromWorking(draft: WorkingDraft, snapshots: Map<string, Snapshot>): SourcePlan {
  const pagesOf = (shape: DraftShape): NonNullable<SourcePlan['list']>[] =>
    draft.pages
      .filter((page) => page.shape === shape)
      .map((page) => ({
        url: page.url,
        items: examplesOn(page).map(({ values }) => rekeyed(values, draft.fields, 'name')),
        notItems: shape === 'LIST' ? page.notItems.map(({ values }) => rekeyed(values, draft.fields, 'name')) : [],
      }))
      .filter(({ items, notItems }) => items.length + notItems.length)
      .sort((a, b) => Number(!a.items.length) - Number(!b.items.length));
  const [lists, records] = [pagesOf('LIST'), pagesOf('RECORD')];
  const seen = [...lists, ...records].flatMap(({ url, items }) => {
    const snapshot = snapshots.get(url);
    return snapshot ? items.map((values) => ({ values, snapshot })) : [];
  });
  const fields = fieldsOf(draft.fields, seen);
  const [first, ...moreLists] = lists;
  const snapshot = first && !draft.file ? snapshots.get(first.url) : undefined;
  const list = first && { ...first, items: snapshot ? withAddresses(snapshot, fields, first.items) : first.items };
  const hasAddress =
    list?.items.some((item) => ROW_ADDRESS in item) && !fields.some(({ name }) => name === ROW_ADDRESS);
  const [record, ...moreRecords] = records.map(({ url, items: [{ url: _, ...values } = {}] }) => ({ url, values }));
  return {
    type: draft.type,
    fields: hasAddress ? [{ name: ROW_ADDRESS, type: { kind: 'url' }, optional: false }, ...fields] : fields,
    list,
    record,
    more: { lists: moreLists, records: moreRecords },
    form: draft.form && formOf(draft.form),
    guard: { login: draft.login, auth: draft.auth },
    failures: [],
  };
}

export function formOf({ url, controls, submit }: DraftForm): NonNullable<SourcePlan['form']> {
  const fill: Form['fill'] = Object.fromEntries(
    controls.map(({ control, value, input }) => [control, input ? `{${input}}` : value]),
  );
  const input = Object.fromEntries(controls.flatMap(({ value, input: name }) => (name ? [[name, value]] : [])));
  return { url, input, form: { fill, ...(submit && { submit }) } };
}

/** Values by their fields' ids as values by their names, or the other way. Those of no field are dropped. */
export function rekeyed(values: JsonObject, fields: DraftField[], to: 'name' | 'id'): JsonObject {
  const from = to === 'name' ? 'id' : 'name';
  const inner = (value: Json, own?: DraftField[]): Json => {
    if (!own) return value;
    if (Array.isArray(value)) return value.map((item) => inner(item, own));
    return isObject(value) ? rekeyed(value, own, to) : value;
  };
  const entries = fields.flatMap((field): [string, Json][] =>
    Object.hasOwn(values, field[from]) ? [[field[to], inner(values[field[from]] as Json, field.fields)]] : [],
  );
  const address = values[ROW_ADDRESS];
  return { ...(address !== undefined && { [ROW_ADDRESS]: address }), ...Object.fromEntries(entries) };
}

/** A field that has no type yet, since no example shows it, is left out. */
function fieldsOf(fields: DraftField[], seen: Seen[]): Field[] {
  return fields.flatMap((field) => {
    const { name, many } = field;
    const items = seen.flatMap(({ values, snapshot }) =>
      [values[name] ?? []].flat().map((value) => ({ value, snapshot })),
    );
    const item = itemTypeOf(field, items);
    const optional = field.optional || (!many && seen.some(({ values }) => values[name] === null));
    return item ? { name, type: many ? { kind: 'array', of: item } : item, optional } : [];
  });
}

function itemTypeOf(
  { name, kind, fields }: DraftField,
  items: { value: Json; snapshot: Snapshot }[],
): ValueType | undefined {
  if (fields) {
    const objects = items.flatMap(({ value, snapshot }) => (isObject(value) ? { values: value, snapshot } : []));
    const inner = fieldsOf(fields, objects);
    return inner.length ? { kind: 'object', fields: inner } : undefined;
  }
  if (kind) return { kind };
  if (items.some(({ value }) => Money.safeParse(value).success)) return { kind: 'money' };
  const values = items.map(({ value }) => value);
  return items[0] && shownField(items[0].snapshot, name, values).type;
}
