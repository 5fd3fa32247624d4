import { readFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import { messageOf, SitegraphError } from '../../contracts/failure.js';
import { isObject, type JsonObject } from '../../contracts/json.js';
import { snapshotOf } from '../../engine/page/decode.js';

const DELIMITERS = [',', ';', '\t', '|'];
/** A header is looked for among this many rows, under any title or note. */
const HEADER_WITHIN = 20;

/** A row by the line of the file that it starts on. `isText` says that its values are a spreadsheet's cells. */
export type Row = { line: number } & ({ values: JsonObject; isText: boolean } | { fault: string });

/** Names compare without their case, spaces and punctuation: `Idempotency Key` is `idempotencyKey`. */
export function nameKey(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
}

/** The rows of a CSV or JSON Lines file, however it was saved. `columns` are the names by which a header is known. */
export function readRows(path: string, columns: string[]): Row[] {
  const text = readText(path).replace(/\r\n?/g, '\n');
  return /^\s*[{[]/.test(text) || /\.(jsonl|ndjson)$/i.test(path) ? jsonRows(text) : csvRows(text, columns, path);
}

function readText(path: string): string {
  let bytes: Buffer;
  try {
    bytes = readFileSync(path);
  } catch (error) {
    throw new SitegraphError('BAD_INPUT', `${path} could not be read: ${messageOf(error)}.`);
  }
  const { kind, body } = snapshotOf({
    url: path,
    status: 200,
    headers: { 'content-type': 'text/plain' },
    bytes,
    fetchedAt: 0,
  });
  if (kind !== 'pdf' && kind !== 'binary') return body;
  throw new SitegraphError('BAD_INPUT', `${path} is not text.`, { hint: 'Save it as CSV or JSON Lines.' });
}

function jsonRows(text: string): Row[] {
  const toRow = (values: unknown, line: number): Row =>
    isObject(values) ? { line, values, isText: false } : { line, fault: 'It is not a JSON object.' };
  try {
    // One JSON array will do too; its rows are then numbered by their place in it.
    if (text.trimStart().startsWith('['))
      return (JSON.parse(text) as unknown[]).map((values, index) => toRow(values, index + 1));
  } catch {}
  return text.split('\n').flatMap((content, index) => {
    try {
      return content.trim() ? toRow(JSON.parse(content), index + 1) : [];
    } catch (error) {
      return { line: index + 1, fault: `It is not JSON: ${messageOf(error)}.` };
    }
  });
}

interface Cells {
  line: number;
  cells: string[];
  fault?: string;
}

function csvRows(text: string, columns: string[], path: string): Row[] {
  const known = new Set(columns.map(nameKey));
  const score = ({ cells }: Cells): number => cells.filter((cell) => known.has(nameKey(cell))).length;
  const bytes = Buffer.from(text);
  const headers = DELIMITERS.flatMap((delimiter) =>
    split(bytes, delimiter, HEADER_WITHIN).map((row) => ({ ...row, delimiter })),
  );
  // A title can be one of the names too, and the header has more of them, or more cells.
  const [header] = headers
    .filter(score)
    .sort((a, b) => score(b) - score(a) || filled(b) - filled(a) || a.line - b.line);
  if (!header) return addressRows(text.split('\n'), path);

  const names = header.cells;
  const twice = names.find(
    (name, index) => name && names.findIndex((other) => nameKey(other) === nameKey(name)) < index,
  );
  if (twice)
    throw new SitegraphError('BAD_INPUT', `${path} has two columns named "${twice}".`, { hint: 'Remove one.' });
  return split(bytes, header.delimiter)
    .filter(({ line, cells }) => line > header.line && cells.join() !== names.join())
    .map(({ line, cells, fault }) => {
      if (fault) return { line, fault };
      if (cells.slice(names.length).some(Boolean))
        return {
          line,
          fault: `It has more cells than the header. Put quotes around a value that holds "${header.delimiter}".`,
        };
      return {
        line,
        isText: true,
        values: Object.fromEntries(
          names.flatMap((name, index) => (name && cells[index] ? [[name, cells[index]]] : [])),
        ),
      };
    });
}

function filled({ cells }: Cells): number {
  return cells.filter(Boolean).length;
}

/** A sound file takes one parse. After a row with a stray quote it goes on from the next line, so that costs no other row. */
function split(bytes: Buffer, delimiter: string, limit = Number.POSITIVE_INFINITY): Cells[] {
  const rows: Cells[] = [];
  let [at, line] = [0, 1];
  function read(end: number, relax_quotes: boolean): boolean {
    const [start, first] = [at, line];
    const on_record = (cells: string[], info: { bytes: number; lines: number }): undefined => {
      if (cells.some((cell) => cell.trim())) rows.push({ line, cells: cells.map((cell) => cell.trim()) });
      [at, line] = [start + info.bytes, first + info.lines];
      if (rows.length >= limit) throw new Error('That is enough.');
    };
    try {
      parse(bytes.subarray(start, end), {
        delimiter,
        ltrim: delimiter !== '\t',
        relax_column_count: true,
        relax_quotes,
        on_record,
      });
      return true;
    } catch {
      return rows.length >= limit;
    }
  }
  while (!read(bytes.length, false)) {
    const [end, next] = [bytes.indexOf('\n', at) + 1 || bytes.length, line + 1];
    if (!read(end, true)) rows.push({ line, cells: [], fault: 'It has a quote that is never closed.' });
    [at, line] = [end, next];
  }
  return rows;
}

/** A file with no header can only be a list of addresses. */
function addressRows(lines: string[], path: string): Row[] {
  const rows = lines
    .map((text, index) => ({ line: index + 1, isText: true, values: { url: text.trim().replace(/^"|"$/g, '') } }))
    .filter(({ values }) => values.url);
  if (rows.length && /^https?:\/\/\S+$/i.test(rows[0]?.values.url ?? '')) return rows;
  throw new SitegraphError('BAD_INPUT', `${path} has no header that names a request's parts.`, {
    hint: 'Start it with a row such as "url,objective" or "source,operation,id".',
  });
}
