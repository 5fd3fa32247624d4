import { unzipSync, zipSync } from 'fflate';
import { messageOf, SitegraphError } from '../../../contracts/failure.js';
import { mapValues } from '../../../contracts/json.js';
import { LIMITS } from '../../../contracts/limits.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { all, first, htmlOf, parseHtml } from '../dom.js';
import { textOf } from '../text.js';
import { checkCells, isHeader, sheetAsHtml, tagged, type Written } from './sheet.js';

const STYLES = ["p[style-name='Title'] => h1:fresh", "p[style-name='Quote'] => blockquote > p:fresh"];
const DAY_MS = 86_400_000;

export function wordAsHtml(snapshot: Snapshot): Promise<Written> {
  return reading(snapshot, 'Word file', async (buffer) => {
    const { default: mammoth } = await import('mammoth');
    const convertImage = mammoth.images.imgElement(async () => ({ src: '' }));
    const { value } = await mammoth.convertToHtml({ buffer }, { styleMap: STYLES, convertImage });
    const document = parseHtml(value);
    // Few authors mark a header row as one.
    for (const table of all(document, 'table:not(:has(th))')) {
      const rows = all(table, ':scope > * > tr').map((row) => all(row, ':scope > td'));
      const texts = rows.map((row) => row.map(textOf));
      const [top = []] = rows;
      const standsOut =
        top.length > 2 || top.every((cell) => first(cell, 'strong')) || texts.slice(1).every((row) => !isHeader([row]));
      if (rows.length > 1 && standsOut && isHeader(texts)) for (const cell of top) cell.name = 'th';
    }
    return { html: htmlOf(first(document, 'body') ?? document) };
  });
}

export function workbookAsHtml(snapshot: Snapshot): Promise<Written> {
  return reading(snapshot, 'workbook', async (buffer) => {
    const { default: readSheets } = await import('read-excel-file/node');
    const sheets = await readSheets(buffer);
    checkCells(
      sheets.reduce((count, { data }) => count + data.length * (data[0]?.length ?? 0), 0),
      snapshot.url,
    );
    const sections = sheets.map(({ sheet, data }) => {
      const html = sheetAsHtml(
        data.map((row) => row.map(cellText)),
        sheet,
      );
      return html && `<section>${tagged('h2', sheet)}${html}</section>`;
    });
    return { html: sections.join('\n') };
  });
}

function cellText(value: unknown): string {
  // Excel itself shows 15 digits, which hides the noise of binary arithmetic.
  if (typeof value === 'number') return String(Number.isInteger(value) ? value : Number(value.toPrecision(15)));
  if (!(value instanceof Date)) return String(value ?? '');
  const time = Math.round(value.getTime() / 1000) * 1000;
  const iso = new Date(time).toISOString();
  // A time of day is kept as a time on Excel's day 0.
  return iso < '1900' ? iso.slice(11, 19) : iso.slice(0, time % DAY_MS ? 19 : 10);
}

/** The library reads a cell such as `#DIV/0!` as an empty one. */
function withErrorsAsText(part: Uint8Array): Uint8Array {
  const xml = Buffer.from(part.buffer, part.byteOffset, part.length);
  if (!xml.includes(' t="e"')) return part;
  return Buffer.from(xml.toString('latin1').replace(/(<(?:\w+:)?c(?: [^<>]*)? t=)"e"/g, '$1"str"'), 'latin1');
}

async function reading(
  { body, url }: Snapshot,
  what: string,
  read: (archive: Buffer) => Promise<Written>,
): Promise<Written> {
  let size = 0;
  const filter = ({ name, originalSize }: { name: string; originalSize: number }): boolean => {
    if (!/\.(?:xml|rels)$/.test(name)) return false;
    size += originalSize;
    if (size <= LIMITS.officeBytes) return true;
    const message = `The ${what} at ${url} unpacks to more than ${LIMITS.officeBytes / 2 ** 20} MB of text.`;
    throw new SitegraphError('TOO_LARGE', message, { hint: 'Split it into smaller files.' });
  };
  try {
    // Unpacked here, where no part can grow past the size that it declares, and packed again with no compression.
    const parts = mapValues(unzipSync(Buffer.from(body, 'base64'), { filter }), withErrorsAsText);
    return await read(Buffer.from(zipSync(parts, { level: 0 })));
  } catch (error) {
    if (error instanceof SitegraphError) throw error;
    throw new SitegraphError(
      'UNREADABLE',
      `The ${what} at ${url} is damaged: ${messageOf(error).replace(/\.?$/, '.')}`,
      {
        hint: 'Check that it opens in the program that made it.',
      },
    );
  }
}
