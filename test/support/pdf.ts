import { createHash } from 'node:crypto';

/** Text at `x` and `y` points from the page's top left corner, in Helvetica. */
export type Placed = [text: string, x: number, y: number, size?: number];

interface Options {
  title?: string;
  /** Declares a password that nobody knows. */
  encrypted?: boolean;
}

/** Lines one under another. */
export function column(lines: string[], x = 72, top = 100): Placed[] {
  return lines.map((line, index) => [line, x, top + 14 * index]);
}

/** A real PDF. Each page is its text in drawing order, or `'scan'` for a page that is one image. */
export function makePdf(pages: (Placed[] | 'scan')[], { title, encrypted }: Options = {}): Buffer {
  const literal = (text: string) => `(${text.replace(/[\\()]/g, '\\$&').replaceAll('€', '\x80')})`;
  const drawn = (page: Placed[] | 'scan') =>
    page === 'scan'
      ? 'q 612 0 0 792 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID \x80 EI Q'
      : page.map(([text, x, y, size = 11]) => `BT /F ${size} Tf ${x} ${792 - y} Td ${literal(text)} Tj ET`).join('\n');
  const noise = (seed: string) => `<${createHash('sha256').update(seed).digest('hex')}>`;
  const objects = [
    '<< /Type /Catalog /Pages 2 0 R >>',
    `<< /Type /Pages /Count ${pages.length} /Kids [${pages.map((_, index) => `${6 + 2 * index} 0 R`).join(' ')}] >>`,
    '<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>',
    `<< ${title ? `/Title ${literal(title)}` : ''} >>`,
    `<< /Filter /Standard /V 1 /R 2 /P -4 /O ${noise('owner')} /U ${noise('user')} >>`,
    ...pages.flatMap((page, index) => [
      `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Resources << /Font << /F 3 0 R >> >> /Contents ${7 + 2 * index} 0 R >>`,
      `<< /Length ${drawn(page).length} >>\nstream\n${drawn(page)}\nendstream`,
    ]),
  ];
  let file = '%PDF-1.4\n';
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [index, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, '0')} 00000 n \n`;
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  const lock = encrypted ? `/Encrypt 5 0 R /ID [${noise('id')} ${noise('id')}]` : '';
  const trailer = `trailer\n<< /Size ${objects.length + 1} /Root 1 0 R /Info 4 0 R ${lock} >>`;
  return Buffer.from(`${file}${table}${trailer}\nstartxref\n${file.length}\n%%EOF\n`, 'latin1');
}
