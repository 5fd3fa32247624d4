import { parse } from 'csv-parse/sync';
import { messageOf, SitegraphError } from '../../../contracts/failure.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { checkCells, sheetAsHtml, type Written } from './sheet.js';

/** Of two that fit alike, the first is taken: a comma is the likeliest to be part of a value. */
const DELIMITERS = ['\t', ';', '|', ','];
const SAMPLE_ROWS = 200;
const OPTIONS = { relax_column_count: true, record_delimiter: ['\r\n', '\n', '\r'], bom: true };

export function csvAsHtml({ body, url }: Snapshot): Written {
  // Excel's own way to name the separator.
  const [declaration = '', declared] = /^"?sep=(.)"?\r?\n/i.exec(body) ?? [];
  const text = body.slice(declaration.length);
  const delimiter = declared ?? delimiterOf(text);
  let cells = 0;
  const on_record = (row: string[]): string[] => {
    cells += row.length;
    checkCells(cells, url);
    return row.map((cell) => /^="(.*)"$/.exec(cell)?.[1] ?? cell);
  };
  let rows: string[][];
  try {
    rows = parse(text, { ...OPTIONS, delimiter, relax_quotes: true, ltrim: delimiter !== '\t', on_record });
  } catch (error) {
    if (error instanceof SitegraphError) throw error;
    throw new SitegraphError('UNREADABLE', `The CSV at ${url} cannot be read: ${messageOf(error)}.`, {
      hint: 'A quote is opened and not closed. Select its text to see the file as it is.',
    });
  }
  const { width } = commonWidth(rows);
  const first = rows.findIndex((row) => row.length >= width);
  const header = rows[first] ?? [];
  const ragged = rows.findIndex((row, at) => at > first && row.slice(header.length).some((cell) => cell.trim()));
  const message = `Row ${ragged + 1} of ${url} has more cells than the header, so its values may be in the wrong columns.`;
  return { html: sheetAsHtml(rows), warnings: ragged < 0 ? [] : [{ code: 'AMBIGUOUS', message }] };
}

/** The one that cuts most rows into the same number of cells. */
function delimiterOf(text: string): string {
  const fits = DELIMITERS.map((delimiter) => {
    const options = {
      ...OPTIONS,
      delimiter,
      to: SAMPLE_ROWS,
      ltrim: delimiter !== '\t',
      skip_records_with_error: true,
    };
    return { delimiter, ...commonWidth(parse(text.slice(0, 2 ** 20), options)) };
  });
  return fits.sort((a, b) => b.rows - a.rows).find(({ rows }) => rows)?.delimiter ?? ',';
}

function commonWidth(rows: string[][]): { width: number; rows: number } {
  const counts = new Map<number, number>();
  for (const { length } of rows) if (length > 1) counts.set(length, (counts.get(length) ?? 0) + 1);
  const [width = 1, count = 0] = [...counts].sort((a, b) => b[1] - a[1])[0] ?? [];
  return { width, rows: count };
}
