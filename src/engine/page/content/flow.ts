import { siblingOf } from '../css/query.js';
import { type Document, type Element, first, isElement, isText, memoize, type ParentNode, parseHtml } from '../dom.js';
import { isCheckbox, isChecked, picturedText, tickOf } from '../icons.js';
import { formulaOf, shiftedNumber } from '../notation.js';
import { isBacklink, markOf, type Notes, notesOf } from '../notes.js';
import { BLOCKS, rawTextOf } from '../text.js';
import { isFurniture, isHidden } from '../visibility.js';
import { type BlockContent, type Box, type Flow, type Nest, type Span, type Style, textOfSpans } from './block.js';
import { codeOf, isListing, languageOf } from './code.js';
import { isDataTable, readTable } from './data-table.js';
import { Line } from './line.js';
import { imageAddressOf, imageInNoscript, playerOf } from './media.js';

const BREAKS_FLOW = new Set([...BLOCKS, 'html', 'td', 'th', 'center']);
const STYLES = new Map<string, Style>([
  ...['b', 'strong'].map((name) => [name, { strong: true }] as const),
  ...['i', 'em'].map((name) => [name, { emphasis: true }] as const),
  ...['s', 'del', 'strike'].map((name) => [name, { struck: true }] as const),
]);
const CODE = new Set(['code', 'kbd', 'samp', 'tt']);
const PLAIN: Style = {};

/** A page that shows less text than this, and holds back at least `WITHHELD`, is waiting for a script to show it. */
const BLANK = 200;
const WITHHELD = 800;

/** The parts of a page that a caller has chosen. */
export interface Choice {
  /** The outermost elements to lay out. All of the page unless given. */
  only?: Element[];
  without?: Set<Element>;
}

/** Lays a tree out as blocks, in one pass and without changing it. */
export function flowOf(document: Document, choice: Choice = {}): Flow {
  const root = document.children.find(isElement);
  if (!root) return { blocks: [], boxes: [] };
  const notes = notesOf(document);
  const shown = new Walker(root, notes, choice, false).walk();
  if (lengthOf(shown) >= BLANK || choice.only || choice.without) return shown;
  const whole = new Walker(root, notes, choice, true).walk();
  return lengthOf(whole) >= WITHHELD ? whole : shown;
}

function lengthOf({ blocks }: Flow): number {
  return blocks.reduce((length, { text }) => length + text.length, 0);
}

class Walker {
  private readonly flow: Flow;
  private box: Box;
  private nest: Nest | undefined;
  private lastItem: Nest | undefined;
  private line = new Line();
  private style = PLAIN;
  private inControl = false;
  /** Inside a heading or a table's cell, where blocks cannot be: they run on in one line. */
  private oneLine = false;
  private readonly nextNumbers = new Map<Element, number>();
  /** The label of the note that is being laid out. */
  private note: string | undefined;

  constructor(
    root: Element,
    private readonly notes: Notes,
    private readonly choice: Choice,
    private readonly showHidden: boolean,
  ) {
    this.box = { element: root, parent: undefined, start: 0, end: 0 };
    this.flow = { blocks: [], boxes: [this.box] };
  }

  walk(): Flow {
    if (!this.choice.only) this.children(this.box.element);
    for (const element of this.choice.only ?? []) {
      if (!this.inPlaceOf(element)) this.element(element);
      this.endParagraph();
    }
    this.endParagraph();
    this.box.end = this.flow.blocks.length;
    return this.flow;
  }

  private children(parent: ParentNode): void {
    let afterElement = false;
    for (const child of parent.children) {
      if (isText(child)) {
        this.line.add(child.data, this.style, this.inControl);
        afterElement = false;
      } else if (!isElement(child) || this.choice.without?.has(child) || this.inPlaceOf(child)) continue;
      else if (!isFurniture(child) && (this.showHidden || !isHidden(child) || this.notes.notes.has(child))) {
        if (afterElement) this.line.seam();
        this.element(child);
        afterElement = true;
      } else if (child.name === 'noscript') this.noscript(child);
    }
  }

