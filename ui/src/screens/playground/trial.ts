import { useEffect, useMemo, useRef, useState } from 'react';
import { request, type Trouble } from '../../api/client.js';
import { graphql } from '../../generated/gql.js';
import type { TryDraftQuery } from '../../generated/graphql.js';
import {
  ADDRESS,
  type Draft,
  type Field,
  hasExamples,
  hasFaults,
  isSame,
  newId,
  type Page,
  type Row,
  type Values,
} from './draft.js';
import { isAddress } from './elements.js';

const TryDraft = graphql(`
  query TryDraft($draft: JSON!, $also: [URL!]) {
    tryDraft(draft: $draft, also: $also) {
      name path source hash query obstacle kinds paging
      changes { sign text }
      failures { ...Failure }
      doubts { url question choices field row asRow asNoRow }
      pages {
        url shape count
        failure { ...Failure }
        rows { url cells { field isRead value confidence locator message } }
      }
    }
  }
`);

export type Trial = TryDraftQuery['tryDraft'];
export type Reading = Trial['pages'][number];
export type ReadRow = Reading['rows'][number];
export type Cell = ReadRow['cells'][number];

export interface Tried {
  /** The latest that came, which may be of an earlier draft. */
  trial?: Trial;
  error?: Trouble;
  /** `trial` is of the draft as it is now. */
  isCurrent: boolean;
  isBusy: boolean;
  retry(): void;
}

/** Clicks that come this close together are learned from at once. */
const PAUSE_MS = 350;

export const SOURCE_NAME = /^[A-Za-z]\w*$/;
export const TYPE_NAME = /^[A-Z][A-Za-z\d]*$/;

/** A name that is still being typed is left to the gateway. */
export function sent(draft: Draft): Draft {
  const { name = '', type = '' } = draft;
  return {
    ...draft,
    name: SOURCE_NAME.test(name) || draft.file ? name : undefined,
    type: TYPE_NAME.test(type) ? type : undefined,
  };
}

/** Tries the draft again whenever it changes, one trial at a time. */
export function useTrial(draft: Draft, also: string[] | undefined, loads: number): Tried {
  const isEmpty = !draft.file && !(draft.fields.length && draft.pages.some(hasExamples));
  const [tries, setTries] = useState(0);
  const key =
    isEmpty || hasFaults(draft.fields) ? undefined : JSON.stringify([{ draft: sent(draft), also }, loads, tries]);
  const [last, setLast] = useState<{ key: string; trial?: Trial; error?: Trouble; fields?: Field[] }>();
  const running = useRef<Promise<unknown>>(undefined);

  useEffect(() => {
    if (!key) return;
    let isWanted = true;
    const timer = setTimeout(async () => {
      await running.current;
      if (!isWanted) return;
      const [variables]: [{ draft: Draft }] = JSON.parse(key);
      const { fields } = variables.draft;
      running.current = request(TryDraft, variables).then(
        ({ tryDraft }) => setLast({ key, trial: tryDraft, fields }),
        (error: Trouble) => setLast((old) => ({ ...old, key, error })),
      );
    }, PAUSE_MS);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [key]);

  const trial = useMemo(
    () => last?.trial && withIds(last.trial, last.fields ?? [], draft.fields),
    [last, draft.fields],
  );
  const isLatest = key !== undefined && last?.key === key;
  return {
    trial: isEmpty ? undefined : trial,
    error: isLatest ? last.error : undefined,
    isCurrent: isLatest && !last.error,
    isBusy: key !== undefined && !isLatest,
    retry: () => setTries(tries + 1),
  };
}

/** Saving gives the fields other ids, and the last trial stays in view until the next has come. */
function withIds(trial: Trial, before: Field[], now: Field[]): Trial {
  const gone = before.filter(({ id }) => !now.some((field) => field.id === id));
  const ids = new Map(gone.flatMap(({ id, name }) => (now.some((field) => field.id === name) ? [[id, name]] : [])));
  if (!ids.size) return trial;
  const renamed = (cell: Cell): Cell => ({ ...cell, field: ids.get(cell.field) ?? cell.field });
  const rowsOf = ({ rows }: Reading): ReadRow[] => rows.map((row) => ({ ...row, cells: row.cells.map(renamed) }));
  return { ...trial, pages: trial.pages.map((page) => ({ ...page, rows: rowsOf(page) })) };
}

export function valuesIn({ cells }: ReadRow): Values {
  return Object.fromEntries(cells.filter(({ isRead }) => isRead).map(({ field, value }) => [field, value]));
}

/** The values that no other row has, which tell this one apart. */
function ownValues(row: ReadRow, rows: ReadRow[]): [string, unknown][] {
  const others = rows.filter((other) => other !== row).map(valuesIn);
  return Object.entries(valuesIn(row)).filter(
    ([id, value]) => value !== null && !others.some((other) => isSame(other[id], value)),
  );
}

/** A few words by which a person knows a row. */
export function labelOf(row: ReadRow, rows: ReadRow[], except?: string): string | undefined {
  const isText = ([id, value]: [string, unknown]): boolean =>
    id !== except && id !== ADDRESS && typeof value === 'string' && /\p{L}{2}/u.test(value) && !isAddress(value);
  return ownValues(row, rows).find(isText)?.[1] as string | undefined;
}

/** The example that a read row is, if it is one. */
export function exampleOf(page: Page | undefined, row: ReadRow, rows: ReadRow[]): Row | undefined {
  if (page?.shape !== 'LIST') return page?.items[0];
  const agrees = (values: Values, [id, value]: [string, unknown]): boolean =>
    id === ADDRESS && typeof values[id] === 'string'
      ? URL.parse(values[id], page.url)?.href === value
      : isSame(values[id], value) || (typeof value === 'number' && values[id] === String(value));
  const score = (values: Values, some: ReadRow): number =>
    Object.entries(valuesIn(some)).filter((entry) => agrees(values, entry)).length;
  return page.items.find(({ values }) => {
    const own = score(values, row);
    return own > 0 && rows.every((other) => other === row || score(values, other) < own);
  });
}

/** That example, or else a new one, named by as few values as will do: an example vouches for them all. */
export function rowFor(page: Page | undefined, row: ReadRow, rows: ReadRow[], except?: string): Row {
  const known = exampleOf(page, row, rows);
  if (known || page?.shape !== 'LIST') return known ?? { id: newId(), values: {} };
  const label = labelOf(row, rows, except);
  const plain = Object.entries(valuesIn(row)).filter(([id, value]) => id !== except && typeof value !== 'object');
  const marks = label ? plain.filter(([id, value]) => value === label || id === ADDRESS) : plain;
  return { id: newId(), values: Object.fromEntries(marks) };
}
