import { SitegraphError, type Warning } from '../../../contracts/failure.js';
import type { ContentOptions, Section } from '../../../contracts/page.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { contextOf } from '../context.js';
import { documentOf, memoize } from '../dom.js';
import type { Block } from './block.js';
import { flowOf } from './flow.js';
import { aboutOf } from './main/about.js';
import { mainBlocks } from './main/index.js';
import { sectionOf, splitIntoSections } from './sections.js';
import { fenced, writeMarkdown, writeText } from './write.js';

export const flowIn = memoize((snapshot: Snapshot) => flowOf(documentOf(snapshot)));
export const mainBlocksIn = memoize((snapshot: Snapshot) => mainBlocks(flowIn(snapshot), aboutOf(snapshot)));

/** A page as Markdown. JSON and XML come back in a code block, and plain text as it is. */
export function markdownOf(snapshot: Snapshot, options: ContentOptions = {}): string {
  if (snapshot.kind === 'html') return writeMarkdown(blocksOf(snapshot, options), baseOf(snapshot));
  const text = bodyText(snapshot);
  return snapshot.kind === 'text' ? text : fenced(text, snapshot.kind);
}

/** What `markdownOf` gives, without the markup. */
export function plainTextOf(snapshot: Snapshot, options: ContentOptions = {}): string {
  return snapshot.kind === 'html' ? writeText(blocksOf(snapshot, options)) : bodyText(snapshot);
}

/** What `markdownOf` gives, cut at each heading. */
export function sectionsOf(snapshot: Snapshot, options: ContentOptions = {}): Section[] {
  if (snapshot.kind === 'html') return splitIntoSections(blocksOf(snapshot, options), baseOf(snapshot));
  const markdown = markdownOf(snapshot);
  return markdown ? [sectionOf([], null, markdown)] : [];
}

/** What `markdownOf` had to leave out. */
export function omissionsOf(snapshot: Snapshot): Warning[] {
  if (snapshot.kind !== 'html' || !flowIn(snapshot).truncated) return [];
  return [
    { code: 'TRUNCATED', message: `A table on ${snapshot.url} is too large, and some of its cells were left out.` },
  ];
}

export function notText({ kind, url, headers }: Snapshot): SitegraphError {
  const type = kind === 'pdf' ? 'a PDF' : `a binary file (${headers['content-type'] ?? 'of no declared type'})`;
  return new SitegraphError('UNREADABLE', `${url} is ${type}, not a page of text.`, {
    hint: 'Sitegraph reads HTML, PDF, JSON, XML and plain text.',
  });
}

function blocksOf(snapshot: Snapshot, { main = true }: ContentOptions): Block[] {
  return main ? mainBlocksIn(snapshot) : flowIn(snapshot).blocks;
}

function baseOf(snapshot: Snapshot): string {
  return contextOf(snapshot).baseUrl ?? snapshot.url;
}

function bodyText(snapshot: Snapshot): string {
  if (snapshot.kind === 'pdf' || snapshot.kind === 'binary') throw notText(snapshot);
  return snapshot.body
    .replace(/^\ufeff/, '')
    .replace(/\r\n?/g, '\n')
    .trimEnd();
}