  /** Writes what an element stands for, if that is not its text: a formula, a player, or the mark of a note. */
  private inPlaceOf(element: Element): boolean {
    const { line, style } = this;
    const formula = formulaOf(element);
    if (formula) {
      line.add(formula.text, formula.tex ? { tex: formula.tex } : style, false);
      return true;
    }
    const player = playerOf(element);
    if (player && !isHidden(element)) {
      line.space();
      line.addImage(player.address, player.name, PLAIN, true);
      line.space();
      return true;
    }
    if (this.note && isBacklink(element, this.note)) return true;
    const mark = markOf(element);
    const note = mark && this.notes.marks.get(element);
    if (mark) line.add(`[${note ?? mark}]`, note ? { note } : { href: element.attribs.href }, false);
    return mark !== undefined;
  }

  private noscript(element: Element): void {
    const hasTwin = [siblingOf(element, 'prev'), siblingOf(element, 'next')].some(
      (sibling) => sibling && (sibling.name === 'img' || sibling.name === 'picture' || first(sibling, ':scope > img')),
    );
    const image = imageInNoscript(element);
    if (image && hasTwin) return;
    if (this.showHidden) this.children(parseHtml(rawTextOf(element)));
    else if (image?.attribs.alt) this.image(image);
  }

  private element(element: Element): void {
    const { name } = element;
    const notation = shiftedNumber(element);
    if (notation) this.line.add(notation, this.style, this.inControl);
    else if (name === 'br') this.lineBreak();
    else if (name === 'img' || name === 'amp-img') this.image(element);
    // What is left in a frame that was not inlined is its fallback, as unparsed markup.
    else if (name === 'iframe' && !element.children.some(isElement)) this.line.space();
    else {
      const { style, inControl } = this;
      const added = styleOf(element);
      if (added) this.style = { ...style, ...added };
      if (name === 'button' || name === 'label') this.inControl = true;
      if (BREAKS_FLOW.has(name) || wrapsBlocks(element) || isListing(element)) this.block(element);
      else this.children(element);
      this.style = style;
      this.inControl = inControl;
    }
  }

  private lineBreak(): void {
    if (this.oneLine) this.line.space();
    else if (this.line.endsInBreak) this.endParagraph();
    else this.line.lineBreak();
  }

  private image(image: Element): void {
    const address = imageAddressOf(image);
    if (address) this.line.addImage(address, image.attribs.alt ?? '', this.style);
  }

  private block(element: Element): void {
    if (this.oneLine) {
      // Items that run on in one line would read as one.
      if (element.name === 'li')
        this.line.punctuate(element.parent?.children.find(isElement) === element ? ':' : ';', PLAIN);
      this.line.space();
      this.children(element);
      this.line.space();
      return;
    }
    this.endParagraph();
    const { box: parent, nest, note, flow } = this;
    const box = { element, parent, start: flow.blocks.length, end: 0 };
    flow.boxes.push(box);
    this.box = box;
    this.note = this.notes.notes.get(element) ?? note;
    this.nest = this.nestIn(element) ?? nest;
    this.contents(element);
    box.end = flow.blocks.length;
    if (box.end === box.start) flow.boxes.pop();
    if (element.name === 'li' || this.nest?.owner === element.parent) this.lastItem = this.nest;
    this.box = parent;
    this.nest = nest;
    this.note = note;
  }

  private contents(element: Element): void {
    const { name } = element;
    if (name === 'pre' || isListing(element)) this.code(element);
    else if (name === 'hr') this.emit({ kind: 'rule' }, '');
    else if (/^h[1-6]$/.test(name) && !holdsParagraphs(element)) this.heading(element);
    else if (name === 'table' && isDataTable(element)) this.table(element);
    else {
      this.children(element);
      this.endParagraph();
    }
  }

  private nestIn(element: Element): Nest | undefined {
    const label = this.notes.notes.get(element);
    if (label) return { outer: undefined, marker: `[^${label}]: `, owner: element };
    if (element.name === 'blockquote') return { outer: this.nest, marker: '> ', owner: element };
    // A list that is written beside its item, and not in it, is shown nested all the same.
    if (/^[ou]l$/.test(element.name) && this.lastItem?.owner === element.parent) return this.lastItem;
    if (element.name !== 'li') return undefined;
    const list = element.parent && isElement(element.parent) ? element.parent : element;
    if (list.name !== 'ol') return { outer: this.nest, marker: '- ', owner: list, tick: tickBefore(element) };
    const falls = 'reversed' in list.attribs;
    const number =
      wholeNumber(element.attribs.value) ??
      this.nextNumbers.get(list) ??
      wholeNumber(list.attribs.start) ??
      (falls ? list.children.filter(isElement).length : 1);
    this.nextNumbers.set(list, falls ? Math.max(0, number - 1) : number + 1);
    return { outer: this.nest, marker: `${number}. `, owner: list, tick: tickBefore(element) };
  }

