import { type ChildNode, Comment, Document, Element, isText, type ParentNode, Text } from 'domhandler';
import { isHeapFull, MORE_HEAP } from '../../../contracts/heap.js';
import { PAGE_LIMITS, tooLarge } from './limits.js';
import { nameOf, TABLE_FRAME, TEMPLATE } from './names.js';
import { append, appendText, HTML, insertBefore } from './nodes.js';
import { OpenElements } from './open-elements.js';
import { type Attributes, noAttributes, Tokenizer } from './tokenizer.js';

/** The standard's insertion modes. Raw text and a table's text need none here, since each is read in one piece. */
export type Mode =
  | 'initial'
  | 'beforeHtml'
  | 'beforeHead'
  | 'head'
  | 'afterHead'
  | 'body'
  | 'table'
  | 'caption'
  | 'columns'
  | 'section'
  | 'row'
  | 'cell'
  | 'template'
  | 'frameset'
  | 'afterFrameset'
  | 'afterBody';

/** Past this depth Chromium puts an element beside its parent, so readers of the tree may safely recurse. */
const CHROMIUM_DEPTH = 512;
/** About 10 MB of a tree. */
const HEAP_CHECK_NODES = 32_768;

/** A document under construction, and the state that the rules of each mode share. */
export class Tree {
  readonly document = new Document([]);
  readonly open = new OpenElements();
  readonly token: Tokenizer;
  /** Formatting elements to reopen if something closes them early. `null` fences off those outside a cell or the like. */
  readonly formatting: (Element | null)[] = [];
  readonly templateModes: Mode[] = [];
  readonly shadowTemplates: Element[] = [];
  mode: Mode = 'initial';
  /** The current token has yet to be handled, in the mode now set. */
  pending = false;
  head: Element | undefined;
  form: Element | undefined;
  framesetOk = true;
  /** `</html>` was the last tag, so comments belong to the document. */
  ended = false;
  /** What does not belong in a table goes in front of it. */
  fostering = false;
  skipNewline = false;
  private nodes = 0;

  constructor(html: string) {
    this.token = new Tokenizer(html);
    this.document['x-mode'] = 'quirks';
  }

  retryIn(mode: Mode): void {
    this.mode = mode;
    this.pending = true;
  }

  create(name: string, attributes: Attributes, namespace: string = HTML): Element {
    this.countNode();
    const element = new Element(name, attributes, []);
    element.namespace = namespace;
    return element;
  }

  /** Adds the current start tag's element, and leaves it closed. */
  add(): Element {
    const element = this.create(this.token.tag.name, this.token.attributes);
    this.attach(element, false);
    return element;
  }

  /** Adds the current start tag's element, and leaves it open. */
  enter(): Element {
    const { tag, attributes } = this.token;
    return this.enterElement(this.create(tag.name, attributes), tag.classes);
  }

  enterImplied(name: string): Element {
    return this.enterElement(this.create(name, noAttributes()), nameOf(name).classes);
  }

  enterElement(element: Element, classes: number): Element {
    this.attach(element, true);
    this.open.push(element, classes);
    return element;
  }

  addWithRawText(): void {
    const element = this.create(this.token.tag.name, this.token.attributes);
    this.attach(element, true);
    const raw = this.token.rawText();
    const text = element.name === 'textarea' && raw.startsWith('\n') ? raw.slice(1) : raw;
    if (text) append(element, new Text(text));
  }

  addText(data: string): void {
    const { top } = this.open;
    if (this.fostering && this.open.is(top, TABLE_FRAME)) this.foster(new Text(data));
    else appendText(this.containerAt(top), data);
  }

  /** Adds the white space that the current text starts with, and says whether any text is left. */
  addLeadingSpace(): boolean {
    const space = this.token.takeLeadingSpace();
    if (space) this.addText(space);
    return this.token.data !== '';
  }

  addSpacesOnly(): void {
    const spaces = this.token.data.replace(/[^\t\n\f\r ]+/g, '');
    if (spaces) this.addText(spaces);
  }

  addComment(parent?: ParentNode): void {
    this.countNode();
    const comment = new Comment(this.token.data);
    if (parent) append(parent, comment);
    else this.attach(comment, false);
  }

  attach(node: ChildNode, opens: boolean): void {
    const { top } = this.open;
    const tooDeep = top + (opens ? 1 : 0) > CHROMIUM_DEPTH;
    if (tooDeep && !this.fostersAt(top)) append(this.open.current.parent ?? this.open.current, node);
    else this.attachAt(top, node);
  }

  attachAt(place: number, node: ChildNode): void {
    if (this.fostersAt(place)) this.foster(node);
    else append(this.containerAt(place), node);
  }

  private fostersAt(place: number): boolean {
    return this.fostering && this.open.is(place, TABLE_FRAME);
  }

  /** A template's content is a fragment of its own, the template's only child. */
  private containerAt(place: number): ParentNode {
    if (place < 0) return this.document;
    const element = this.open.at(place);
    return this.open.is(place, TEMPLATE) ? (element.children[0] as Document) : element;
  }

  private foster(node: ChildNode): void {
    const place = this.open.find('table', TEMPLATE);
    if (place < 0) {
      const content = this.containerAt(this.open.findClass(TEMPLATE, 0));
      if (isText(node)) appendText(content, node.data);
      else append(content, node);
      return;
    }
    const table = this.open.at(place);
    // Only past Chromium's depth does an open table have later siblings, which an insertion must move.
    if (table.next) this.open.spend(table.parent?.children.length ?? 0);
    if (isText(node) && table.prev && isText(table.prev)) table.prev.data += node.data;
    else insertBefore(table, node);
  }

  private countNode(): void {
    if (++this.nodes > PAGE_LIMITS.nodes) throw tooLarge(`has more than ${PAGE_LIMITS.nodes} elements`);
    if (this.nodes % HEAP_CHECK_NODES === 0 && isHeapFull())
      throw tooLarge(`does not fit in the memory that is free: ${MORE_HEAP}`);
  }
}
