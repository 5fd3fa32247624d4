import { SitegraphError, type Warning } from '../../../contracts/failure.js';
import type { ContentOptions, Section } from '../../../contracts/page.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { contextOf } from '../context.js';
import { blocksOf, flowIn } from './blocks.js';
import { latePartOf } from './late-parts.js';
import { nextPartOf } from './next-part.js';
import { sectionOf, splitIntoSections } from './sections.js';
import { fenced, writeMarkdown, writeText } from './write.js';

export { choiceOf, flowIn, mainBlocksIn } from './blocks.js';

/** A page as Markdown. JSON and XML come back in a code block, and plain text as it is. */
export function markdownOf(snapshot: Snapshot, options: ContentOptions = {}): string {
  if (snapshot.kind === 'html') return writeMarkdown(blocksOf(snapshot, options), baseOf(snapshot));
  const text = bodyText(snapshot, options);
  return snapshot.kind === 'text' ? text : fenced(text, snapshot.kind);
}

/** What `markdownOf` gives, without the markup. */
export function plainTextOf(snapshot: Snapshot, options: ContentOptions = {}): string {
  return snapshot.kind === 'html' ? writeText(blocksOf(snapshot, options)) : bodyText(snapshot, options);
}

/** What `markdownOf` gives, cut at each heading. */
export function sectionsOf(snapshot: Snapshot, options: ContentOptions = {}): Section[] {
  if (snapshot.kind === 'html') return splitIntoSections(blocksOf(snapshot, options), baseOf(snapshot));
  const markdown = markdownOf(snapshot, options);
  return markdown ? [sectionOf([], null, markdown)] : [];
}

/** What `markdownOf` had to leave out. */
export function omissionsOf(snapshot: Snapshot): Warning[] {
  if (snapshot.kind !== 'html') return [];
  const message = `A table on ${snapshot.url} is too large, and some of its cells were left out.`;
  return [...(flowIn(snapshot).truncated ? [{ code: 'TRUNCATED', message }] : []), ...missingPartsOf(snapshot)];
}

/** The parts of a page's content that are not on it: still to be loaded, or on its next page. */
export function missingPartsOf(snapshot: Snapshot): Warning[] {
  const [late, next] = [latePartOf(snapshot), nextPartOf(snapshot)];
  const remedy = snapshot.rendered ? 'Name that part in waitFor.' : 'It takes the browser.';
  return [
    ...(late
      ? [{ code: 'STILL_LOADING', message: `A part of ${snapshot.url} had not loaded, and shows ${late}. ${remedy}` }]
      : []),
    ...(next ? [{ code: 'TRUNCATED', message: `The text of ${snapshot.url} goes on at ${next}.` }] : []),
  ];
}

export function notText({ kind, url, headers, body }: Snapshot): SitegraphError {
  // The container of Office 97, in base64. Encrypted files of later versions come in it too.
  if (body.startsWith('0M8R4KGxGu')) {
    return new SitegraphError('UNREADABLE', `${url} is an Office file that is encrypted, or in the old format.`, {
      hint: 'Save it as .docx or .xlsx, with no password.',
    });
  }
  const type = kind === 'pdf' ? 'a PDF' : `a binary file (${headers['content-type'] ?? 'of no declared type'})`;
  return new SitegraphError('UNREADABLE', `${url} is ${type}, not a page of text.`, {
    hint: 'Sitegraph reads HTML, PDF, Word (.docx), Excel (.xlsx), CSV, JSON, XML and plain text. To get it as it is, select page.file, or run fetch with -o FILE.',
  });
}

function baseOf(snapshot: Snapshot): string {
  return contextOf(snapshot).baseUrl ?? snapshot.url;
}

function bodyText(snapshot: Snapshot, { only, without }: ContentOptions): string {
  if (snapshot.kind === 'pdf' || snapshot.kind === 'binary') throw notText(snapshot);
  if (only?.length || without?.length) {
    throw new SitegraphError(
      'BAD_INPUT',
      `${snapshot.url} is ${snapshot.kind}, which has no parts for only and without to choose.`,
    );
  }
  return snapshot.body
    .replace(/^\ufeff/, '')
    .replace(/\r\n?/g, '\n')
    .trimEnd();
}