  private code(pre: Element): void {
    const code = codeOf(pre);
    if (code.trim()) this.emit({ kind: 'code', language: languageOf(pre) }, code);
  }

  private heading(element: Element): void {
    const spans = this.spansOf(element);
    const text = textOfSpans(spans);
    if (text) this.emit({ kind: 'heading', spans, level: Number(element.name[1]) }, text);
    else if (spans.length) this.emit({ kind: 'paragraph', spans }, text);
  }

  private table(table: Element): void {
    for (const child of table.children) if (isElement(child) && child.name === 'caption') this.block(child);
    const { head, rows, text, truncated } = readTable(table, (cell) => this.cellOf(cell));
    this.flow.truncated ||= truncated;
    if (text.trim()) this.emit({ kind: 'table', head, rows }, text);
    else this.line = new Line();
  }

  private cellOf(cell: Element): Span[] {
    const spans = this.spansOf(cell);
    if (textOfSpans(spans)) return spans;
    const text = picturedText(cell);
    if (spans.some((span) => span.text)) return spans.map((span) => ({ ...span, isWord: true }));
    return text ? [{ text, style: PLAIN }] : spans;
  }

  /** The element's content as one line. Its link and control lengths count towards the next block. */
  private spansOf(element: Element): Span[] {
    this.oneLine = true;
    this.children(element);
    this.oneLine = false;
    const { spans } = this.line;
    this.line.spans = [];
    return spans;
  }

  private endParagraph(): void {
    const { spans } = this.line;
    if (spans.length) this.emit({ kind: 'paragraph', spans }, textOfSpans(spans));
    else if (this.line.endsInBreak) this.line = new Line();
  }

  private emit(shape: BlockContent, text: string): void {
    const { linkLength, controlLength } = this.line;
    this.flow.blocks.push(Object.assign(shape, { text, linkLength, controlLength, box: this.box, nest: this.nest }));
    this.line = new Line();
  }
}

/** What opens an item of a checklist, or of a list that has crosses among its ticks. */
function tickBefore(item: Element): string | undefined {
  const icon = openingOf(item);
  if (!icon) return undefined;
  if (isCheckbox(icon)) return isChecked(icon) ? '[x] ' : '[ ] ';
  const tick = tickOf(icon);
  return tick && hasBothTicks(item.parent as Element) ? `${tick} ` : undefined;
}

const hasBothTicks = memoize((list: Element): boolean => {
  const icons = list.children.filter(isElement).flatMap((item) => openingOf(item) ?? []);
  return new Set(icons.flatMap((icon) => tickOf(icon) ?? [])).size === 2;
});

/** The innermost element that an item opens with, if that has no text. */
function openingOf(element: Element): Element | undefined {
  const opening = element.children.find((child) => isElement(child) || (isText(child) && child.data.trim()));
  if (!opening || !isElement(opening) || /^[ou]l$/.test(opening.name)) return undefined;
  return isCheckbox(opening) || !opening.children.length || isFurniture(opening) ? opening : openingOf(opening);
}

function styleOf(element: Element): Style | undefined {
  const { name, attribs } = element;
  if (name === 'a' && attribs.href !== undefined) return { href: attribs.href };
  return CODE.has(name) ? { code: element } : STYLES.get(name);
}

/** A card that is one big link, or a custom element, is laid out as the blocks in it are. */
function wrapsBlocks(element: Element): boolean {
  return element.children.some((child) => isElement(child) && BLOCKS.has(child.name));
}

/** A heading that was never closed swallows the text after it. */
function holdsParagraphs(heading: Element): boolean {
  return heading.children.filter((child) => isElement(child) && /^(?:p|pre|ul|ol|table)$/.test(child.name)).length > 1;
}

function wholeNumber(text: string | undefined): number | undefined {
  return text !== undefined && /^\d{1,9}$/.test(text) ? Number(text) : undefined;
}
