import { Buffer } from 'node:buffer';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import type { PDFDocumentProxy } from 'pdfjs-dist';
import { messageOf, SitegraphError, type Warning } from '../../../contracts/failure.js';
import { LIMITS } from '../../../contracts/limits.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { memoize } from '../dom.js';
import { collapse } from '../text.js';
import { fragmentsOf } from './fragments.js';
import { inReadingOrder, type Row } from './order.js';
import { bodySizeOf, type Part, partsOf } from './parts.js';

export interface PdfFacts {
  pageCount: number;
  title: string | undefined;
}

export interface PdfText {
  pages: Part[][];
  /** The web addresses that its pages link to. */
  links: string[];
  warnings: Warning[];
}

const MB = 1024 * 1024;
/** What programs write when the author gave no title. */
const NO_TITLE = /^(?:\(?(?:untitled|anonymous|unspecified)\)?)?$/i;

/** What can be known without reading the pages, and so is known of a scan too. */
export const pdfFactsOf = memoize(
  (snapshot: Snapshot): Promise<PdfFacts> =>
    reading(snapshot, async (pdf) => {
      const { info, metadata } = await pdf.getMetadata();
      const titles = [(info as { Title?: unknown }).Title, metadata?.get('dc:title')];
      const title = titles
        .map((text) => (typeof text === 'string' ? collapse(text) : ''))
        .find((text) => !NO_TITLE.test(text));
      return { pageCount: pdf.numPages, title };
    }),
);

/** Each page's headings, paragraphs and tables, in reading order. */
export const pdfTextOf = memoize(async (snapshot: Snapshot): Promise<PdfText> => {
  const { pages, links } = await reading(snapshot, (pdf) => readPages(pdf, snapshot.url));
  const blank = pages.flatMap((rows, index) => (rows.length ? [] : index + 1));
  if (blank.length === pages.length) {
    const cause = `The PDF at ${snapshot.url} has no text: its pages are scanned images, or blank.`;
    throw new SitegraphError('UNREADABLE', cause, {
      hint: 'Sitegraph does no OCR. Run the file through an OCR program, such as OCRmyPDF, first.',
    });
  }
  const bodySize = bodySizeOf(pages.flat());
  const message = `These pages of ${snapshot.url} have no text, being scanned or blank: ${blank.join(', ')}.`;
  return {
    pages: pages.map((rows) => partsOf(rows, bodySize)),
    links,
    warnings: blank.length ? [{ code: 'PAGES_WITHOUT_TEXT', message }] : [],
  };
});

async function readPages(pdf: PDFDocumentProxy, url: string): Promise<{ pages: Row[][]; links: string[] }> {
  if (pdf.numPages > LIMITS.pdfPages)
    throw tooLarge(url, `has ${pdf.numPages} pages, and the limit is ${LIMITS.pdfPages}`);
  const pages: Row[][] = [];
  const links = new Set<string>();
  for (let number = 1; number <= pdf.numPages; number++) {
    const page = await pdf.getPage(number);
    const [{ items }, annotations] = await Promise.all([page.getTextContent(), page.getAnnotations()]);
    for (const { url: target } of annotations) if (/^https?:/.test(target ?? '')) links.add(target);
    pages.push(fragmentsOf(items.filter((item) => 'str' in item)).flatMap((group) => inReadingOrder(group)));
  }
  return { pages, links: [...links] };
}

/** pdf.js parses in the calling thread, which should be one of the pool's: only those can be cut off. */
async function reading<Result>(
  { body, url }: Snapshot,
  use: (pdf: PDFDocumentProxy) => Promise<Result>,
): Promise<Result> {
  const bytes = Buffer.from(body, 'base64');
  if (bytes.length > LIMITS.pdfBytes) throw tooLarge(url, `is larger than the limit of ${LIMITS.pdfBytes / MB} MB`);
  if (isCutShort(bytes)) {
    throw new SitegraphError('UNREADABLE', `The PDF at ${url} is truncated: it stops before its end marker.`, {
      hint: 'Fetch it again with maxAgeSeconds: 0. If it is the same, the copy on the site is incomplete.',
    });
  }
  const library: typeof import('pdfjs-dist') = await import('pdfjs-dist/legacy/build/pdf.mjs');
  const folder = dirname(createRequire(import.meta.url).resolve('pdfjs-dist/package.json'));
  const task = library.getDocument({
    data: new Uint8Array(bytes),
    verbosity: library.VerbosityLevel.ERRORS,
    cMapUrl: `${join(folder, 'cmaps')}/`,
    standardFontDataUrl: `${join(folder, 'standard_fonts')}/`,
    isEvalSupported: false,
  });
  try {
    return await use(await task.promise);
  } catch (error) {
    throw explained(error, url);
  } finally {
    await task.destroy();
  }
}

/** pdf.js would read what is there and say nothing. A file that was added to has an end marker for each addition. */
function isCutShort(bytes: Buffer): boolean {
  const end = bytes.lastIndexOf('%%EOF');
  return end < 0 || bytes.includes(' obj', end);
}

function explained(error: unknown, url: string): SitegraphError {
  if (error instanceof SitegraphError) return error;
  if (error instanceof Error && error.name === 'PasswordException') {
    return new SitegraphError('UNREADABLE', `The PDF at ${url} is encrypted, and needs a password.`, {
      hint: 'Remove the password first, for example with: qpdf --decrypt',
    });
  }
  return new SitegraphError('UNREADABLE', `The PDF at ${url} is damaged: ${messageOf(error).replace(/\.?$/, '.')}`, {
    hint: 'Check that it opens in a PDF viewer.',
  });
}

function tooLarge(url: string, why: string): SitegraphError {
  return new SitegraphError('TOO_LARGE', `The PDF at ${url} ${why}.`, { hint: 'Split it into smaller files.' });
}
