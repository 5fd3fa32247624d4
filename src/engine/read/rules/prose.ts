import type { Snapshot } from '../../../contracts/snapshot.js';
import type { Block } from '../../page/content/block.js';
import { flowIn, mainBlocksIn } from '../../page/content/index.js';
import { type Element, memoize } from '../../page/dom.js';
import { classesOf, lineOf, namesOf, parentOf } from '../../page/text.js';

/** Of the main content, a kind of paragraph with less than this share is a lead, a caption, a credit or a box. */
const LEAST_SHARE = 0.2;
const SET_APART = /lead|intro|summary|standfirst|caption|credit|teaser|author|note|promo/i;
const SENTENCE_END = /[.!?。…]["”»“']?$/;
/** What a link says to a screen reader alone. */
const NEW_WINDOW =
  /(?:, | ?\()(?:opens (?:in )?(?:a )?new (?:tab|window)|öffnet (?:in|im) (?:einem )?neue[nm] (?:Fenster|Tab)|nouvelle fenêtre)\)?/gi;

export interface Paragraph {
  text: string;
  element: Element;
}

function styleOf(element: Element | undefined): string {
  return `${element?.name} ${(element && classesOf(element)[0]?.replace(/\d+/g, '')) ?? ''}`;
}

/** The kind of box that an element stands in. A long text is often cut into several such boxes. */
function settingOf(element: Element): string {
  return `${lineOf(element).length} ${styleOf(parentOf(element))}`;
}

/** Where a paragraph stands and how it is styled, in terms that the rest of the same text shares. */
function kindOf({ box: { element } }: Block): string {
  return `${settingOf(element)} ${styleOf(element)}`;
}

function isAll(block: Block, style: 'strong' | 'emphasis'): boolean {
  return block.kind === 'paragraph' && block.spans.every((span) => span.style[style] || !span.text.trim());
}

function isSetOff(block: Block): boolean {
  return isAll(block, 'strong') || isAll(block, 'emphasis');
}

/** Not a pointer to another story, nor a heading that is only a paragraph in bold. */
function isText(block: Block): boolean {
  const { kind, text, linkLength, nest } = block;
  if (kind !== 'paragraph' || !text) return false;
  const isSentence = SENTENCE_END.test(text);
  const mostLinked = isSentence ? 0.95 : nest ? 0.4 : 0.7;
  return linkLength <= text.length * mostLinked && !(isSetOff(block) && text.length < 80 && !/[?:]$/.test(text));
}

function isTeaser({ box }: Block): boolean {
  return lineOf(box.element)
    .slice(0, 3)
    .some((at) => /teaser/i.test(namesOf(at)));
}

/** The paragraphs of the kinds that hold most of the main text. */
function bodyOf(blocks: Block[]): Block[] {
  const plain = blocks.filter((block) => !block.nest && !isTeaser(block));
  const candidates = plain.length > 1 ? plain : blocks;
  const masses = new Map<string, number>();
  for (const block of candidates) masses.set(kindOf(block), (masses.get(kindOf(block)) ?? 0) + block.text.length);
  const most = Math.max(...masses.values());
  return candidates.filter((block) => (masses.get(kindOf(block)) ?? 0) >= most * LEAST_SHARE);
}

/** Without the lead before the text and the credits after it, which are set in bold or italics. */
function withoutEdges(blocks: Block[]): Block[] {
  const isPlain = (block: Block): boolean => !isSetOff(block);
  return blocks.some(isPlain) ? blocks.slice(blocks.findIndex(isPlain), blocks.findLastIndex(isPlain) + 1) : blocks;
}

/** The paragraphs of the page's running text, wherever a template puts them. */
export const proseIn = memoize((snapshot: Snapshot): Paragraph[] => {
  const main = new Set(mainBlocksIn(snapshot).filter(isText));
  const body = bodyOf([...main]);
  const kinds = new Set(body.map(kindOf));
  const settings = new Set(body.map(({ box }) => settingOf(box.element)));
  const byParent = new Map(body.map(({ box: { element } }) => [element.parent, element]));
  const belongs = (block: Block): boolean => {
    const { element } = block.box;
    const fellow = byParent.get(element.parent);
    if (kinds.has(kindOf(block))) return main.has(block) || (fellow !== undefined && SENTENCE_END.test(block.text));
    if (!main.has(block)) return false;
    if (block.nest) return settings.has(settingOf(block.nest.owner));
    // The first paragraph often has one class more than the rest.
    const own = classesOf(element);
    const usual = fellow?.name === element.name ? classesOf(fellow) : undefined;
    return (
      usual?.every((name) => own.includes(name)) === true &&
      own.length <= usual.length + 1 &&
      SENTENCE_END.test(block.text) &&
      !own.some((name) => !usual.includes(name) && SET_APART.test(name))
    );
  };
  return withoutEdges(flowIn(snapshot).blocks.filter((block) => isText(block) && belongs(block))).map(
    ({ text, box }) => ({ text: text.replace(NEW_WINDOW, ''), element: box.element }),
  );
});
