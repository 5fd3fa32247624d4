import { digest } from '../../../contracts/json.js';
import type { Section } from '../../../contracts/page.js';
import { type Element, isElement, isText } from '../dom.js';
import type { Block } from './block.js';
import { headingText, writeMarkdown } from './write.js';

export function sectionOf(path: string[], anchor: string | null, markdown: string): Section {
  return { path, anchor, markdown, hash: digest(markdown) };
}

export function splitIntoSections(blocks: Block[], baseUrl: string): Section[] {
  const runs: Block[][] = [];
  for (const block of blocks) {
    if (opensSection(block) || !runs.length) runs.push([]);
    runs.at(-1)?.push(block);
  }
  let above: { level: number; text: string }[] = [];
  const sections = runs.map((run) => {
    const [heading] = run;
    const markdown = writeMarkdown(run, baseUrl);
    if (!heading || !opensSection(heading)) return sectionOf([], null, markdown);
    above = [
      ...above.filter(({ level }) => level < heading.level),
      { level: heading.level, text: headingText(heading.spans) },
    ];
    return sectionOf(
      above.map(({ text }) => text),
      anchorOf(heading.box.element),
      markdown,
    );
  });
  return sections.filter(({ markdown }) => markdown);
}

/** A heading in a list or a quotation is part of that. */
function opensSection(block: Block): block is Block & { kind: 'heading' } {
  return block.kind === 'heading' && !block.nest;
}

/** Generators put the id on the heading, in it, on the section that it opens, or on an empty link just before it. */
function anchorOf(heading: Element): string | null {
  const idOf = (element: Element | undefined): string | undefined =>
    element?.attribs.id || (element?.name === 'a' && element.attribs.name) || undefined;
  const inner = heading.children.filter(isElement);
  const permalink = inner.map(({ attribs }) => attribs.href).find((href) => href && /^#./.test(href));
  const before = previousOf(heading);
  const marker = before && !before.children.length ? before : undefined;
  const { parent } = heading;
  const opens = parent && isElement(parent) && followsNothing(heading) && !/^(?:body|main)$/.test(parent.name);
  const ids = [idOf(heading), ...inner.map(idOf), opens ? idOf(parent) : undefined, idOf(marker)].filter(Boolean);
  return ids.find((id) => `#${id}` === permalink) ?? ids[0] ?? null;
}

function followsNothing(element: Element): boolean {
  let before = previousOf(element);
  while (before && !before.children.length) before = previousOf(before);
  return !before;
}

function previousOf(element: Element): Element | undefined {
  let node = element.prev;
  while (node && !isElement(node) && !(isText(node) && node.data.trim())) node = node.prev;
  return node && isElement(node) ? node : undefined;
}
