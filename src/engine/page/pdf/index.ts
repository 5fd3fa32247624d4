import { escapeText } from 'entities';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { memoize } from '../dom.js';
import { pdfFactsOf, pdfTextOf } from './document.js';
import type { Part } from './parts.js';

export { pdfFactsOf, pdfTextOf };

const BULLET = /^[•◦▪‣●■] ?/;
const UNSPACED_SCRIPT = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}，。、]$/u;

/**
 * A PDF as simple HTML, for the readers that know only HTML: a `section#page-N` for each page, a `p` or a heading for
 * each line, and a `table` for lines that have several cells. Throws UNREADABLE or TOO_LARGE, naming the cause.
 */
export const pdfAsHtml = memoize(async (snapshot: Snapshot): Promise<Snapshot> => {
  const { pages, warnings } = await pdfTextOf(snapshot);
  const { title = '' } = await pdfFactsOf(snapshot);
  const sections = pages.map(
    (parts, index) => `<section id="page-${index + 1}">\n${parts.map(lineByLine).join('\n')}\n</section>`,
  );
  const body = `<!doctype html>\n<title>${escapeText(title)}</title>\n${sections.join('\n')}`;
  return { ...snapshot, kind: 'html', body, warnings: [...(snapshot.warnings ?? []), ...warnings] };
});

/** Each page as HTML for a person to read, with its lines joined into paragraphs. */
export async function pdfPagesAsProse(snapshot: Snapshot): Promise<string[]> {
  return (await pdfTextOf(snapshot)).pages.map((parts) => parts.map(prose).join(''));
}

/** The title that the file declares, or else the heading that it opens with. */
export async function pdfTitleOf(snapshot: Snapshot): Promise<string | undefined> {
  const { title } = await pdfFactsOf(snapshot);
  if (title) return title;
  // A scan has no heading to offer, which is not a failure of its title.
  const text = await pdfTextOf(snapshot).catch(() => undefined);
  const heading = text?.pages[0]?.slice(0, 3).find((part) => part.kind === 'heading');
  return heading?.lines.join(' ');
}

function tagged(name: string, text: string): string {
  return `<${name}>${escapeText(text)}</${name}>`;
}

function lineByLine(part: Part): string {
  if (part.kind === 'table') return table(part.rows);
  return part.lines.map((line) => tagged(part.kind === 'heading' ? `h${part.level}` : 'p', line)).join('\n');
}

function prose(part: Part): string {
  if (part.kind === 'table') return part.rows.length > 1 ? table(part.rows) : tagged('p', part.rows.flat().join(' '));
  if (part.kind === 'heading') return tagged(`h${part.level}`, part.lines.join(' '));
  const lines = unwrapped(part.lines);
  const html = lines.map(escapeText).join('<br>');
  return BULLET.test(html) ? `<li>${html.replace(BULLET, '')}</li>` : `<p>${html}</p>`;
}

/** Joins the lines that only ran out of room. Those of an address or a list end early, and stay lines. */
function unwrapped(lines: string[]): string[] {
  const longest = lines.reduce((most, line) => Math.max(most, line.length), 0);
  const joined: string[] = [];
  for (const [index, line] of lines.entries()) {
    const above = lines[index - 1];
    const runsOn = /^\p{Ll}/u.test(line);
    if (above === undefined) joined.push(line);
    else if (runsOn && /\p{Ll}-$/u.test(above)) joined.push(joined.pop()?.slice(0, -1) + line);
    else if (UNSPACED_SCRIPT.test(above) && above.length > 0.8 * longest) joined.push(joined.pop() + line);
    else if (runsOn || above.length > Math.max(40, 0.75 * longest)) joined.push(`${joined.pop()} ${line}`);
    else joined.push(line);
  }
  return joined;
}

function table(rows: string[][]): string {
  const [first = []] = rows;
  const hasHeader = rows.length > 1 && first.length > 2 && first.every((cell) => !/^\P{L}*\d\P{L}*$|:$/u.test(cell));
  const row = (cells: string[], index: number): string =>
    `<tr>${cells.map((cell) => tagged(hasHeader && index === 0 ? 'th' : 'td', cell)).join('')}</tr>`;
  return `<table>${rows.map(row).join('\n')}</table>`;
}
