import type { Json } from '../../../src/contracts/json.js';
import type { Row } from './list-sites.js';

/** A doubt, as the query `doubts` gives it. */
export interface Asked {
  id: string;
  url: string;
  field: string | null;
  row: Row;
  question: string;
  choices: Json[];
}

function squash(value: Json | undefined): string {
  return String(value ?? '')
    .normalize('NFKC')
    .replace(/[\s\u200b\u00ad\ufeff]/g, '');
}

/** The rows that have most of these values, a rare value counting for more. None unless they have half of them. */
function likest(rows: Row[], values: Row): Row[] {
  const known = Object.entries(values).filter(([, value]) => value !== null);
  const having = known.map(([name, value]) => rows.filter((row) => squash(row[name]) === squash(value)));
  const worth = (row: Row): number => having.reduce((sum, some) => sum + (some.includes(row) ? 1 / some.length : 0), 0);
  const near = rows.filter(
    (row) => having.filter((some) => some.includes(row)).length * 2 >= Math.max(known.length, 1),
  );
  const most = Math.max(...near.map(worth));
  return near.filter((row) => worth(row) === most);
}

/** What a person who knew the page's `labels` would answer. They see the question, and the rows that were `read`. */
export function answerFrom(labels: Row[], read: Row[], { field, row, question, choices }: Asked): Json {
  const alike = likest(labels, row);
  if (field === null) {
    const isShown = (label: Row): boolean =>
      Object.values(label).some((value) => squash(value).length > 8 && squash(question).includes(squash(value)));
    const isRead = (label: Row): boolean => read.some((other) => likest(labels, other).includes(label));
    const missing = (alike.length ? alike : labels.filter(isShown)).find((label) => !isRead(label));
    // A row of which nothing was read is answered with its values.
    return missing ? (alike.length ? true : missing) : false;
  }
  const placed = labels[Number(/ of row (\d+) /.exec(question)?.[1]) - 1];
  const value = (alike.includes(placed) ? placed : (alike[0] ?? placed))?.[field] ?? null;
  return choices.find((choice) => squash(choice) === squash(value)) ?? value;
}
