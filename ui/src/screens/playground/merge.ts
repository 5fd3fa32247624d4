import { isRecord } from '../../format.js';
import { type Draft, hasExamples, isSame, type Row, withoutField } from './draft.js';

type Keyed = { id: string }[];

/**
 * A draft on top of its file as that is now. `base` is the file as the draft opened it. Where both have changed the same
 * thing the file wins, and `lost` counts those.
 */
export function rebased(base: Draft, ours: Draft, theirs: Draft): { draft: Draft; lost: number } {
  let lost = 0;
  function merged(old: unknown, own: unknown, other: unknown, isKeyed = false): unknown {
    if (isSame(own, old) || isSame(own, other)) return other;
    if (isSame(other, old)) return own;
    if (isKeyed && [old, own, other].every(Array.isArray)) {
      const all = [old, own, other] as [Keyed, Keyed, Keyed];
      const ids = new Set([...all[2], ...all[1]].map(({ id }) => id));
      const find = (some: Keyed, id: string): unknown => some.find((each) => each.id === id);
      return [...ids].flatMap((id) => merged(find(all[0], id), find(all[1], id), find(all[2], id)) ?? []);
    }
    if (isRecord(old) && isRecord(own) && isRecord(other)) {
      const entries = Object.keys({ ...other, ...own }).map((key) => [
        key,
        merged(old[key], own[key], other[key], /^(fields|pages|items|notItems)$/.test(key) && !isValues.has(old)),
      ]);
      return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
    }
    lost += 1;
    return other;
  }
  const isValues = new Set(base.pages.flatMap((page) => [...page.items, ...page.notItems].map(({ values }) => values)));
  const draft = merged(base, ours, theirs) as Draft;
  const doubled = draft.fields.filter(
    ({ id, name }) => id.startsWith('+') && draft.fields.some((field) => field.id === name && field.name === name),
  );
  return { draft: doubled.reduce((rest, { id }) => withoutField(rest, id), draft), lost: lost + doubled.length };
}

/** The draft once its file holds all of it. The pages that were only tried stay open. */
export function adopted(draft: Draft, saved: Draft): Draft {
  const tried = draft.pages.filter((page) => !hasExamples(page) && !saved.pages.some(({ url }) => url === page.url));
  return { ...saved, profile: draft.profile, pages: [...saved.pages, ...tried] };
}

/** The draft as a change to `saved`, which is an earlier download of it that nobody has edited. */
export function continued(draft: Draft, saved: Draft): Draft {
  const ids = new Map(
    draft.fields.map(({ id, name }) => [id, saved.fields.some((field) => field.id === name) ? name : `+${id}`]),
  );
  const rekeyed = (rows: Row[]): Row[] =>
    rows.map(({ id, values }) => ({
      id,
      values: Object.fromEntries(Object.entries(values).map(([key, value]) => [ids.get(key) ?? key, value])),
    }));
  return {
    ...saved,
    profile: draft.profile,
    fields: draft.fields.map((field) => ({ ...field, id: ids.get(field.id) ?? field.id })),
    pages: draft.pages.map((page) => ({
      ...page,
      id: saved.pages.find(({ url, shape }) => url === page.url && shape === page.shape)?.id ?? `+${page.id}`,
      items: rekeyed(page.items),
      notItems: rekeyed(page.notItems),
    })),
  };
}
