import { SitegraphError } from '../../../contracts/failure.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { contextOf } from '../context.js';
import { documentOf } from '../html.js';
import type { Block } from './block.js';
import { flowOf } from './flow.js';
import { byLandmarks } from './landmarks.js';
import { fenced, writeMarkdown, writeText } from './write.js';

export interface ContentOptions {
  /** Leave out menus, banners, adverts and the like. The default. */
  main?: boolean;
}

/** A page as Markdown. JSON and XML come back in a code block, and plain text as it is. */
export function markdownOf(snapshot: Snapshot, { main = true }: ContentOptions = {}): string {
  if (snapshot.kind === 'html')
    return writeMarkdown(blocksOf(snapshot, main), contextOf(snapshot).baseUrl ?? snapshot.url);
  const text = bodyText(snapshot);
  return snapshot.kind === 'text' ? text : fenced(text, snapshot.kind);
}

/** What `markdownOf` gives, without the markup. */
export function plainTextOf(snapshot: Snapshot, { main = true }: ContentOptions = {}): string {
  return snapshot.kind === 'html' ? writeText(blocksOf(snapshot, main)) : bodyText(snapshot);
}

function blocksOf(snapshot: Snapshot, main: boolean): Block[] {
  const flow = flowOf(documentOf(snapshot));
  if (!main) return flow.blocks;
  const kept = byLandmarks(flow);
  return kept.includes(true) ? flow.blocks.filter((_, index) => kept[index]) : flow.blocks;
}

function bodyText({ kind, body, url, headers }: Snapshot): string {
  if (kind === 'pdf' || kind === 'binary') {
    const type = kind === 'pdf' ? 'a PDF' : `a binary file (${headers['content-type'] ?? 'of no declared type'})`;
    throw new SitegraphError('UNREADABLE', `${url} is ${type}, which cannot be read as text.`);
  }
  return body
    .replace(/^\ufeff/, '')
    .replace(/\r\n?/g, '\n')
    .trimEnd();
}
