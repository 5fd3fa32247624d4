import { isRecord } from '../../format.js';
import { examplesOn, type Field, listed, type Page, type Row, type Values } from './draft.js';
import type { Mark } from './page-frame.js';
import { elementAt, type Near, type Places, rowFinder } from './places.js';
import { type ReadRow, valuesIn } from './trial.js';

/** One value of an example or of a reading, and where the page has it. */
export interface Sighting {
  field: Field;
  value: unknown;
  element: Element;
}

export interface SeenRow {
  example?: Row;
  read?: ReadRow;
  anchor?: Element;
  /** Whether an element is in this row. A row has none until other rows are known. */
  holds?(element: Element): boolean;
  picked: Sighting[];
  found: Sighting[];
}

/** A draft's examples and its readings, laid over one shown page. */
export interface Scene {
  places: Places;
  page: Page;
  readRows: ReadRow[];
  rows: SeenRow[];
}

export function sceneOf(places: Places, page: Page, fields: Field[], readRows: ReadRow[], paths: string[] = []): Scene {
  const spots = paths.flatMap((path) => elementAt(places.page, path) ?? []).reverse();
  const examples = examplesOn(page);
  const seen = (row: Pick<SeenRow, 'example' | 'read' | 'anchor' | 'holds'>): SeenRow => {
    const near = { anchor: row.anchor, isWithin: row.holds, spots };
    const picked = sightings(places, fields, row.example?.values ?? {}, near);
    const open = fields.filter(({ id }) => !(id in (row.example?.values ?? {})));
    return {
      ...row,
      picked,
      found: row.read ? sightings(places, open, valuesIn(row.read), { ...near, spots: [] }) : [],
    };
  };
  if (page.shape === 'RECORD')
    return { places, page, readRows, rows: [seen({ example: examples[0], read: readRows[0], holds: () => true })] };

  const anchors = readRows.length > 1 ? places.anchors(readRows.map(valuesIn)) : [];
  const rowAt = rowFinder(anchors);
  const placed = places
    .anchors(
      examples.map(({ values }) => values),
      spots,
    )
    .map((anchor, index) => ({
      example: examples[index] as Row,
      anchor,
      at: anchor ? rowAt(anchor) : -1,
    }));
  const isAlone = anchors.filter(Boolean).length < 2;
  const rows = isAlone
    ? []
    : anchors.map((anchor, index) => ({
        anchor,
        read: readRows[index],
        example: placed.find(({ at }) => at === index)?.example,
        holds: (element: Element) => rowAt(element) === index,
      }));
  const others = placed.filter(({ example }) => !rows.some((row) => row.example === example));
  return { places, page, readRows, rows: [...rows, ...others].map(seen) };
}

function sightings(places: Places, fields: Field[], values: Values, near: Near): Sighting[] {
  return fields.flatMap((field) => {
    const items = listed(values[field.id]);
    if (!field.fields)
      return items.flatMap((value) =>
        [places.best(value, near) ?? []].flat().map((element) => ({ field, value, element })),
      );
    const objects = items.filter(isRecord);
    return places.anchors(objects, near.spots).flatMap((anchor, index) =>
      Object.values(objects[index] ?? {})
        .flatMap(listed)
        .flatMap((value) =>
          [(anchor && places.best(value, { anchor })) ?? []].flat().map((element) => ({ field, value, element })),
        ),
    );
  });
}

export function marksIn({ rows }: Scene, fields: Field[]): Mark[] {
  const marks = (kind: 'picked' | 'found'): Mark[] =>
    rows.flatMap((row) => row[kind].map(({ element, field }) => ({ element, kind, colour: fields.indexOf(field) })));
  return [...marks('found'), ...marks('picked')];
}

const MOST_PLACES = 3;

export function letterOf(index: number): string {
  return String.fromCharCode('a'.charCodeAt(0) + index);
}

/** A question's choices, each with its letter, and the row that it is about. */
export function choiceMarks(places: Places, row: Values | undefined, choices: unknown[]): Mark[] {
  const [anchor] = row ? places.anchors([row]) : [];
  const marks = choices
    .filter((choice) => choice !== null)
    .flatMap((choice, index) => {
      const values = listed(choice).flatMap((item) =>
        isRecord(item) && !('amount' in item) ? Object.values(item) : item,
      );
      const elements = values.flatMap((value) =>
        anchor ? (places.best(value, { anchor }) ?? []) : row ? [] : places.of(value).slice(0, MOST_PLACES),
      );
      return elements.map((element): Mark => ({ element, kind: 'choice', label: letterOf(index) }));
    });
  return [...marks, ...(anchor ? [{ element: anchor, kind: 'asked' } as const] : [])];
}
