// What a person says of a reading becomes one more example in the draft.

import type { Asking } from './ask.js';
import type { Doubt } from './doubts.js';
import { changePage, type Draft, type Field, newId, type Page, type Values, withPage } from './draft.js';
import { withGiven } from './picks.js';
import { exampleOf, labelOf, type Reading, type ReadRow, rowFor, type Trial } from './trial.js';

function pageFor(draft: Draft, { url, shape }: Reading): Page {
  return withPage(draft, url, shape).pages.find((page) => page.url === url) as Page;
}

export function askingFor(draft: Draft, { doubts }: Trial, reading: Reading, row: ReadRow, field: Field): Asking {
  const { url, shape, rows } = reading;
  const cell = row.cells.find((each) => each.field === field.id);
  const doubt = doubts.find((each) => each.url === url && each.field === field.id && each.row === rows.indexOf(row));
  return {
    url,
    field,
    row: rowFor(pageFor(draft, reading), row, rows, field.id),
    part: field.fields?.[0]?.id,
    label: shape === 'LIST' ? labelOf(row, rows, field.id) : undefined,
    read: cell?.isRead ? cell.value : undefined,
    message: cell?.message,
    choices: doubt?.choices,
  };
}

/** Nothing, for a doubt that is about a whole row. */
export function askingOf(draft: Draft, trial: Trial, doubt: Doubt): Asking | undefined {
  const reading = trial.pages.find(({ url }) => url === doubt.url);
  const [row, field] = [reading?.rows[doubt.row ?? -1], draft.fields.find(({ id }) => id === doubt.field)];
  const asked =
    field ?? (doubt.field ? { id: doubt.field, name: doubt.field, many: false, optional: false } : undefined);
  return reading && row && asked && askingFor(draft, trial, reading, row, asked);
}

export function withAnswer(draft: Draft, trial: Trial, doubt: Doubt, value: unknown): Draft {
  const shape = trial.pages.find(({ url }) => url === doubt.url)?.shape ?? 'LIST';
  const opened = withPage(draft, doubt.url, shape);
  const asking = askingOf(opened, trial, doubt);
  if (asking) return withGiven(opened, asking, value === null && asking.field.many ? [] : value);
  const [key, values] = value ? (['items', doubt.asRow] as const) : (['notItems', doubt.asNoRow] as const);
  if (doubt.field || !Object.keys(values ?? {}).length) return opened;
  return changePage(opened, doubt.url, (page) => ({
    [key]: [...page[key], { id: newId(), values: values as Values }],
  }));
}

export function withNoRow(draft: Draft, reading: Reading, row: ReadRow): Draft {
  const page = pageFor(draft, reading);
  const example = exampleOf(page, row, reading.rows);
  return changePage(withPage(draft, page.url, 'LIST'), page.url, ({ items, notItems }) => ({
    items: items.filter((item) => item.id !== example?.id),
    notItems: [...notItems, rowFor({ ...page, items: [] }, row, reading.rows)],
  }));
}
