import { type Block, type Nest, type Span, textOfSpans } from './block.js';
import { escapeLineStarts, inlineMarkdown, longestBackticks } from './inline.js';

/** Blocks as GitHub-flavoured Markdown. */
export function writeMarkdown(blocks: Block[], baseUrl: string): string {
  const begun = new Set<Nest>();
  let markdown = '';
  let previous: Nest[] = [];
  for (const block of blocks) {
    const body = bodyOf(block, baseUrl);
    if (!body) continue;
    const nests = nestsOf(block);
    const opening = nests.map((nest) => (begun.has(nest) ? indentOf(nest) : nest.marker + (nest.tick ?? ''))).join('');
    if (markdown) markdown += separator(previous, nests, begun);
    markdown += opening + indented(body, nests.map(indentOf).join(''));
    for (const nest of nests) begun.add(nest);
    previous = nests;
  }
  return markdown;
}

/** Blocks as plain text: a blank line between them, a line for each list item or row, and tabs between cells. */
export function writeText(blocks: Block[]): string {
  let text = '';
  let previous: Block | undefined;
  for (const block of blocks) {
    if (!block.text) continue;
    if (previous) text += isItem(block.nest) && isItem(previous.nest) && block.nest !== previous.nest ? '\n' : '\n\n';
    const { nest } = block;
    if (nest && nest !== previous?.nest) text += nest.tick ?? (isNote(nest) ? nest.marker.replace(/[\^:]/g, '') : '');
    text += block.kind === 'heading' ? headingText(block.spans) : block.text;
    previous = block;
  }
  return text;
}

export function headingText(spans: Span[]): string {
  return textOfSpans(headingSpans(spans));
}

export function fenced(code: string, language: string): string {
  const fence = '`'.repeat(Math.max(3, longestBackticks(code) + 1));
  return `${fence}${language}\n${code}\n${fence}`;
}

function bodyOf(block: Block, baseUrl: string): string {
  switch (block.kind) {
    case 'paragraph':
      return escapeLineStarts(inlineMarkdown(block.spans, baseUrl).trim()).replaceAll('\n', '  \n');
    case 'heading':
      return `${'#'.repeat(block.level)} ${inlineMarkdown(headingSpans(block.spans), baseUrl).trim()}`;
    case 'code':
      return fenced(block.text, block.language);
    case 'table':
      return table(block.head, block.rows, baseUrl);
    case 'rule':
      return '---';
  }
}

/** A heading is bold already, and its link to itself is there for the mouse. */
function headingSpans(spans: Span[]): Span[] {
  return spans.flatMap((span) => {
    const { href, ...style } = span.style;
    const toItself = href?.startsWith('#');
    if (toItself && /^[#¶§🔗]$/u.test(span.text)) return [];
    return { ...span, style: { ...style, strong: false, href: toItself ? undefined : href } };
  });
}

function table(head: Span[][], rows: Span[][][], baseUrl: string): string {
  const line = (cells: string[]): string => `| ${cells.join(' | ')} |`;
  const row = (cells: Span[][]): string =>
    line(cells.map((cell) => inlineMarkdown(cell, baseUrl).replaceAll('|', '\\|')));
  // Markdown has no table without a header, and a row of data must not pose as one.
  const header = head.length ? head : (rows[0] ?? []).map(() => []);
  return [row(header), line(header.map(() => '---')), ...rows.map(row)].join('\n');
}

/** Outermost first. */
export function nestsOf(block: Block): Nest[] {
  let { nest } = block;
  // Sites quote code to indent it, and a marker on each line would get in the way of copying it.
  while (block.kind === 'code' && nest && !isItem(nest)) nest = nest.outer;
  const nests: Nest[] = [];
  for (; nest; nest = nest.outer) nests.push(nest);
  return nests.reverse();
}

function isItem(nest: Nest | undefined): boolean {
  return nest !== undefined && nest.marker !== '> ';
}

function isNote({ marker }: Nest): boolean {
  return marker.startsWith('[^');
}

function indentOf(nest: Nest): string {
  if (isNote(nest)) return '    ';
  return isItem(nest) ? ' '.repeat(nest.marker.length) : nest.marker;
}

function indented(body: string, indent: string): string {
  return indent ? body.replace(/\n(?=(\n)?)/g, (_, blank) => `\n${blank ? indent.trimEnd() : indent}`) : body;
}

/** The items of a list follow line upon line; everything else is parted by a blank line. */
function separator(previous: Nest[], nests: Nest[], begun: Set<Nest>): string {
  const depth = nests.findIndex((nest) => !begun.has(nest));
  const opened = nests[depth];
  if (opened && isItem(opened)) {
    const sibling = previous[depth]?.owner === opened.owner;
    // Only a list that starts at 1 may interrupt a paragraph.
    const sublist =
      isItem(nests[depth - 1]) && previous[depth - 1] === nests[depth - 1] && /^(?:-|1\.) /.test(opened.marker);
    if (sibling || sublist) return '\n';
  }
  const shared = nests.filter((nest, index) => previous[index] === nest);
  return `\n${shared.map(indentOf).join('').trimEnd()}\n`;
}
